# What turns L-DiffER into ControlNet: one branch, given the unchanged mixture, and trained on the noise alone.
model:
  init_args:
    design: {colour_encoder: condition, structure_condition: false}
    refinement: {colour: false, structure: false}
    constraints: {mvc: false, ssc: false}
    pixel_losses: {weight: 0}
