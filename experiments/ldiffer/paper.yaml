# Hong et al., Sec. 3.5, for two 24 GB cards. docs/ldiffer.md lists the choices made where they are silent.
name: L-DiffER
model:
  class_path: sirr_bench.methods.ldiffer.LDiffER
  init_args:
    backbone: stable-diffusion-v1-5/stable-diffusion-v1-5
    gradient_checkpointing: true
    sampling: {whole_up_to: 768}  # so the benchmarks' images are not cut into patches
optimizer:
  class_path: torch.optim.Adam
  init_args: {lr: 1.0e-5}
data:
  # The paper's 50,000 synthetic triplets and its real pairs. Here the synthetic share is drawn afresh for each sample.
  photos:
    - flickr30k/results_20130124.token
    - coco/annotations/captions_train2017.json
  recipe: dsrnet
  synthetic_weight: 50000
  pairs:
    - {dataset: nature200, weight: 200}
    - {dataset: real89, weight: 89}
  epoch_size: 50289
  crop_size: 384
  batch_size: 1  # × 8 accumulated × 2 cards = the paper's 16
  test: [sir2, real20, nature]
validation: {every: 2000}
save_every: 500
trainer:  # the precision is left to its default: bf16 mixed on cards that have it, as an RTX 3090 does
  max_epochs: 20
  devices: 2
  accumulate_grad_batches: 8
