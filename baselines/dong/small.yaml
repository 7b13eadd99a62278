extends: [paper.yaml, ../../experiments/shared/small.yaml]
name: Dong et al. (small)
