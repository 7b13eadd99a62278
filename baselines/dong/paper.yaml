# The network is the authors'. THE TRAINING RECIPE IS OURS: they released none. It uses IBCLN's data and discriminator.
extends: [../ibcln/paper.yaml]
name: Dong et al.
model:
  init_args:
    network: {class_path: sirr_bench.methods.baselines.dong.Dong}
    terms:
      pixel: {init_args: {weight: 0.4, l1: 0.16, mse: 0, discount: 0.85}}
      ssim: {class_path: sirr_bench.losses.structure.Ssim, init_args: {weight: 0.336, discount: 0.85}}
      reflection_pixel:
        class_path: sirr_bench.losses.pixel.Pixel
        init_args: {weight: 0.4, mse: 1, layer: reflection, discount: 0.85, synthetic_only: true}
      reconstruction:
        class_path: sirr_bench.losses.composition.MaskedReconstruction
        init_args: {weight: 0.4, discount: 0.85, synthetic_only: true}
      perceptual: {init_args: {weight: 0.2}}
data: {batch_size: 1}
trainer: {max_epochs: 60}
