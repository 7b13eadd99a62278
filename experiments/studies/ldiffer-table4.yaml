title: Network design (L-DiffER, Table 4)
published_source: Hong et al. (ECCV 2024), Table 4, over SIR², Real20 and Nature (540 images) with their own captions
base: ../ldiffer/{scale}.yaml
test: [sir2, real20, nature]
reference: Ours
variants:
  Both cond. enc.:
    overrides: {model.init_args.design.colour_encoder: condition}
    published:
      average: {psnr: 24.39, ssim: 0.889, lpips: 0.141, niqe: 4.696, fid: 57.12}
  Single trainable:
    overrides: {model.init_args.design.single_branch: true}
    published:
      average: {psnr: 24.86, ssim: 0.896, lpips: 0.135, niqe: 4.678, fid: 52.48}
  Ours:
    published:
      average: {psnr: 25.08, ssim: 0.905, lpips: 0.123, niqe: 4.322, fid: 46.58}
scales:
  small: {test: [demo], metrics: [psnr, ssim]}
  debug: {test: [demo], metrics: [psnr, ssim]}
