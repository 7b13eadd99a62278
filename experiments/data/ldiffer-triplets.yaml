# L-DiffER's 50,000 captioned triplets: sirr-bench data synth --config data/ldiffer-triplets.yaml --out DIR
# The paper gives neither its blend nor its proportions. This is DSRNet's blend, with every photograph equally likely.
photos:
  - flickr30k/results_20130124.token
  - coco/annotations/captions_train2017.json
recipe: dsrnet
count: 50000
size: 384
