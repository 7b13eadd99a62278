# Figures from papers, never measured here. Each entry is one source, with its own training and protocol.
ldiffer-table1:
  source: Hong et al. (ECCV 2024), Table 1
  sir2: {psnr: 23.36, ssim: 0.881, lpips: 0.153, niqe: 4.501, fid: 60.92}
  real20: {psnr: 21.59, ssim: 0.771, lpips: 0.213, niqe: 3.895, fid: 120.95}
  nature: {psnr: 23.69, ssim: 0.828, lpips: 0.170, niqe: 4.345, fid: 75.17}
  average: {psnr: 23.31, ssim: 0.875, lpips: 0.156, niqe: 4.473, fid: 63.67}
ldiffer-table3:
  source: Hong et al. (ECCV 2024), Table 3
  sir2: {reflection_psnr: 25.76, reflection_ssim: 0.502}
  real20: {reflection_psnr: 25.29, reflection_ssim: 0.508}
  nature: {reflection_psnr: 25.55, reflection_ssim: 0.552}
  average: {reflection_psnr: 25.73, reflection_ssim: 0.504}
