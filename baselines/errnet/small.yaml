extends: [paper.yaml, ../../experiments/shared/small.yaml]
name: ERRNet (small)
