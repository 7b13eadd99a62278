# What `sirr-bench demo` trains: a very small RDDM, on photographs that the dependencies ship.
extends: small.yaml
name: RDDM (demo)
model:
  init_args: {width: 24, multipliers: [1, 2, 2]}
optimizer:
  init_args: {lr: 2.0e-3}
schedule: {warmup_steps: 30}
ema: {decay: 0.95, every: 1}
data:
  photos: demo-train
  recipe: demo
  crop_size: 128
  validation_count: 8
  test: [demo]
validation: {every: 200}
wandb: {mode: disabled}
trainer: {max_steps: 800, devices: 1}
