title: Synthetic data and the reflection branch (Hsu and Lee, Table II)
notes:
  - >-
    The paper's figures are not available, only its ordering: physically based data beats formula data, the reflection
    branch helps with either, and the two together are best.
  - >-
    At small scale, Real20 and Nature guided the settings of the model and of the physically based data, but not the
    formula's. That favours the physically based rows on those two sets.
base: ../rddm/{scale}.yaml
test: [nature, real20, sir2-wild55]
metrics: [psnr, ssim]
reference: Physically based + reflection branch
variants:
  No synthetic data:
    overrides: {data.synthetic_weight: 0, model.init_args.reflection_branch: false}
  Formula:
    overrides: {data.recipe: dsrnet, model.init_args.reflection_branch: false}
  Formula + reflection branch:
    overrides: {data.recipe: dsrnet}
  Physically based:
    overrides: {model.init_args.reflection_branch: false}
  Physically based + reflection branch: {}
scales:
  small:
    seeds: [0, 1, 2]
    test: [nature, real20]
    variants:
      No synthetic data: {skip: it needs real training pairs}
  debug:
    test: [demo]
    overrides: {data.recipe: glass}
    variants:
      No synthetic data: {skip: it needs real training pairs}
