"""`sirr_bench.fit`: training a method in a folder of its own."""

import os
import signal
from collections.abc import Iterator
from contextlib import contextmanager, nullcontext
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import torch
from lightning.pytorch import Callback, Trainer
from lightning.pytorch.loggers import CSVLogger
from lightning.pytorch.utilities.model_helpers import is_overridden

from sirr_bench.checkpoints.format import Checkpoint, Origin, new_run_id
from sirr_bench.checkpoints.loading import restore
from sirr_bench.config.files import Config, merge
from sirr_bench.config.sections import FIT
from sirr_bench.config.settings import ConfigSource, Settings
from sirr_bench.data.module import ReflectionData, has_validation
from sirr_bench.errors import require
from sirr_bench.methods.base import Method
from sirr_bench.preflight import Needs, Stage
from sirr_bench.training import run_folder
from sirr_bench.training.fingerprints import TrainingFingerprints
from sirr_bench.training.guards import ConfiguredOptimizer, Finite, FollowedConfig, RunRecord
from sirr_bench.training.saving import BestCheckpoint, LastCheckpoint
from sirr_bench.training.schedule import Schedule
from sirr_bench.training.signals import WARNING_SIGNALS, handling
from sirr_bench.training.trainer import is_first_rank, make_trainer, quietly
from sirr_bench.training.validation import Panel, Validation


@dataclass(frozen=True)
class Run:
    """What `fit` made."""

    folder: Path
    model: Method  # with the weights that `test` uses
    metrics: dict[str, float]  # the last that were logged, such as `val/psnr`
    has_trained: bool  # False if the checkpoint had already had all its updates

    @property
    def last_checkpoint(self) -> Path:
        return run_folder.last_checkpoint(self.folder)

    @property
    def best_checkpoint(self) -> Path:
        """It exists if the run had validation data."""
        return run_folder.best_checkpoint(self.folder)


@quietly()
def fit(
    config: ConfigSource | Settings = None,
    *,
    ckpt_path: str | os.PathLike[str] | None = None,
    out: str | os.PathLike[str] | None = None,
    **sections: Any,
) -> Run:
    """Train a method in a folder of its own, with checkpoints, logs and pictures, as `sirr-bench fit` does.

    Args:
        config: A YAML file, a shipped one such as `rddm/small.yaml`, a mapping, or a list of those.
        ckpt_path: A checkpoint to go on from. Its settings lie under the config's.
        out: The run's folder. By default the checkpoint's, or a new one under `runs/`.
        sections: Settings laid over the config's, as in `trainer={"max_steps": 100}`. `model` may be a `Method` and
            `data` a `ReflectionData`, and any setting that takes a class also takes an object.
    """
    settings = Settings.read(FIT, config, Checkpoint.read(ckpt_path) if ckpt_path else None, sections)
    resume, arguments = settings.checkpoint, settings.trainer_arguments()
    method, data, validation = prepare_fit(settings)
    if out is None and resume and resume.path.parent.name == "checkpoints":
        out = resume.path.parent.parent
    folder = (
        Path(out).expanduser() if out else run_folder.new_folder(arguments["default_root_dir"] or "runs", settings.name)
    )
    if resume and 0 < arguments["max_steps"] <= resume.step:
        restore(method, resume)
        return Run(folder, method.eval(), {}, has_trained=False)

    assert method.origin
    tracking, is_dry = settings.build("wandb"), arguments["fast_dev_run"]
    is_tracked = arguments["logger"] in (None, True) and not (arguments["barebones"] or is_dry)
    if is_tracked:
        arguments["logger"] = [CSVLogger(folder, name="logs"), *tracking.loggers(folder)]
    last = LastCheckpoint(folder, settings.parsed.save_every)
    trainer = _trainer(settings, arguments, method, data, validation, last)

    @contextmanager
    def recording() -> Iterator[None]:
        assert method.origin
        with (
            run_folder.claim(folder, resume),
            tracking.running(folder, settings.name, method.origin) if is_tracked else nullcontext(),
        ):
            yield

    with (
        handling(WARNING_SIGNALS, signal.SIG_IGN),  # loader workers inherit this, and so outlive a warning to the job
        recording() if is_first_rank(trainer) and not is_dry else nullcontext(),
    ):
        try:
            trainer.fit(method, datamodule=data, ckpt_path=resume.path if resume else None, weights_only=True)
        finally:  # Lightning omits this if the run ends in a validation, and Python then waits for the loader's workers
            trainer.fit_loop.teardown()
    metrics = {name: float(value) for name, value in trainer.callback_metrics.items()}
    has_trained = bool(metrics) or trainer.global_step > (resume.step if resume else 0)
    if not method.origin.training_data and run_folder.last_checkpoint(last.folder).exists():  # forked ranks trained it
        method.origin = Checkpoint.read(run_folder.last_checkpoint(last.folder)).origin
    return Run(last.folder, method.eval(), metrics, has_trained)


def prepare_fit(settings: Settings) -> tuple[Method, Any, Validation]:
    """Build all that a run needs but its Trainer. A mistake in the settings, the data or the weights stops here."""
    parsed, resume = settings.parsed, settings.checkpoint
    torch.manual_seed(parsed.seed)
    method: Method = settings.build("model")
    method.require_trainable()
    if resume:
        require("optimizer_states" in resume.content, f"{resume.path} holds weights alone. Give it as --init_weights.")
    length = parsed.trainer
    require(parsed.save_every > 0, "save_every must be positive.")
    require(
        length.max_steps > 0 or length.max_epochs or length.max_time or length.fast_dev_run,
        "Say how long to train: trainer.max_steps or max_epochs.",
    )
    data, validation = settings.build("data"), settings.build("validation")
    if isinstance(data, ReflectionData):
        data.seed = parsed.seed
    _give_optimization(method, settings)
    validation.give_metrics(method)
    config = settings.config
    if "model" in settings.objects:  # it may have brought its own optimiser, scheduler and metrics
        own = method.run_sections()
        config = config | own | {"validation": config["validation"] | own["validation"]}
    if resume:
        _require_resumable(resume, config)
    _satisfy_needs(settings, method, data)
    if isinstance(data, ReflectionData):
        data.train_dataloader(), data.val_sets
    method.prepare(for_training=True)
    multiple, crop_size = method.size_multiple, getattr(data, "crop_size", 0)
    require(crop_size % multiple == 0, f"{settings.name} needs a data.crop_size that is a multiple of {multiple}.")
    require(any(tensor.requires_grad for tensor in method.parameters()), f"{settings.name} has nothing to train.")
    if parsed.init_weights and not resume:
        restore(method, Checkpoint.read(parsed.init_weights))
    if parsed.compile:
        method.compile()
    method.run_config = config
    earlier = resume.origin if resume else replace(method.origin or Origin({}), run_id=new_run_id())
    method.origin = replace(earlier, config=config)
    return method, data, validation


def _satisfy_needs(settings: Settings, method: Method, data: Any) -> None:
    needs = Needs()
    needs.add_training(settings, method, data)
    if settings.parsed.init_weights and not settings.checkpoint:
        needs.add_checkpoint(settings.parsed.init_weights)
    if has_validation(data) and settings.parsed.trainer.limit_val_batches != 0 and not settings.checkpoint:
        needs.add("a metric that can choose best.ckpt", Stage.LOCAL, lambda: _require_selectable(method))
    if isinstance(data, ReflectionData):
        needs.add_test_sets(data, Stage.LATER)
    needs.satisfy()


def _require_selectable(method: Method) -> None:
    require(
        method.scoring.catalog[method.selecting_metric].per_image,
        f"{method.selecting_metric} is too noisy on so few samples to choose best.ckpt. "
        "Give another --validation.select_by.",
    )


def _give_optimization(method: Method, settings: Settings) -> None:
    """What the config leaves open stays as the method was built."""
    schedule = settings.build("schedule")
    method.optimizer_factory = settings.factory("optimizer") or method.optimizer_factory
    own = method.scheduler_factory if schedule == Schedule() else None
    method.scheduler_factory = settings.factory("lr_scheduler") or own or schedule
    method.lr_scheduler_interval = settings.parsed.lr_scheduler_interval or method.lr_scheduler_interval


def _require_resumable(resume: Checkpoint, config: Config) -> None:
    stored = resume.origin.config
    require(
        config["init_weights"] in (None, stored.get("init_weights")),
        "Give --ckpt_path to go on with a run, or --init_weights to start a fresh one, not both.",
    )
    for section in ("optimizer", "lr_scheduler"):
        then, now = (each.get(section) or {} for each in (stored, config))
        if not (isinstance(then, dict) and isinstance(now, dict)):  # a function that was given in Python
            continue
        kinds = [each.get("class_path", "torch.optim.Adam" * (section == "optimizer")) for each in (then, now)]
        # A scheduler's state holds its settings and the learning rate, and they would replace the new ones.
        changed = config["lr_scheduler"] and merge(now, then) != merge(now)
        require(
            kinds[0] == kinds[1] and not changed,
            f"{resume.path} holds the state of another {section} than this one. To change it, give the checkpoint as "
            "--init_weights.",
        )


def _trainer(
    settings: Settings,
    arguments: dict[str, Any],
    method: Method,
    data: Any,
    validation: Validation,
    last: LastCheckpoint,
) -> Trainer:
    folder, metric = last.folder, method.selecting_metric
    validates = has_validation(data) and arguments["limit_val_batches"] != 0
    arguments = arguments | {"default_root_dir": folder}
    arguments |= validation.cadence(arguments) if validates else {"limit_val_batches": 0}
    callbacks: list[Callback] = [settings.build("ema"), Finite(folder), TrainingFingerprints()]
    if is_overridden("configure_optimizers", method, Method):
        callbacks.append(FollowedConfig())
    elif settings.checkpoint and isinstance(method.scheduler_factory, Schedule):
        callbacks.append(ConfiguredOptimizer())
    if not arguments["fast_dev_run"]:  # which leaves nothing behind
        callbacks += [RunRecord(folder, method.run_config or {}), Panel(folder / "pictures", validation.pictures)]
        if arguments["enable_checkpointing"] is not False and not arguments["barebones"]:
            is_higher = validates and method.scoring.catalog[metric].higher_is_better
            callbacks += [BestCheckpoint(folder, metric, higher_is_better=is_higher), last] if validates else [last]
    return make_trainer(arguments, callbacks, settings.checkpoint)
