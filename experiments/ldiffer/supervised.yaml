# A plain U-Net on small.yaml's mixtures: what that task allows without prompts or sampling.
extends: small.yaml
name: Plain U-Net
model:
  class_path: sirr_bench.methods.supervised.Supervised
  init_args:
    network: {class_path: plain_unet.PlainUNet}
    terms:
      pixel: {class_path: sirr_bench.losses.pixel.Pixel, init_args: {mse: 1}}
optimizer:
  init_args: {lr: 3.0e-3}
