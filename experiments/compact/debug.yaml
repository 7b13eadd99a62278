extends: [first-stage.yaml, ../shared/debug.yaml]
name: Guided (debug)
model:
  init_args: {encoder: random, widths: [8, 8, 8, 8], tapped_blocks: [1], adapted_blocks: [1], adapter_rank: 8}
data: {validation_share: 0.05, val: null}
