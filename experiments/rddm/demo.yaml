# What `sirr-bench demo` trains: a very small RDDM, on photographs that the dependencies ship.
extends: small.yaml
name: RDDM (demo)
model:
  init_args: {width: 16, multipliers: [1, 2, 2]}
optimizer:
  init_args: {lr: 1.5e-3}
ema: {decay: 0.95, every: 1}
data:
  photos: demo-train
  recipe: demo
  variation: {soft_share: 0.7, black_share: 0, dimmest: 1, colour_cast: 0.4}
  validation_count: 8
  test: [demo]
validation: {every: 250}
wandb: {mode: disabled}
trainer: {max_steps: 500}
