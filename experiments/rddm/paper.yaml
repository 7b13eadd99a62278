# Hsu and Lee, Sec. IV. What they leave unsaid follows RDDM's restoration script; docs/rddm.md lists those choices.
name: RDDM
model:
  class_path: sirr_bench.methods.rddm.RDDM
optimizer:
  class_path: torch.optim.Adam
  init_args: {lr: 8.0e-5, betas: [0.9, 0.99]}
ema: {decay: 0.995, every: 10}
data:
  # In the proportions of the paper's 800 rendered, 200 Nature and 89 Real pairs, but rendered afresh for each sample.
  photos: diode
  recipe: glass-paper
  synthetic_weight: 800
  pairs:
    - {dataset: nature200, weight: 200}
    - {dataset: real89, weight: 89}
  epoch_size: 1089
  crop_size: 384
  batch_size: 5
  test: [nature, real20, sir2-wild55]
validation: {every: 5000}
trainer:
  max_epochs: 1400
  devices: 1
  gradient_clip_val: 1.0
