# The authors' train_sirs.py: the first stage alone. paper.yaml goes on from its checkpoint.
extends: [../voc-and-real.yaml]
name: YTMT (first stage)
model:
  init_args:
    network: {class_path: sirr_bench.methods.baselines.ytmt.YTMT, init_args: {trains: first}}
    terms:
      pixel: {class_path: sirr_bench.losses.pixel.Pixel, init_args: {mse: 0.3, gradient: 0.6}}
      reflection_pixel:
        class_path: sirr_bench.losses.pixel.Pixel
        init_args: {weight: 1.5, mse: 0.3, gradient: 0.6, layer: reflection}
      perceptual: {class_path: sirr_bench.losses.perceptual.Perceptual, init_args: {weight: 0.1}}
      exclusion: {class_path: sirr_bench.losses.composition.Exclusion}
      reconstruction: {class_path: sirr_bench.losses.composition.Reconstruction, init_args: {weight: 0.2}}
    adversarial:
      class_path: sirr_bench.losses.adversarial.Adversarial
      init_args:
        discriminator: {class_path: sirr_bench.losses.discriminators.VggDiscriminator}
        objective: relativistic
        start: 0.1667  # epoch 20
schedule:
  milestones: {0.5: 0.5, 0.6667: 0.2, 0.8333: 0.1}  # epochs 60, 80 and 100
data: {recipe: errnet}
trainer: {max_epochs: 120}
