extends: [../../experiments/ldiffer/small.yaml, model.yaml]
name: ControlNet (small stand-in backbone)
