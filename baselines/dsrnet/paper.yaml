# The authors' train_sirs.py with DSRNet-L: their setting I, without Nature. README.md lists where this differs.
extends: [../voc-and-real.yaml]
name: DSRNet
model:
  init_args:
    network: {class_path: sirr_bench.methods.baselines.dsrnet.DSRNetwork}
    terms:
      pixel: {class_path: sirr_bench.losses.pixel.Pixel, init_args: {mse: 0.3, gradient: 0.6}}
      reflection_pixel: {class_path: sirr_bench.losses.pixel.Pixel, init_args: {mse: 0.3, gradient: 0.6, layer: reflection}}
      perceptual: {class_path: sirr_bench.losses.perceptual.Perceptual, init_args: {weight: 0.01}}
      exclusion: {class_path: sirr_bench.losses.composition.Exclusion}
      reconstruction: {class_path: sirr_bench.losses.composition.Reconstruction, init_args: {weight: 0.2}}
data: {recipe: dsrnet}
trainer: {max_epochs: 50}
