extends: [paper.yaml, ../../experiments/shared/debug.yaml]
name: CoRRN (debug)
model:
  init_args:
    vgg_weights: random
    network: {init_args: {width: 4}}
