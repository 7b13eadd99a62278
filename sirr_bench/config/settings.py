"""The sections of a run's config, and the objects built from them."""

import json
from copy import deepcopy
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path
from typing import Any

import torch
from jsonargparse import ArgumentParser, Namespace
from lightning.pytorch import Trainer
from torch.optim import Optimizer

from sirr_bench.config.files import Config, merge
from sirr_bench.config.parser import Parser
from sirr_bench.data.module import ReflectionData
from sirr_bench.errors import require
from sirr_bench.evaluation.options import MetricChoices, ScoringOptions
from sirr_bench.methods.base import Method
from sirr_bench.metrics.catalog import DEFAULT_METRICS
from sirr_bench.training.ema import Ema
from sirr_bench.training.schedule import Schedule
from sirr_bench.training.tracking import Tracking

#: The sections that only `fit` reads.
#: Laid under every training config. As a default of the parser, it would hand Adam's settings on to other optimisers.
FIT_DEFAULTS: Config = {"optimizer": {"class_path": "torch.optim.Adam", "init_args": {"lr": 1e-4}}}
TRAINING_SECTIONS = ("optimizer", "schedule", "ema", "validation", "wandb", "save_every", "init_weights", "out")

# Trainer arguments that the run folder and the sample stream take over.
_MANAGED = {
    "logger",
    "enable_checkpointing",
    "default_root_dir",
    "val_check_interval",
    "check_val_every_n_epoch",
    "use_distributed_sampler",
    "reload_dataloaders_every_n_epochs",
    "limit_train_batches",
    "limit_test_batches",
    "overfit_batches",
    "fast_dev_run",
    "min_epochs",
    "barebones",
}


@dataclass
class Validation:
    """Scoring of the held-out split.

    Args:
        every: Updates between two validations. There is one more at the end.
        metrics: What is scored, under the native protocol.
        select_by: The metric that chooses best.ckpt.
        pictures: How many samples are drawn in the picture panel.
        weights_folder: Where the metrics' weights are, if not the cache.
    """

    every: int = 1000
    metrics: MetricChoices = field(default_factory=lambda: list(DEFAULT_METRICS))
    select_by: str = "psnr"
    pictures: int = 4
    weights_folder: str | None = None

    def __post_init__(self) -> None:
        self.scoring = ScoringOptions(
            metrics=self.metrics, weights_folder=Path(self.weights_folder) if self.weights_folder else None
        )
        require(self.every > 0, f"validation.every must be positive, not {self.every}.")
        require(
            self.select_by in self.scoring.names,
            f"validation.select_by is {self.select_by}, which is not in its metrics.",
        )


def add_model_section(parser: ArgumentParser) -> None:
    parser.add_argument("--name", type=str | None, help="What tables and W&B call the method.")
    parser.add_subclass_arguments(Method, "model", required=True, fail_untyped=False)


def add_test_sections(parser: ArgumentParser) -> None:
    add_model_section(parser)
    parser.add_argument("--seed", type=int, default=0, help="All randomness follows from it.")
    parser.add_class_arguments(ReflectionData, "data")
    parser.add_class_arguments(Trainer, "trainer", skip=set(_MANAGED), instantiate=False, fail_untyped=False)


def add_fit_sections(parser: ArgumentParser) -> None:
    add_test_sections(parser)
    parser.add_subclass_arguments(Optimizer, "optimizer", skip={"params"}, instantiate=False, fail_untyped=False)
    parser.add_class_arguments(Schedule, "schedule")
    parser.add_class_arguments(Ema, "ema")
    parser.add_class_arguments(Validation, "validation")
    parser.add_class_arguments(Tracking, "wandb")
    parser.add_argument("--save_every", type=int, default=200, help="Updates between two saves of last.ckpt.")
    parser.add_argument("--init_weights", type=str | None, help="Start a fresh run from a checkpoint, or `bundled`.")


@cache
def _parser() -> Parser:
    parser = Parser()
    add_fit_sections(parser)
    return parser


def _parsed(config: Config) -> Namespace:
    return _parser().parse_object(deepcopy(merge(FIT_DEFAULTS, config)))


def to_config(parser: ArgumentParser, parsed: Namespace) -> Config:
    """Plain values, with every default filled in but the Trainer's, which belong to the installed Lightning."""
    config = json.loads(parser.dump(parsed, format="json", skip_unset=False, skip_validation=True))
    if "trainer" in config:
        defaults = _parser().get_defaults().trainer
        config["trainer"] = {key: value for key, value in config["trainer"].items() if value != defaults[key]}
    return config


def resolve(config: Config) -> Config:
    """Check a config's keys and types, and fill in its defaults."""
    return to_config(_parser(), _parsed(config))


def build(config: Config) -> Namespace:
    """The objects that a config describes. Nothing is read from disk yet."""
    parsed = _parsed(config)
    torch.manual_seed(parsed.seed)
    built: Any = _parser().instantiate(parsed)
    built.name = built.name or type(built.model).__name__
    built.data.seed = built.seed
    return built
