"""`sirr-bench fit`"""

from collections.abc import Sequence

from sirr_bench.cli.parser import command_parser
from sirr_bench.cli.run_options import read_settings, say
from sirr_bench.config.sections import FIT
from sirr_bench.training.fit import fit


def main(arguments: Sequence[str]) -> int:
    parser = command_parser("fit")
    parser.add_argument("--out", type=str | None, help="The run's folder. By default, a new one under runs/.")
    settings = read_settings(parser, FIT, arguments)
    if settings.parsed.print_config:
        return 0
    run = fit(settings, out=settings.parsed.out)
    if settings.checkpoint and not run.has_trained:
        say(f"{settings.checkpoint.path} has had all its updates. Raise --trainer.max_steps or max_epochs to go on.")
    elif run.last_checkpoint.exists():
        say(f"The run is in {run.folder}. Score it by: sirr-bench test --ckpt_path {run.last_checkpoint}")
    return 0
