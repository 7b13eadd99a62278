title: Pixel losses (L-DiffER, Table 5)
published_source: Hong et al. (ECCV 2024), Table 5, over SIR², Real20 and Nature (540 images) with their own captions
base: ../ldiffer/{scale}.yaml
test: [sir2, real20, nature]
reference: Ours
variants:
  W/o L_RGB:
    overrides: {model.init_args.pixel_losses.rgb: 0}
    published:
      average: {psnr: 24.87, ssim: 0.896, lpips: 0.137, niqe: 4.702, fid: 52.32}
  W/o L_grad:
    overrides: {model.init_args.pixel_losses.gradient: 0}
    published:
      average: {psnr: 24.68, ssim: 0.894, lpips: 0.140, niqe: 4.813, fid: 53.47}
  W/o L_num:
    overrides: {model.init_args.pixel_losses.numerical: 0}
    published:
      average: {psnr: 24.97, ssim: 0.900, lpips: 0.131, niqe: 4.593, fid: 48.64}
  W/o L_pix:
    overrides: {model.init_args.pixel_losses.weight: 0}
    published:
      average: {psnr: 24.22, ssim: 0.884, lpips: 0.149, niqe: 4.751, fid: 58.21}
  Ours:
    published:
      average: {psnr: 25.08, ssim: 0.905, lpips: 0.123, niqe: 4.322, fid: 46.58}
scales:
  small: {test: [demo], metrics: [psnr, ssim]}
  debug: {test: [demo], metrics: [psnr, ssim]}
