"""Where a run's settings come from: a checkpoint, then config files, then the command line, each over the last."""

from collections.abc import Callable, Sequence
from copy import deepcopy

from jsonargparse import ArgumentParser

from sirr_bench.checkpoints.format import Checkpoint, checkpoint_path
from sirr_bench.cli.parser import take_option
from sirr_bench.config.files import Config, load_config, merge
from sirr_bench.config.settings import to_config
from sirr_bench.errors import require

Filter = Callable[[Config], Config]


def parse_layers(
    parser: ArgumentParser,
    arguments: Sequence[str],
    from_checkpoint: Filter = dict,
    from_files: Filter = dict,
    *,
    default_checkpoint: str | None = None,
    defaults: Config | None = None,
) -> tuple[Config, Checkpoint | None]:
    """All of `parser`'s settings as plain values. The filters choose what each lower layer passes on.

    `default_checkpoint` stands in for --ckpt_path, unless a --config names a method whose weights it would not be.
    """
    parser.add_argument("--config", help="A YAML file, or the name of a shipped one such as rddm/small.yaml.")
    parser.add_argument(
        "--ckpt_path",
        default=default_checkpoint,
        help="A checkpoint, an exported .safetensors file, or `bundled`. Its settings are the defaults.",
    )
    files, rest = take_option("--config", arguments)
    checkpoints, rest = take_option("--ckpt_path", rest)
    if default_checkpoint and not checkpoints and not files:
        checkpoints = [default_checkpoint]
    checkpoint = Checkpoint.read(checkpoint_path(checkpoints[-1])) if checkpoints else None
    saved = from_checkpoint(checkpoint.origin.config) if checkpoint else {}
    base = merge(defaults or {}, saved, from_files(merge(*map(load_config, files))))
    require(
        "model" in base or any(word == "-h" or word.startswith(("--help", "--model")) for word in rest),
        "Say which method to run, by --ckpt_path or by a --config such as rddm/small.yaml.",
    )
    if any(word.startswith(("--trainer.max_steps", "--trainer.max_epochs")) for word in rest):
        base = merge(base, {"trainer": {"max_steps": -1, "max_epochs": None}})  # a length given here replaces both
    # Defaults are filled in last, so that a class named on the command line does not inherit those of another.
    given = parser.parse_object(deepcopy(base), defaults=False, _skip_required=True)
    parsed = parser.parse_args(rest, namespace=given)
    config = to_config(parser, parsed)
    del config["config"], config["ckpt_path"]
    return config, checkpoint


def sections(*names: str) -> Filter:
    return lambda config: {name: config[name] for name in names if name in config}
