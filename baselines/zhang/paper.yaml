# The authors' main.py, with its whole loss divided by 100. README.md lists where this differs.
extends: [../voc-and-real.yaml]
name: Zhang et al.
model:
  init_args:
    network: {class_path: sirr_bench.methods.baselines.zhang.ZhangNetwork}
    # Their perceptual loss compares pixels and features on a scale of 0 to 255, so its weight of 0.2 is 51 here.
    terms:
      pixel: {class_path: sirr_bench.losses.pixel.Pixel, init_args: {l1: 51}}
      perceptual:
        class_path: sirr_bench.losses.perceptual.Perceptual
        init_args: &perceptual {weight: 51, taps: [4, 9, 14, 23, 32], average_pooling: true}
      reflection_pixel:
        class_path: sirr_bench.losses.pixel.Pixel
        init_args: {l1: 52, layer: reflection, synthetic_only: true}  # 1 more: its own L1 term
      reflection_perceptual:
        class_path: sirr_bench.losses.perceptual.Perceptual
        init_args: {<<: *perceptual, layer: reflection, synthetic_only: true}
      exclusion: {class_path: sirr_bench.losses.composition.Exclusion, init_args: {synthetic_only: true}}
    adversarial:
      class_path: sirr_bench.losses.adversarial.Adversarial
      init_args:
        discriminator: {class_path: sirr_bench.losses.discriminators.PatchDiscriminator, init_args: {channels: 6, affine: true}}
        conditional: true
        every: 2
        lr_scale: 0.5
optimizer:
  init_args: {lr: 2.0e-4}
data: {recipe: zhang, crop_size: 320}
trainer: {max_epochs: 100}
