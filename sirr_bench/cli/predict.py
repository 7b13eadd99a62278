"""`sirr-bench predict`"""

import sys
from collections.abc import Sequence
from dataclasses import fields
from pathlib import Path

from sirr_bench.checkpoints.format import BUNDLED
from sirr_bench.cli.layers import parse_layers, sections
from sirr_bench.cli.parser import add_flat_options, command_parser
from sirr_bench.config.settings import add_model_section
from sirr_bench.errors import UserError
from sirr_bench.evaluation.prediction import Predicting, find_inputs, load_method, predict


def main(arguments: Sequence[str]) -> int:
    parser = command_parser("predict")
    parser.add_argument("--input", required=True, help="An image, or a folder of them.")
    parser.add_argument("--out", required=True, help="The folder for <id>.png.")
    add_flat_options(parser, Predicting)
    add_model_section(parser)
    model = sections("model")
    given, checkpoint = parse_layers(parser, arguments, model, model, default_checkpoint="bundled")
    if checkpoint is None:
        raise UserError("Give the trained model by --ckpt_path.")
    options, out = Predicting(**{field.name: given[field.name] for field in fields(Predicting)}), Path(given["out"])
    samples = find_inputs(Path(given["input"]), out, options)
    failures = 0
    method = load_method(checkpoint, given["model"])
    if checkpoint.path == BUNDLED:
        print("Using the bundled model, a small RDDM for non-commercial research. --ckpt_path names another.")
    for caveat in method.caveats():
        print(caveat)
    for error in predict(method, samples, out, options):
        print(error, file=sys.stderr)
        failures += 1
    print(f"Wrote {len(samples) - failures} of {len(samples)} images to {out}")
    return int(failures > 0)
