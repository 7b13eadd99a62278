extends: [paper.yaml, ../../experiments/shared/debug.yaml]
name: Zhang et al. (debug)
model:
  init_args:
    vgg_weights: random
    network: {init_args: {width: 8, vgg_width: 4}}
    terms.perceptual.init_args.vgg_width: 4
    terms.reflection_perceptual.init_args.vgg_width: 4
    adversarial.init_args.discriminator.init_args.width: 4
