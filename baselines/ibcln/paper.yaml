# The authors' train.sh. README.md lists where this differs.
extends: [../voc-and-real.yaml]
name: IBCLN
model:
  init_args:
    network: {class_path: sirr_bench.methods.baselines.ibcln.IBCLN}
    terms:
      pixel: {class_path: sirr_bench.losses.pixel.Pixel, init_args: {mse: 1, discount: 1}}
      reconstruction:
        class_path: sirr_bench.losses.composition.LinearReconstruction
        init_args: {weight: 10, discount: 1, synthetic_only: true}
      perceptual:
        class_path: sirr_bench.losses.perceptual.Perceptual
        init_args: {taps: [2, 7], normalise: false, coarse: {half: 0.8, quarter: 0.6}}
    adversarial:
      class_path: sirr_bench.losses.adversarial.Adversarial
      init_args:
        discriminator: {class_path: sirr_bench.losses.discriminators.PatchDiscriminator}
        objective: least_squares
optimizer:
  init_args: {lr: 2.0e-4, betas: [0.5, 0.999]}
data:
  recipe: ibcln
  pairs: [{dataset: nature200, weight: 0.208}, {dataset: real89, weight: 0.092}]  # 30% real, by the sets' sizes
  epoch_size: 4000
  crop_size: 256
  batch_size: 2
trainer: {max_epochs: 80}
