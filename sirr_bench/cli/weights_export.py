"""`sirr-bench weights export`"""

from collections.abc import Sequence

from sirr_bench.checkpoints.exporting import export
from sirr_bench.cli.parser import add_flat_options, command_parser


def main(arguments: Sequence[str]) -> int:
    parser = command_parser("weights export")
    add_flat_options(parser, export)
    given = parser.parse_args(arguments)
    out = given.out
    for key in export(**given.as_dict()):
        print(f"The file does not say where {key} is. If inference reads it, give it again as --{key}.")
    print(f"Wrote {out}. Use it by: sirr-bench predict --ckpt_path {out} --input PHOTO --out FOLDER")
    return 0
