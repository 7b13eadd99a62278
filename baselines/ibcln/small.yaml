extends: [paper.yaml, ../../experiments/shared/small.yaml]
name: IBCLN (small)
