# A baseline's real network on a laptop's budget. Give it photographs by --data.photos. A recipe's VGG is still needed.
data:
  photos: bsds500
  pairs: []
  synthetic_weight: 1
  epoch_size: null
  crop_size: 96
  batch_size: 2
  test: [real20, nature]
validation:
  every: 500
  metrics: [psnr, ssim]
trainer:
  max_steps: 2000
  max_epochs: null
