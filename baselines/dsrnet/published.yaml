# Figures from papers, never measured here. Each entry is one source, with its own training and protocol.
ldiffer-table1:
  source: Hong et al. (ECCV 2024), Table 1
  sir2: {psnr: 24.97, ssim: 0.907, lpips: 0.124, niqe: 4.624, fid: 46.60}
  real20: {psnr: 23.46, ssim: 0.806, lpips: 0.165, niqe: 4.065, fid: 77.92}
  nature: {psnr: 21.70, ssim: 0.820, lpips: 0.168, niqe: 4.373, fid: 74.84}
  average: {psnr: 24.79, ssim: 0.900, lpips: 0.127, niqe: 4.594, fid: 48.81}
ldiffer-table3:
  source: Hong et al. (ECCV 2024), Table 3
  sir2: {reflection_psnr: 26.24, reflection_ssim: 0.521}
  real20: {reflection_psnr: 25.36, reflection_ssim: 0.529}
  nature: {reflection_psnr: 24.89, reflection_ssim: 0.561}
  average: {reflection_psnr: 26.16, reflection_ssim: 0.523}
