"""`sirr-bench report`"""

from collections.abc import Sequence
from pathlib import Path

from sirr_bench.cli.comparison_options import add_comparison_options, comparison_from
from sirr_bench.cli.parser import command_parser
from sirr_bench.errors import require


def main(arguments: Sequence[str]) -> int:
    parser = command_parser("report")
    add_comparison_options(parser)
    parser.add_argument("--out", type=Path, required=True, help="The HTML file. An earlier report there is replaced.")
    given = parser.parse_args(arguments)

    from sirr_bench.reporting.report import SIGNATURE, write_report

    out = given.out
    require(
        not out.exists() or (out.is_file() and SIGNATURE.encode() in out.read_bytes()),
        f"{out} exists and is not a report. Give --out a new file, such as report.html.",
    )
    write_report(comparison_from(given), out)
    print(f"The report is {out}")
    return 0
