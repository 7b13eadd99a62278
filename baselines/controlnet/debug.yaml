extends: [../../experiments/ldiffer/debug.yaml, model.yaml]
name: ControlNet (debug stand-in backbone)
