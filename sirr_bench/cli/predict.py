"""`sirr-bench predict`"""

import sys
from collections.abc import Sequence

from sirr_bench.checkpoints.format import BUNDLED
from sirr_bench.cli.layers import parse_layers, sections
from sirr_bench.cli.parser import add_flat_options, command_parser
from sirr_bench.config.settings import add_model_section
from sirr_bench.errors import UserError
from sirr_bench.evaluation.prediction import load_method, predict


def main(arguments: Sequence[str]) -> int:
    parser = command_parser("predict")
    options = add_flat_options(parser, predict, but="ckpt_path")
    add_model_section(parser)
    model = sections("model")
    given, checkpoint = parse_layers(parser, arguments, model, model, default_checkpoint="bundled")
    if checkpoint is None:
        raise UserError("Give the trained model by --ckpt_path.")
    method = load_method(checkpoint, given["model"])
    if checkpoint.path == BUNDLED:
        print("Using the bundled model, a small RDDM for non-commercial research. --ckpt_path names another.")
    for caveat in method.caveats():
        print(caveat)
    result = predict(ckpt_path=method, **{name: given[name] for name in options})
    for failure in result.failures.values():
        print(failure, file=sys.stderr)
    print(result)
    return int(bool(result.failures))
