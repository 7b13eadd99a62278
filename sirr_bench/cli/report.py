"""`sirr-bench report`"""

from collections.abc import Sequence
from pathlib import Path

from sirr_bench.cli.comparison_options import add_comparison_options, comparison_from
from sirr_bench.cli.parser import command_parser


def main(arguments: Sequence[str]) -> int:
    parser = command_parser("report")
    add_comparison_options(parser)
    parser.add_argument("--out", type=Path, required=True, help="The HTML file. An earlier report there is replaced.")
    given = parser.parse_args(arguments)
    comparison_from(given).write_report(given.out)
    print(f"The report is {given.out}")
    return 0
