title: Size, time and memory (L-DiffER, Table 6)
notes:
  - >-
    Published by Hong et al. (ECCV 2024) for 384×384 on an RTX 3090, and not measured here: CoRRN 59.5M parameters and
    0.079 s, IBCLN 21.6M and 0.127 s, YTMT 73.4M and 0.206 s, DSRNet 137.6M and 0.361 s, ControlNet 1.4B (364.4M trained)
    and 11.547 s, L-DiffER 1.8B (728.8M trained) and 12.685 s.
  - Parameters include frozen ones. The paper's count for YTMT fits neither network in its authors' code.
cost_size: 384
variants:
  Zhang et al.: {base: "../../baselines/zhang/{scale}.yaml"}
  CoRRN: {base: "../../baselines/corrn/{scale}.yaml"}
  ERRNet: {base: "../../baselines/errnet/{scale}.yaml"}
  IBCLN: {base: "../../baselines/ibcln/{scale}.yaml"}
  Dong et al.: {base: "../../baselines/dong/{scale}.yaml"}
  YTMT: {base: "../../baselines/ytmt/{scale}.yaml"}
  DSRNet: {base: "../../baselines/dsrnet/{scale}.yaml"}
  ControlNet: {base: "../../baselines/controlnet/{scale}.yaml"}
  L-DiffER: {base: "../ldiffer/{scale}.yaml"}
scales:
  debug: {cost_size: 64}
