title: The masks of the structure constraint (L-DiffER, Fig. 10)
notes:
  - The paper shows pictures only, so there are no published figures.
  - Without Ω^v every place counts as an edge, so that row is the same model as Table 2's W/o SSC.
base: ../ldiffer/{scale}.yaml
test: [sir2, real20, nature]
reference: Ours
variants:
  W/o Ω^s:
    overrides: {model.init_args.constraints.saturation_mask: false}
  W/o Ω^v:
    overrides: {model.init_args.constraints.valid_edge_mask: false}
  Ours: {}
scales:
  small: {test: [demo], metrics: [psnr, ssim]}
  debug: {test: [demo], metrics: [psnr, ssim]}
