extends: [paper.yaml, ../../experiments/shared/small.yaml]
name: Zhang et al. (small)
