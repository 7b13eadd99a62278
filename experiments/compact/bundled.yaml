# The second of the two runs that made the bundled model: larger crops, and a rate that falls to zero. Give it the first
# stage's weights, or `bundled` and another --seed, as --init_weights. docs/bundled-model.md is the model's card.
extends: first-stage.yaml
name: Guided (bundled)
seed: 1
optimizer:
  init_args: {lr: 1.1e-3}
schedule: {linear_from: 0.22}
data:
  crop_size: 176
  batch_size: 8
  val: [real-held-out]
  test: [real20, nature]
validation:
  every: 1000
  metrics: [psnr, ssim]
trainer: {max_steps: 5000}
