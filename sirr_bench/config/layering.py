"""Where a run's settings come from: a checkpoint, then config files, then the caller, each over the last."""

import os
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Self

from sirr_bench.checkpoints.format import Checkpoint
from sirr_bench.checkpoints.trust import require_trusted
from sirr_bench.config.code import dotted_names, find_code
from sirr_bench.config.files import Config, flattened, load_config, merge
from sirr_bench.config.migration import migrated, renamed
from sirr_bench.config.recording import class_path, is_unrecorded, leaves, plain
from sirr_bench.config.sections import Command
from sirr_bench.errors import require
from sirr_bench.methods.optimization import DEFAULT_OPTIMIZER


@dataclass(frozen=True)
class Layering:
    """All that the user has said, apart from a checkpoint."""

    files: Config
    given: Config  # a function's keywords
    arguments: Sequence[str] = ()  # a command's words, which the parser lays on top

    @classmethod
    def gather(cls, command: Command, configs: Sequence[Any], given: Config, arguments: Sequence[str]) -> Self:
        find_code([given, arguments, [each for each in configs if isinstance(each, Mapping)]], Path())
        files = [renamed(dict(each)) if isinstance(each, Mapping) else load_config(os.fspath(each)) for each in configs]
        return cls(command.of_file(merge(*files)), renamed(merge(given)), arguments)

    def admit(self, checkpoint: Checkpoint, stored: Config) -> Config:
        """Those of a checkpoint's settings that the user has not replaced, if they are safe and can be built."""
        own = merge(self.files, self.given)
        kept = _not_replaced(merge(stored), own)
        for key, value in list(flattened(kept)):
            if marks := list(filter(is_unrecorded, leaves(value))):
                *sections, name = key.split(".")
                require(
                    self._mentions(short := key.replace(".init_args", "")),
                    f"{checkpoint.path} cannot build its {short}, {marks[0]}. Give it again: as `{name}` in Python, or "
                    f"by --{short}.",
                )
                _section(kept, sections).pop(name)
        named = dotted_names([own, self.arguments]) | {class_path(type(each)) for each in leaves(own)}
        require_trusted(checkpoint, kept, named)
        return kept

    def over(self, stored: Config, *, has_optimizer: bool) -> Config:
        """The merged config, without the command's words."""
        has_length = self._mentions("trainer.max_steps") or self._mentions("trainer.max_epochs")
        length = {"trainer": {"max_steps": -1, "max_epochs": None}} if has_length else {}  # it replaces both
        layers = [stored, self.files, length, self.given]
        if has_optimizer and (self._mentions("optimizer") or any(each.get("optimizer") for each in layers)):
            # As a default of the parser, it would hand Adam's settings on to other optimisers.
            layers = [{"optimizer": plain(DEFAULT_OPTIMIZER)}, *(_without_null(each, "optimizer") for each in layers)]
        return _without_null(migrated(merge(*layers)), "model", "optimizer", "lr_scheduler")

    def _mentions(self, prefix: str) -> bool:
        options = [word.removeprefix("--") for word in self.arguments if word.startswith("--")]
        keys = [*options, *(key for key, _ in flattened(self.given))]
        return any(key.replace(".init_args", "").startswith(prefix) for key in keys)


def _not_replaced(stored: Config, own: Config) -> Config:
    kept: Config = {}
    for key, value in stored.items():
        if key not in own or key == "class_path":
            kept[key] = value
        elif isinstance(value, dict) and isinstance(own[key], dict):
            kind = {"class_path": value["class_path"]} if "class_path" in value else {}
            above = merge({key: kind}, {key: own[key]})[key]  # which moves bare settings under `init_args`
            if above.get("class_path") == value.get("class_path"):
                kept[key] = _not_replaced(value, above)
    return kept


def _section(config: Config, keys: Sequence[str]) -> Config:
    return _section(config[keys[0]], keys[1:]) if keys else config


def _without_null(config: Config, *sections: str) -> Config:
    return {key: value for key, value in config.items() if value is not None or key not in sections}
