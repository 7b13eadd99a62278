extends: [paper.yaml, ../../experiments/shared/debug.yaml]
name: DSRNet (debug)
model:
  init_args:
    vgg_weights: random
    network: {init_args: {width: 8, encoder: [1, 1], middle: 1, decoder: [1, 1], residue: [1, 1], vgg_width: 4}}
    terms.perceptual.init_args.vgg_width: 4
