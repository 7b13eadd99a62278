# The rows of ldiffer-table2 and ldiffer-language that bear on the paper's two main claims, in four training runs.
title: Refinement and language (L-DiffER)
needs_captions: true
base: ../ldiffer/{scale}.yaml
test: [sir2, real20, nature]
reference: Full model
variants:
  Full model: {}
  No colour refinement:
    overrides: {model.init_args.refinement.colour: false}
  No structure refinement:
    overrides: {model.init_args.refinement.structure: false}
  No refinement:
    overrides: {model.init_args.refinement: {colour: false, structure: false}}
  No negative prompt:
    overrides: {model.init_args.descriptions: no_negative}
  No positive prompt:
    overrides: {model.init_args.descriptions: no_positive}
  No prompts:
    overrides: {model.init_args.descriptions: none}
  Swapped prompts:
    overrides: {model.init_args.descriptions: swapped}
scales:
  small:
    notes:
      - The prompts name each layer's mean colour. A rule wrote them from the truth, so they tell what the mixture may not.
    test: [strong]  # sirr-bench data synth --config data/ldiffer-strong.yaml --out strong
    metrics: [psnr, ssim]
    overrides: {data.photos: bsds500/train, data.validation_share: 0}
    variants:
      The paper's sampler:
        overrides: {model.init_args.sampling: {steps: 50, spacing: leading, temperature: 1}}
      The paper's sampler, no prompts:
        overrides: {model.init_args: {sampling: {steps: 50, spacing: leading, temperature: 1}, descriptions: none}}
      Plain U-Net: {base: ../ldiffer/supervised.yaml}
      Best dimming:
        overrides:
          model: {class_path: sirr_bench.methods.dimming.Dimming, init_args: {gain: 0.77}}  # the best for this very set
  debug: {test: [demo], metrics: [psnr, ssim]}
