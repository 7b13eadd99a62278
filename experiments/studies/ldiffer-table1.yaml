title: Transmission layers (L-DiffER, Table 1)
notes:
  - >-
    At paper scale, as in the paper's Sec. 4.1, the baselines are fine-tuned on L-DiffER's training mixture, and Dong et
    al. is left as released. Zhang et al. starts from scratch, since its weights are not imported. The paper gives no
    budget, so each keeps its own schedule. At the other scales every row is trained from scratch.
published_source: Hong et al. (ECCV 2024), Table 1
test: [sir2, real20, nature]
reference: L-DiffER
variants:
  Zhang et al.:
    base: ../../baselines/zhang/{scale}.yaml
    published: ../../baselines/zhang/published.yaml#ldiffer-table1
  CoRRN:
    base: ../../baselines/corrn/{scale}.yaml
    published: ../../baselines/corrn/published.yaml#ldiffer-table1
  ERRNet:
    base: ../../baselines/errnet/{scale}.yaml
    published: ../../baselines/errnet/published.yaml#ldiffer-table1
  IBCLN:
    base: ../../baselines/ibcln/{scale}.yaml
    published: ../../baselines/ibcln/published.yaml#ldiffer-table1
  Dong et al.:
    base: ../../baselines/dong/{scale}.yaml
    published: ../../baselines/dong/published.yaml#ldiffer-table1
  YTMT:
    base: ../../baselines/ytmt/{scale}.yaml
    published: ../../baselines/ytmt/published.yaml#ldiffer-table1
  DSRNet:
    base: ../../baselines/dsrnet/{scale}.yaml
    published: ../../baselines/dsrnet/published.yaml#ldiffer-table1
  L-DiffER:
    base: ../ldiffer/{scale}.yaml
    published:
      sir2: {psnr: 25.18, ssim: 0.911, lpips: 0.121, niqe: 4.352, fid: 44.66}
      real20: {psnr: 23.77, ssim: 0.821, lpips: 0.153, niqe: 3.665, fid: 72.64}
      nature: {psnr: 23.95, ssim: 0.831, lpips: 0.145, niqe: 4.223, fid: 68.57}
      average: {psnr: 25.08, ssim: 0.905, lpips: 0.123, niqe: 4.322, fid: 46.58}
scales:
  paper:
    overrides:
      data:  # the mixture of ldiffer/paper.yaml
        photos: [flickr30k/results_20130124.token, coco/annotations/captions_train2017.json]
        recipe: dsrnet
        synthetic_weight: 50000
        pairs: [{dataset: nature200, weight: 200}, {dataset: real89, weight: 89}]
    variants:
      CoRRN: {init_weights: weights/corrn.ckpt}
      ERRNet: {init_weights: weights/errnet.ckpt}
      IBCLN: {init_weights: weights/ibcln.ckpt}
      Dong et al.: {checkpoint: weights/dong.ckpt}
      YTMT: {init_weights: weights/ytmt.ckpt}
      DSRNet: {init_weights: weights/dsrnet.ckpt}
  small: {test: [demo], metrics: [psnr, ssim], overrides: {data.photos: demo-train, data.recipe: dsrnet}}
  debug: {test: [demo], metrics: [psnr, ssim]}
