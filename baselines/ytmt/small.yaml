extends: [paper.yaml, ../../experiments/shared/small.yaml]
name: YTMT (small)
model.init_args.network.init_args.trains: both  # one run, in place of the authors' two
