# The authors' train_sirs_twostage.py. It needs --init_weights: the checkpoint of stage1.yaml, or an imported one.
extends: [stage1.yaml]
name: YTMT
model:
  init_args:
    network: {init_args: {trains: second}}
    terms:
      pixel: {init_args: {weight: 10}}
      reflection_pixel: {init_args: {weight: 10}}
      reconstruction: null
    adversarial:
      init_args: {start: 0}
schedule: {milestones: null}
