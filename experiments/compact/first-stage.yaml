# The first of the two runs that made the bundled model, on small crops at a constant rate. bundled.yaml goes on from it.
# docs/bundled-model.md says how its folders are made.
name: Guided (first stage)
model:
  class_path: sirr_bench.methods.compact.Guided
optimizer:
  class_path: sirr_bench.training.muon.Muon
  init_args: {lr: 1.5e-3, weight_decay: 0.02}
schedule: {warmup_steps: 50}
data:
  pairs: [{dataset: real69, weight: 0.2}]
  pair_variation:
    strength: [0.6, 1.25]
    dimmest: 0.75
    brightest: 1.25
    colour_cast: 0.2
    gamma: [0.75, 1.3]
    saturation: [0.7, 1.3]
    shuffle_share: 0.4
  photos: photographs
  synthetic_weight: 0.8
  recipe:
    class_path: sirr_bench.data.synthesis.assortment.Assortment
    init_args:
      weights: [0.55, 0.33, 0.12]
      recipes:
        - class_path: sirr_bench.data.synthesis.glass.Glass  # blurred reflections
          init_args:
            frame: 224
            aperture: [0.003, 0.06]
            exposure: [1, 1]
            brightness: [0.8, 14]
            highlights: [1, 3]
            warmth: [0.62, 1.25]
            contrast: [1, 2.2]
            veil: [0, 0.3]
            toe: [1, 1.4]
            shoulder: [0.5, 3.5]
            partial_share: 0.45
            edge_softness: [0.003, 0.12]
            clean_share: 0.12
            without_glass_share: 0.6
        - class_path: sirr_bench.data.synthesis.glass.Glass  # nearly sharp ones, with ghosts
          init_args:
            frame: 224
            aperture: [0.001, 0.012]
            exposure: [1, 1]
            brightness: [0.6, 9]
            highlights: [1, 4]
            warmth: [0.62, 1.25]
            contrast: [1, 3]
            veil: [0, 0.15]
            toe: [1, 1.3]
            shoulder: [0, 2.5]
            partial_share: 0.5
            edge_softness: [0.003, 0.12]
            clean_share: 0.12
            without_glass_share: 0.6
        - class_path: sirr_bench.data.synthesis.formulas.DSRNet
          init_args: {blur: [0.2, 2], transmission_gain: [0.85, 1], reflection_gain: [0.1, 0.5], screen_share: 1}
  variation:
    soft_share: 0.2
    black_share: 0.15
    lifted_share: 0.3
    dimmest: 0.6
    brightest: 1.2
    colour_cast: 0.2
    gamma: [0.85, 1.4]
    saturation: [0.65, 1.3]
    shuffle_share: 0.15
    patch_share: 0.1
  cache_megabytes: 4096  # in each loader process
  crop_size: 128
  batch_size: 12
  validation_share: 0
save_every: 250
trainer: {max_steps: 5000, gradient_clip_val: 0.5}
