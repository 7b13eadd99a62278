title: Condition refinement and constraints (L-DiffER, Table 2)
notes:
  - Each row is trained and sampled with its own setting. A condition that is not refined is still given.
published_source: Hong et al. (ECCV 2024), Table 2, over SIR², Real20 and Nature (540 images) with their own captions
base: ../ldiffer/{scale}.yaml
test: [sir2, real20, nature]
reference: Ours
variants:
  W/o clr. rfn.:
    overrides: {model.init_args.refinement.colour: false}
    published:
      average: {psnr: 24.42, ssim: 0.898, lpips: 0.132, niqe: 4.501, fid: 49.13}
  W/o str. rfn.:
    overrides: {model.init_args.refinement.structure: false}
    published:
      average: {psnr: 24.68, ssim: 0.896, lpips: 0.136, niqe: 4.645, fid: 53.71}
  W/o rfn.:
    overrides: {model.init_args.refinement: {colour: false, structure: false}}
    published:
      average: {psnr: 24.39, ssim: 0.891, lpips: 0.139, niqe: 4.868, fid: 60.12}
  W/o MVC:
    overrides: {model.init_args.constraints.mvc: false}
    published:
      average: {psnr: 24.73, ssim: 0.897, lpips: 0.129, niqe: 4.553, fid: 51.06}
  W/o SSC:
    overrides: {model.init_args.constraints.ssc: false}
    published:
      average: {psnr: 24.16, ssim: 0.887, lpips: 0.143, niqe: 4.709, fid: 56.46}
  W/o cnst.:
    overrides: {model.init_args.constraints: {mvc: false, ssc: false}}
    published:
      average: {psnr: 23.35, ssim: 0.879, lpips: 0.154, niqe: 4.561, fid: 63.68}
  Ours:
    published:
      average: {psnr: 25.08, ssim: 0.905, lpips: 0.123, niqe: 4.322, fid: 46.58}
scales:
  small: {test: [demo], metrics: [psnr, ssim]}
  debug: {test: [demo], metrics: [psnr, ssim]}
