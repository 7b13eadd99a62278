extends: [paper.yaml, ../../experiments/shared/small.yaml]
name: DSRNet (small)
