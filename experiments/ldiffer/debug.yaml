extends: [paper.yaml, ../shared/debug.yaml]
name: L-DiffER (debug stand-in backbone)
model:
  init_args:
    backbone: debug
    gradient_checkpointing: false
    sampling: {steps: 2, spacing: trailing}
optimizer:
  init_args: {lr: 1.0e-2}
data: {recipe: linear}
