# The authors' train_sirs_4000.py: their setting II, with Nature and a shallower head for the residue.
extends: [paper.yaml]
name: DSRNet (with Nature)
model.init_args.network.init_args.residue: [2, 2]
data:
  synthetic_weight: 0.6
  pairs: [{dataset: real89, weight: 0.2}, {dataset: nature200, weight: 0.2}]
  epoch_size: 4000
trainer: {max_epochs: 120}
