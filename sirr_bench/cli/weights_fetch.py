"""`sirr-bench weights fetch`"""

from collections.abc import Sequence

from sirr_bench.cli.parser import command_parser
from sirr_bench.cli.scoring_options import add_metric_options
from sirr_bench.evaluation.options import ScoringOptions
from sirr_bench.metrics.weights import load_metrics, weights_path


def main(arguments: Sequence[str]) -> int:
    parser = command_parser("weights fetch")
    add_metric_options(parser)
    given = parser.parse_args(arguments)
    metrics = list(ScoringOptions(metrics=given.metrics).catalog)
    _, used = load_metrics(metrics, given.weights_folder)
    for name in metrics:
        found = f"{weights_path(name, given.weights_folder)}, {used[name]}" if name in used else "ready"
        print(f"{name}: {found}")
    return 0
