title: Reflection layers (L-DiffER, Table 3)
notes:
  - >-
    At paper scale, as in the paper's Sec. 4.1, the baselines are fine-tuned on L-DiffER's training mixture, and Dong et
    al. is left as released. Zhang et al. starts from scratch, since its weights are not imported. The paper gives no
    budget, so each keeps its own schedule. At the other scales every row is trained from scratch.
  - The truth is clip(M − T). A method that predicts no reflection is scored on clip(M − T̂).
published_source: Hong et al. (ECCV 2024), Table 3
test: [sir2, real20, nature]
metrics: [reflection_psnr, reflection_ssim]
reference: L-DiffER
variants:
  Zhang et al.:
    base: ../../baselines/zhang/{scale}.yaml
    published: ../../baselines/zhang/published.yaml#ldiffer-table3
  CoRRN:
    base: ../../baselines/corrn/{scale}.yaml
    published: ../../baselines/corrn/published.yaml#ldiffer-table3
  ERRNet:
    base: ../../baselines/errnet/{scale}.yaml
    published: ../../baselines/errnet/published.yaml#ldiffer-table3
  IBCLN:
    base: ../../baselines/ibcln/{scale}.yaml
    published: ../../baselines/ibcln/published.yaml#ldiffer-table3
  Dong et al.:
    base: ../../baselines/dong/{scale}.yaml
    published: ../../baselines/dong/published.yaml#ldiffer-table3
  YTMT:
    base: ../../baselines/ytmt/{scale}.yaml
    published: ../../baselines/ytmt/published.yaml#ldiffer-table3
  DSRNet:
    base: ../../baselines/dsrnet/{scale}.yaml
    published: ../../baselines/dsrnet/published.yaml#ldiffer-table3
  L-DiffER:
    base: ../ldiffer/{scale}.yaml
    published:
      sir2: {reflection_psnr: 26.45, reflection_ssim: 0.532}
      real20: {reflection_psnr: 25.51, reflection_ssim: 0.548}
      nature: {reflection_psnr: 25.88, reflection_ssim: 0.572}
      average: {reflection_psnr: 26.39, reflection_ssim: 0.534}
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
  small: {test: [demo], overrides: {data.photos: demo-train, data.recipe: dsrnet}}
  debug: {test: [demo]}
