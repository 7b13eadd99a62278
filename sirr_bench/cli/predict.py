"""`sirr-bench predict`"""

import inspect
import sys
from collections.abc import Sequence

from sirr_bench._system.hardware import default_device
from sirr_bench.checkpoints.format import BUNDLED
from sirr_bench.cli.parser import add_flat_options, command_parser
from sirr_bench.cli.run_options import read_settings
from sirr_bench.config.sections import PREDICT
from sirr_bench.evaluation.prediction import predict


def main(arguments: Sequence[str]) -> int:
    parser = command_parser("predict")
    own = inspect.signature(predict).parameters.keys() - {"ckpt_path", *PREDICT.sections}
    options = add_flat_options(parser, predict, own)
    settings = read_settings(parser, PREDICT, arguments, default_checkpoint="bundled")
    given = settings.parsed
    if given.print_config:
        return 0
    method = settings.trained_method().to(default_device())
    if settings.checkpoint and settings.checkpoint.path == BUNDLED:
        print("Using the bundled model, which is for non-commercial research. --ckpt_path names another.")
    for caveat in method.caveats():
        print(caveat)
    result = predict(ckpt_path=method, **{name: given[name] for name in options})
    for failure in result.failures.values():
        print(failure, file=sys.stderr)
    print(result)
    return int(bool(result.failures))
