"""`sirr-bench fit`"""

from collections.abc import Sequence
from pathlib import Path

from sirr_bench.cli.layers import parse_layers
from sirr_bench.cli.parser import command_parser
from sirr_bench.config.settings import FIT_DEFAULTS, add_fit_sections
from sirr_bench.errors import require
from sirr_bench.training.fit import fit
from sirr_bench.training.run_folder import last_checkpoint


def main(arguments: Sequence[str]) -> int:
    parser = command_parser("fit")
    parser.add_argument("--out", type=str | None, help="The run's folder. By default, a new one under runs/.")
    add_fit_sections(parser)
    config, resume = parse_layers(parser, arguments, defaults=FIT_DEFAULTS)
    require(
        not resume or config["init_weights"] in (None, resume.origin.config.get("init_weights")),
        "Give --ckpt_path to go on with a run, or --init_weights to start a fresh one, not both.",
    )
    out = config.pop("out")
    if folder := fit(config, out and Path(out), resume):
        print(f"The run is in {folder}. Score it by: sirr-bench test --ckpt_path {last_checkpoint(folder)}")
    return 0
