extends: [paper.yaml, ../../experiments/shared/debug.yaml]
name: YTMT (debug)
model:
  init_args:
    vgg_weights: random
    network: {init_args: {trains: both, width: 4, vgg_width: 2}}
    terms.perceptual.init_args.vgg_width: 4
    adversarial.init_args.discriminator.init_args.width: 4
