"""`sirr-bench weights export`"""

from collections.abc import Sequence
from pathlib import Path

from sirr_bench.checkpoints.exporting import export_checkpoint, without_places
from sirr_bench.checkpoints.format import Checkpoint, Weights, checkpoint_path
from sirr_bench.cli.parser import command_parser
from sirr_bench.config.files import flattened


def main(arguments: Sequence[str]) -> int:
    parser = command_parser("weights export")
    parser.add_argument("--ckpt_path", required=True, help="The checkpoint.")
    parser.add_argument("--out", required=True, type=Path, help="The .safetensors file to write.")
    parser.add_argument("--weights", type=Weights | None, help="Which set. By default the EMA, if there is one.")
    parser.add_argument("--float16", action="store_true", help="Store the weights rounded, in half the space.")
    parser.add_argument("--overwrite", action="store_true", help="Replace --out if it exists.")
    given = parser.parse_args(arguments)
    checkpoint, out = Checkpoint.read(checkpoint_path(given.ckpt_path)), given.out.expanduser()
    export_checkpoint(checkpoint, out, given.weights, float16=given.float16, overwrite=given.overwrite)
    for key, value in flattened(checkpoint.origin.config["model"], "model."):
        if without_places(value) != value:
            print(f"The file does not say where {value} is. If inference reads it, give it again as --{key}.")
    print(f"Wrote {out}. Use it by: sirr-bench predict --ckpt_path {out} --input PHOTO --out FOLDER")
    return 0
