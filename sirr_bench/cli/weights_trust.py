"""`sirr-bench weights trust`"""

from collections.abc import Sequence

from sirr_bench.checkpoints.trust import trust
from sirr_bench.cli.parser import add_flat_options, command_parser


def main(arguments: Sequence[str]) -> int:
    parser = command_parser("weights trust")
    add_flat_options(parser, trust)
    given = parser.parse_args(arguments)
    names = trust(given.ckpt_path, given.code)
    print(f"{given.ckpt_path} may now build {', '.join(map(repr, names))}." if names else "It names no outside code.")
    return 0
