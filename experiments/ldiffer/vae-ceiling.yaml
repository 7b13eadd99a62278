# The ground truth through the VAE and back. It needs no checkpoint: sirr-bench test --config ldiffer/vae-ceiling.yaml
name: VAE ceiling
model:
  class_path: sirr_bench.methods.ldiffer.VaeCeiling
data:
  test: [sir2, real20, nature]
