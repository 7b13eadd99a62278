extends: [paper.yaml, ../../experiments/shared/debug.yaml]
name: Dong et al. (debug)
model:
  init_args:
    vgg_weights: random
    network: {init_args: {width: 4}}
    terms.perceptual.init_args.vgg_width: 4
    adversarial.init_args.discriminator.init_args.width: 4
