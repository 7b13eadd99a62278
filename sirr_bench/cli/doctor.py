"""`sirr-bench doctor`. Only its workers load torch, so it also reports a torch that does not import."""

import signal
import sys
from collections.abc import Sequence

from sirr_bench.cli.parser import add_flat_options, command_parser, take_option
from sirr_bench.diagnosis.doctor import Request, doctor, examine


def main(arguments: Sequence[str]) -> int:
    parser = command_parser("doctor")
    parser.add_argument("--config", help="A run to measure, and whose method to check. Any of its settings may follow.")
    parts = "methods, a method's folder, metrics, resume, ranks, inventory and config"
    parser.add_argument("--only", type=list[str] | str | None, help=f"As in '[rddm, metrics]'. The parts are {parts}.")
    add_flat_options(parser, doctor, ["timeout"])
    files, rest = take_option("--config", arguments)
    own = []
    for option in ("--only", "--timeout"):
        values, rest = take_option(option, rest)
        own += [f"{option}={value}" for value in values]
    given = parser.parse_args(own if files and {"-h", "--help"}.isdisjoint(rest) else own + rest)
    earlier = signal.signal(signal.SIGTERM, lambda number, _: sys.exit(128 + number))  # which cleans up
    try:
        diagnosis = examine(Request(files, {}, rest) if files else None, given.only, given.timeout)
    finally:
        signal.signal(signal.SIGTERM, earlier)
    print(diagnosis)
    return int(bool(diagnosis.faults))
