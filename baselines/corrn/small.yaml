extends: [paper.yaml, ../../experiments/shared/small.yaml]
name: CoRRN (small)
