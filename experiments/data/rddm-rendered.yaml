# Hsu and Lee's 800 path-traced pairs: sirr-bench data synth --config data/rddm-rendered.yaml --out DIR
# `--recipe glass-paper` renders the same scenes without noise, in seconds.
photos: diode
recipe: mitsuba
count: 800
size: 384
