# Held-out mixtures for ldiffer/small.yaml: sirr-bench data synth --config data/ldiffer-strong.yaml --out DIR
photos: bsds500/test
recipe:
  class_path: sirr_bench.data.synthesis.formulas.DSRNet
  init_args: {screen_share: 1, reflection_gain: [0.7, 1]}
count: 200
size: 32
colour_captions: true
