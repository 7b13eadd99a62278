title: Language descriptions (L-DiffER, Fig. 11)
notes:
  - The paper shows pictures only, and its test captions were not released. It has no row W/o pos.
  - All rows share one trained model.
  - The stand-in backbones have not learnt the words of these captions, so on them the rows differ without showing what language is worth.
needs_captions: true
base: ../ldiffer/{scale}.yaml
test: [sir2, real20, nature]
reference: Ours
variants:
  W/o neg.:
    overrides: {model.init_args.descriptions: no_negative}
  W/o pos.:
    overrides: {model.init_args.descriptions: no_positive}
  W/o dsc.:
    overrides: {model.init_args.descriptions: none}
  Ex. dsc.:
    overrides: {model.init_args.descriptions: swapped}
  Wrong dsc.:
    overrides: {model.init_args.descriptions: wrong}
  Ours: {}
scales:
  small: {test: [demo], metrics: [psnr, ssim]}
  debug:
    test: [demo]
    metrics: [psnr, ssim]
    # An untrained backbone barely reads its prompts. This much guidance makes the rows differ in the printed digits.
    overrides: {model.init_args.sampling.guidance: 300}
