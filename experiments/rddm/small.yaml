# A compact RDDM that learns something on a laptop's CPU. Give it photographs by --data.photos.
# Real20 and Nature guided these settings, so for this config they are development sets.
extends: paper.yaml
name: RDDM (small)
model:
  init_args:
    width: 48
    multipliers: [1, 2, 2, 4]
    reduction: 4
    linear_attention: false
    first_step_share: 0.9
    sampling_steps: 1  # so short a run trains the second step too little, and it costs about 0.2 dB
    loss_weights: {reflection: 0.1, reflection_gradient: 0.1}
optimizer:
  init_args: {lr: 6.0e-4}
schedule: {warmup_steps: 50, cosine: true}
ema: {decay: 0.98, every: 8}
data:
  photos: bsds500
  recipe:
    class_path: sirr_bench.data.synthesis.glass.Glass
    init_args:
      frame: 400
      aperture: [0.0003, 0.03]
      exposure: [0.85, 1.9]
      brightness: [0.7, 7]
      highlights: [1, 2]
      warmth: [0.7, 1.25]
      veil: [0, 0.8]
      partial_share: 0.3
      clean_share: 0.05
      without_glass_share: 0.2
  variation: {soft_share: 0.4, black_share: 0.65, dimmest: 0.5, colour_cast: 0.25}
  pairs: []
  synthetic_weight: 1
  epoch_size: null
  crop_size: 128
  batch_size: 8
  validation_count: 64
  test: [real20, nature]
validation:
  every: 1000
  metrics: [psnr, ssim]
trainer:
  max_steps: 3500
  max_epochs: null
