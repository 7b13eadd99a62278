extends: [paper.yaml, ../shared/debug.yaml]
name: RDDM (debug)
model:
  init_args: {width: 8, multipliers: [1, 1, 2, 2], linear_attention: false}
optimizer:
  init_args: {lr: 1.0e-3}
ema: {every: 1, start: 1}
data: {recipe: linear}
