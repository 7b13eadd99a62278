extends: [../../experiments/ldiffer/paper.yaml, model.yaml]
name: ControlNet
