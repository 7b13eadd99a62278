"""`sirr-bench validate`"""

from collections.abc import Sequence

from sirr_bench.cli.parser import add_flat_options, command_parser
from sirr_bench.cli.run_options import read_settings, say
from sirr_bench.config.sections import VALIDATE
from sirr_bench.evaluation.testing import validate


def main(arguments: Sequence[str]) -> int:
    parser = command_parser("validate")
    add_flat_options(parser, validate, ["weights"])
    settings = read_settings(parser, VALIDATE, arguments)
    if not settings.parsed.print_config:
        scores = validate(config=settings, weights=settings.parsed.weights)
        width = max(map(len, scores), default=0)
        say("\n".join(f"{name:<{width}}  {score:.4f}" for name, score in sorted(scores.items())))
    return 0
