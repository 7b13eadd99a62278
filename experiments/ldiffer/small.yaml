# L-DiffER on a small stand-in for Stable Diffusion, which `sirr-bench weights pretrain` makes. Minutes on a CPU.
extends: paper.yaml
name: L-DiffER (small stand-in backbone)
model:
  init_args:
    backbone: small
    gradient_checkpointing: false
    sampling: {patch_size: 32, whole_up_to: 0}
optimizer:
  init_args: {lr: 2.0e-3, betas: [0.9, 0.99]}
schedule: {warmup_steps: 50, cosine: true}
data:
  photos: demo-train
  recipe:  # strong reflections only
    class_path: sirr_bench.data.synthesis.formulas.DSRNet
    init_args: {screen_share: 1, reflection_gain: [0.7, 1]}
  pairs: []
  synthetic_weight: 1
  epoch_size: null
  crop_size: 32
  batch_size: 16
  validation_count: 16
  test: [demo]
validation:
  every: 1000
  metrics: [psnr, ssim]
trainer:
  max_steps: 3000
  max_epochs: null
  devices: 1
  accumulate_grad_batches: 1
  gradient_clip_val: 1.0
