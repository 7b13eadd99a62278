# L-DiffER on a small stand-in for Stable Diffusion, which `sirr-bench weights pretrain` makes. Ten minutes on a core.
extends: paper.yaml
name: L-DiffER (small stand-in backbone)
model:
  init_args:
    backbone: small
    gradient_checkpointing: false
    pixel_losses: {weight: 30}  # the noise's loss says little at the noisiest timesteps, which settle the colours
    prompt_dropout: 0.3
    sampling: {steps: 20, spacing: trailing, guidance: 0.25, temperature: 0, patch_size: 32, whole_up_to: 0}
optimizer:
  class_path: sirr_bench.training.muon.Muon
  init_args: {lr: 1.0e-2, weight_decay: 0.02}
schedule: {warmup_steps: 50, cosine: true}
data:
  photos: demo-train
  colour_captions: true
  recipe:  # strong reflections only
    class_path: sirr_bench.data.synthesis.formulas.DSRNet
    init_args: {screen_share: 1, reflection_gain: [0.7, 1]}
  pairs: []
  synthetic_weight: 1
  epoch_size: 24000
  crop_size: 32
  batch_size: 24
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
