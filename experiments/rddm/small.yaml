# A compact RDDM that learns something in minutes on a laptop's CPU. Give it photographs by --data.photos.
extends: paper.yaml
name: RDDM (small)
model:
  init_args:
    width: 32
    multipliers: [1, 2, 2, 4]
    reduction: 4
    linear_attention: false
    first_step_share: 0.9
optimizer:
  init_args: {lr: 1.0e-3}
schedule: {warmup_steps: 100, cosine: true}
ema: {decay: 0.98, every: 4}
data:
  photos: bsds500
  recipe: glass
  pairs: []
  synthetic_weight: 1
  epoch_size: null
  crop_size: 192
  batch_size: 8
  test: [real20, nature]
validation:
  every: 500
  metrics: [psnr, ssim]
trainer:
  max_steps: 4000
  max_epochs: null
