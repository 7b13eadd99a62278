# The authors' train_errnet.py. README.md lists where this differs.
extends: [../voc-and-real.yaml]
name: ERRNet
model:
  init_args:
    network: {class_path: sirr_bench.methods.baselines.errnet.ERRNet}
    terms:
      pixel: {class_path: sirr_bench.losses.pixel.Pixel, init_args: {mse: 0.2, gradient: 0.4}}
      perceptual: {class_path: sirr_bench.losses.perceptual.Perceptual, init_args: {weight: 0.1}}
    adversarial:
      class_path: sirr_bench.losses.adversarial.Adversarial
      init_args:
        discriminator: {class_path: sirr_bench.losses.discriminators.VggDiscriminator}
        objective: relativistic
        start: 0.3333  # epoch 20
schedule:
  milestones: {0.5: 0.5, 0.6667: 0.1, 0.75: 0.5, 0.8333: 0.1}  # epochs 30, 40, 45 and 50
data: {recipe: errnet}
trainer: {max_epochs: 60}
