# Seconds on a CPU, with no download and no data. It shows that a method runs, and nothing about its quality.
data:
  pairs: []
  photos: demo-train
  synthetic_weight: 1
  crop_size: 32
  batch_size: 2
  validation_count: 2
  validation_size: null
  test: [demo]
validation:
  every: 2
  metrics: [psnr, ssim]
trainer:
  max_steps: 4
  max_epochs: null
  accumulate_grad_batches: 1
  devices: 1
  log_every_n_steps: 1
