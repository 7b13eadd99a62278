"""The sections of a run's config, and which of them each command reads."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Literal

from jsonargparse import ArgumentParser
from lightning.pytorch import Trainer
from torch.optim import Optimizer
from torch.optim.lr_scheduler import LRScheduler

from sirr_bench.config.files import Config
from sirr_bench.data.module import ReflectionData
from sirr_bench.methods.base import Method
from sirr_bench.training.ema import Ema
from sirr_bench.training.schedule import Schedule
from sirr_bench.training.tracking import Tracking
from sirr_bench.training.validation import Validation


def _add_trainer(parser: ArgumentParser) -> None:
    parser.add_class_arguments(Trainer, "trainer", instantiate=False, fail_untyped=False)
    parser.set_defaults({"trainer.check_val_every_n_epoch": None})  # unless it is given, validation.every decides


def _add_ema(parser: ArgumentParser) -> None:
    parser.add_class_arguments(Ema, "ema")
    parser.set_defaults({"ema.decay": None})


def _add_factory(parser: ArgumentParser, name: str, base: type, first_argument: str) -> None:
    parser.add_subclass_arguments(base, name, skip={first_argument}, instantiate=False, fail_untyped=False)


SECTIONS: dict[str, Callable[[ArgumentParser], object]] = {
    "name": lambda parser: parser.add_argument("--name", type=str | None, help="What tables and W&B call the method."),
    "model": lambda parser: parser.add_subclass_arguments(Method, "model", fail_untyped=False),
    "seed": lambda parser: parser.add_argument("--seed", type=int, default=0, help="All randomness follows from it."),
    "data": lambda parser: parser.add_class_arguments(ReflectionData, "data", skip={"seed"}),
    "trainer": _add_trainer,
    "optimizer": lambda parser: _add_factory(parser, "optimizer", Optimizer, "params"),
    "schedule": lambda parser: parser.add_class_arguments(Schedule, "schedule"),
    "lr_scheduler": lambda parser: _add_factory(parser, "lr_scheduler", LRScheduler, "optimizer"),
    "lr_scheduler_interval": lambda parser: parser.add_argument(
        "--lr_scheduler_interval",
        type=Literal["step", "epoch"] | None,
        help="When lr_scheduler, which replaces `schedule`, steps. By default as in torch's docs.",
    ),
    "ema": _add_ema,
    "validation": lambda parser: parser.add_class_arguments(Validation, "validation"),
    "wandb": lambda parser: parser.add_class_arguments(Tracking, "wandb"),
    "save_every": lambda parser: parser.add_argument(
        "--save_every", type=int, default=200, help="Updates between two saves of last.ckpt."
    ),
    "compile": lambda parser: parser.add_argument(
        "--compile", type=bool, nargs="?", const=True, default=False, help="Run the networks through torch.compile."
    ),
    "init_weights": lambda parser: parser.add_argument(
        "--init_weights", type=str | None, help="Start a fresh run from a checkpoint, or a released model."
    ),
}


@dataclass(frozen=True)
class Command:
    """What one command reads of a config."""

    sections: tuple[str, ...]
    inherits: tuple[str, ...]  # the sections, or single `section.key`s, that it takes from a checkpoint

    def of_checkpoint(self, config: Config) -> Config:
        taken: Config = {}
        for section, _, key in (name.partition(".") for name in self.inherits):
            if section in config and (not key or key in config[section]):
                taken[section] = {key: config[section][key]} if key else config[section]
        return taken

    def of_file(self, config: Config) -> Config:
        """A training config serves as it is. Keys that no command knows are passed on, and so reported."""
        unread = (SECTIONS.keys() | {"out"}) - {*self.sections} if self is not FIT else set()
        return {key: value for key, value in config.items() if key not in unread}


FIT = Command(tuple(SECTIONS), tuple(SECTIONS))
# The training machine's devices, the training seed and `compile` do not carry over to these.
VALIDATE = Command(
    ("name", "model", "data", "trainer", "validation", "compile"), ("name", "model", "data", "validation")
)
TEST = Command(("name", "model", "seed", "data", "trainer", "compile"), ("name", "model", "data.test"))
PREDICT = Command(("name", "model", "compile"), ("model",))
