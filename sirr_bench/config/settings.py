"""A run's settings, parsed once, and the objects that are built from them."""

import os
import pkgutil
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cache, cached_property, partial
from typing import Any, Self

import torch
from jsonargparse import Namespace
from lightning.pytorch import LightningDataModule

from sirr_bench.checkpoints.format import Checkpoint, Weights
from sirr_bench.checkpoints.loading import restore
from sirr_bench.checkpoints.module import RUN_ARGUMENTS
from sirr_bench.config.files import Config, as_list
from sirr_bench.config.layering import Layering
from sirr_bench.config.migration import renamed
from sirr_bench.config.parser import Parser
from sirr_bench.config.recording import plain, without_default_code
from sirr_bench.config.sections import FIT, SECTIONS, Command
from sirr_bench.errors import require
from sirr_bench.methods.base import Method

#: A YAML file, a shipped config's name such as `rddm/small.yaml`, the settings as a mapping, or a list of those.
ConfigSource = str | os.PathLike[str] | Mapping[str, Any] | Sequence[str | os.PathLike[str] | Mapping[str, Any]] | None


def add_sections(parser: Parser, command: Command) -> Parser:
    for name in command.sections:
        SECTIONS[name](parser)
    return parser


@cache
def _parser(command: Command) -> Parser:
    return add_sections(Parser(), command)


@dataclass(frozen=True)
class Settings:
    """The parsed sections. Objects are built from them on demand."""

    parsed: Namespace
    parser: Parser
    checkpoint: Checkpoint | None = None
    objects: dict[str, Any] = field(default_factory=dict)  # the model and the data, where they were given built
    files: tuple[str, ...] = ()  # the configs, as they were named

    @classmethod
    def read(
        cls,
        command: Command,
        config: "ConfigSource | Settings" = None,
        checkpoint: Checkpoint | None = None,
        overrides: Mapping[str, Any] | None = None,
        *,
        parser: Parser | None = None,
        arguments: Sequence[str] = (),
    ) -> "Settings":
        """`arguments` are a command line's, which go over all else. Its `parser` must have the command's sections."""
        if isinstance(config, Settings):
            return config
        given = {key: value for key, value in (overrides or {}).items() if value is not None}
        objects = {key: given.pop(key) for key in [*given] if isinstance(given[key], Method | LightningDataModule)}
        if "seed" in command.sections and (seed := getattr(objects.get("data"), "hparams", {}).get("seed")) is not None:
            given.setdefault("seed", seed)
        layers = Layering.gather(command, as_list(config), given, arguments)
        stored = command.of_checkpoint(checkpoint.origin.config) if checkpoint else {}
        stored = {key: value for key, value in stored.items() if key not in objects}
        if method := objects.get("model"):
            stored = _left_open_by(method, stored)
        base = layers.over(layers.admit(checkpoint, stored) if checkpoint else {}, has_optimizer=command is FIT)
        parser = parser or _parser(command)
        parsed = parser.parse_layers({key: value for key, value in base.items() if key not in objects}, arguments)
        files = tuple(os.fspath(each) for each in as_list(config) if isinstance(each, str | os.PathLike))
        return cls(parsed, parser, checkpoint, objects, files)

    @classmethod
    def of_model(
        cls,
        command: Command,
        model: str | os.PathLike[str] | Method | None,
        config: "ConfigSource | Settings",
        overrides: Config,
    ) -> "Settings":
        """For a command that runs a trained model, which is given as its file or as itself."""
        if isinstance(model, Method):
            return cls.read(command, config, None, overrides | {"model": model})
        return cls.read(command, config, Checkpoint.read(model) if model else None, overrides)

    @cached_property
    def config(self) -> Config:
        """Plain values, with every default filled in but the Trainer's, which belong to the installed Lightning."""
        config = self.with_all_defaults()
        if "trainer" in config:
            defaults = {key: self.parser.get_default(f"trainer.{key}") for key in config["trainer"]}
            config["trainer"] = {key: value for key, value in config["trainer"].items() if value != defaults[key]}
        return config

    def with_all_defaults(self) -> Config:
        config = {name: plain(_unpacked(self.parsed[name])) for name in SECTIONS if name in self.parsed}
        arguments = (config.get("model") or {}).get("init_args", {})
        for name in [name for name in RUN_ARGUMENTS if arguments.get(name, ...) is None]:
            del arguments[name]
        if method := self.objects.get("model"):
            config["model"] = method.model_config()
        if data := self.objects.get("data"):
            config["data"] = {key: value for key, value in plain(data.hparams).items() if key != "seed"}
        return renamed(config)

    def changed(self, values: Mapping[str, Any], checkpoint: Checkpoint | None = None) -> Self:
        """A copy with other values at dotted keys. They are not parsed, so they must come from parsed settings."""
        parsed = self.parsed.clone()
        for key, value in values.items():
            parsed[key] = value
        return replace(self, parsed=parsed, checkpoint=checkpoint)

    def build(self, section: str) -> Any:
        """The object of a section. Nothing is read from disk yet."""
        if section in self.objects:
            return self.objects[section]
        require(
            self.parsed.get(section) is not None,
            "Say which method to run, by --ckpt_path or by a --config such as rddm/small.yaml.",
        )
        built = self.parser.instantiate(Namespace({section: self.parsed[section]}))[section]
        if section == "model":
            built.note_settings(self.config["model"].get("init_args", {}))
            built.awaits_checkpoint = bool(self.checkpoint or self.parsed.get("init_weights"))
        return built

    def trainer_arguments(self) -> dict[str, Any]:
        return dict(vars(self.build("trainer")))

    def trained_method(self, weights: Weights | None = None) -> Method:
        """The method, with the checkpoint's weights."""
        with torch.random.fork_rng(devices=[]):
            method: Method = self.build("model")
            method.prepare()
        if self.checkpoint:
            restore(method, self.checkpoint, weights)
        require(
            self.checkpoint or "model" in self.objects or not any(each.requires_grad for each in method.parameters()),
            f"{self.name} needs trained weights: give --ckpt_path.",
        )
        if self.parsed.compile:
            method.compile()
        return method

    def factory(self, section: str) -> "partial[Any] | None":
        """The optimiser or the scheduler, which lacks only its first argument."""
        if (chosen := self.parsed.get(section)) is None:
            return None
        arguments = vars(chosen.get("init_args") or Namespace()) | chosen.get("dict_kwargs", {})
        return partial(pkgutil.resolve_name(chosen.class_path), **arguments)

    @property
    def name(self) -> str:
        return self.parsed.name or (self.config.get("model") or {}).get("class_path", "").rpartition(".")[2]


def _left_open_by(method: Method, stored: Config) -> Config:
    """What a method was built with goes over a checkpoint's settings."""
    own = {
        "optimizer": method.optimizer_factory,
        "lr_scheduler": method.scheduler_factory,
        "schedule": method.scheduler_factory,
    }
    kept = {key: value for key, value in stored.items() if own.get(key) is None}
    if method.chosen_metrics is not None and "validation" in kept:
        kept["validation"] = kept["validation"] | {"metrics": None}
    return kept


def _unpacked(value: Any) -> Any:
    """The parser's namespaces as mappings."""
    if isinstance(value, Namespace | dict):
        items = vars(value) if isinstance(value, Namespace) else value
        found = {_unmarked(key): _unpacked(each) for key, each in items.items() if not str(key).startswith("__")}
        if isinstance(value, Namespace) and found.get("init_args"):
            found["init_args"] = without_default_code(pkgutil.resolve_name(found["class_path"]), found["init_args"])
        return found
    return [_unpacked(each) for each in value] if isinstance(value, list | tuple) else value


def _unmarked(key: Any) -> Any:
    """A namespace marks the keys that are also names of its methods, such as `values`, with a zero-width space."""
    return key.lstrip("\u200b") if isinstance(key, str) else key
