# The authors' main1.py. README.md lists where this differs.
extends: [../voc-and-real.yaml]
name: CoRRN
model:
  init_args:
    network: {class_path: sirr_bench.methods.baselines.corrn.CoRRNetwork}
    terms:
      pixel: {class_path: sirr_bench.losses.pixel.Pixel, init_args: {l1: 1}}
      ssim: {class_path: sirr_bench.losses.structure.Ssim, init_args: {weight: 0.8}}
      discrepancy: {class_path: sirr_bench.losses.structure.GradientDiscrepancy, init_args: {weight: 0.5}}
      reflection_ssim: {class_path: sirr_bench.losses.structure.Ssim, init_args: {layer: reflection}}
      reflection_discrepancy:
        class_path: sirr_bench.losses.structure.GradientDiscrepancy
        init_args: {weight: 0.5, layer: reflection}
      edges: {class_path: sirr_bench.losses.structure.EdgeStructure}
schedule:
  milestones: {0.2222: 0.5, 0.7407: 0.25, 0.9877: 0.125}  # epochs 18, 60 and 80
data: {recipe: corrn, pairs: [], synthetic_weight: 1, crop_size: 128, batch_size: 2}
trainer: {max_epochs: 81}
