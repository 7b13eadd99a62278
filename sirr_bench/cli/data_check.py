"""`sirr-bench data check`"""

from collections.abc import Sequence
from pathlib import Path

from sirr_bench.cli.parser import command_parser
from sirr_bench.data.catalog import REPACK, SOURCES
from sirr_bench.data.checks import check_root, check_sets
from sirr_bench.environment import data_root


def main(arguments: Sequence[str]) -> int:
    parser = command_parser("data check")
    add = parser.add_argument
    add("--data.root", "--root", type=Path | None, help="The folder of the named sets, if not SIRR_BENCH_DATA.")
    add("--dataset", type=list[str] | str, default=[], help="Named sets or folders to check, if not the whole root.")
    add("--quick", action="store_true", help="Check names and counts only, without decoding the images.")
    given = parser.parse_args(arguments)

    root = data_root(given.data.root)
    if given.dataset:
        names = [given.dataset] if isinstance(given.dataset, str) else given.dataset
        findings = check_sets(names, root, decode=not given.quick)
    else:
        print(f"Data root: {root}" if root else "There is no data root. Set SIRR_BENCH_DATA, or give --data.root.")
        findings = check_root(root, decode=not given.quick) if root else []
    for finding in findings:
        print(f"{finding.name:<14} {'FAULTY' if finding.faults else 'ok':<8}{finding.description}")
        print(*(f"    {fault}\n" for fault in finding.faults), sep="", end="")
    whole = {finding.name for finding in findings if not finding.faults}
    absent = [] if given.dataset else [name for name in SOURCES if name not in whole]
    if absent:
        print("No whole copy of these was found:")
    for name in absent:
        print(f"{name:<14} {'absent':<8}{SOURCES[name]}")
    if absent:
        print(f"One archive repacks them all: {REPACK}")
    return int(any(finding.faults for finding in findings))
