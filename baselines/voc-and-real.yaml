# The data of ERRNet, on which most later baselines build: mixed PASCAL VOC photographs and Zhang's real pairs, 70 to 30.
model:
  class_path: sirr_bench.methods.supervised.Supervised
optimizer:
  class_path: torch.optim.Adam
  init_args: {lr: 1.0e-4}
data:
  photos: train/VOCdevkit/VOC2012/PNGImages  # under the data root, where sirs.zip puts them
  synthetic_weight: 0.7
  pairs: [{dataset: real89, weight: 0.3}]
  epoch_size: 7732  # 7,643 pairs of photographs, and 89 real ones
  crop_size: 224
  batch_size: 1
  test: [real20, nature, sir2]
validation: {every: 5000}
trainer: {devices: 1}
