"""Lightning's Trainer, with this project's defaults wherever the user has left an argument open."""

import logging
import os
import tempfile
import uuid
import warnings
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager
from datetime import timedelta
from pathlib import Path
from typing import Any, get_args

import torch
from lightning.pytorch import Callback, Trainer
from lightning.pytorch.callbacks import Checkpoint as CheckpointCallback
from lightning.pytorch.callbacks import ProgressBar
from lightning.pytorch.plugins import CheckpointIO, Precision
from lightning.pytorch.plugins.environments import LightningEnvironment
from lightning.pytorch.utilities.exceptions import MisconfigurationException
from lightning.pytorch.utilities.warnings import PossibleUserWarning

from sirr_bench._system import hardware, launchers
from sirr_bench.checkpoints.format import AtomicCheckpointIO, Checkpoint
from sirr_bench.config.files import as_list
from sirr_bench.errors import UserError, require
from sirr_bench.training.progress import Progress
from sirr_bench.training.signals import DefaultSignals


def make_trainer(
    arguments: dict[str, Any], callbacks: Sequence[Callback] = (), resumes: Checkpoint | None = None
) -> Trainer:
    """`callbacks` run after the user's own. Ranks are not started until the Trainer runs."""
    own, plugins = as_list(arguments["callbacks"]), as_list(arguments["plugins"])
    accelerator = hardware.default_device().type if arguments["accelerator"] == "auto" else arguments["accelerator"]
    defaults: dict[str, Any] = {
        "num_sanity_val_steps": 0,
        "enable_model_summary": False,
        "logger": False,
        # Under SLURM, Lightning silently loads any hpc_ckpt_*.ckpt in its root folder. This one does not exist.
        "default_root_dir": Path(tempfile.gettempdir(), uuid.uuid4().hex),
    }
    if not any(isinstance(callback, CheckpointCallback) for callback in (*own, *callbacks)):
        defaults["enable_checkpointing"] = False
    if arguments["precision"] is None and not any(isinstance(plugin, Precision) for plugin in plugins):
        device = torch.device("cpu") if accelerator == "cpu" else hardware.default_device()
        defaults["precision"] = hardware.default_precision(device, may_fork=True)
    if not any(isinstance(plugin, CheckpointIO) for plugin in plugins):
        plugins.append(AtomicCheckpointIO(resumes))
    has_bar = any(isinstance(callback, ProgressBar) for callback in own)
    if not (has_bar or arguments["barebones"] or arguments["enable_progress_bar"] is False):
        own.append(Progress())
    arguments = arguments | {name: value for name, value in defaults.items() if arguments[name] is None}
    arguments |= {"accelerator": accelerator, "plugins": plugins, "callbacks": [*own, DefaultSignals(), *callbacks]}
    if not isinstance(arguments["val_check_interval"], int | str | dict | timedelta):
        arguments["check_val_every_n_epoch"] = arguments["check_val_every_n_epoch"] or 1  # which is Lightning's default
    launchers.spell_out_tasks_per_node()
    try:
        trainer = Trainer(**arguments)
    except (MisconfigurationException, TypeError, ValueError, RuntimeError) as error:
        raise UserError(f"The trainer's settings cannot be used here: {error}") from error
    known = get_args(hardware.Precision)
    require(trainer.precision in known, f"trainer.precision must be one of {', '.join(known)}.")
    _require_all_ranks(trainer)
    return trainer


def _require_all_ranks(trainer: Trainer) -> None:
    """Lightning ignores the launcher when it is told of one device, and each copy of the command would train alone."""
    wanted, started = trainer.num_devices * trainer.num_nodes, launchers.started_ranks()
    cluster = getattr(trainer.strategy, "cluster_environment", None)
    if cluster:
        started = wanted if isinstance(cluster, LightningEnvironment) else cluster.world_size()
    advice = "Start one rank a device: srun --ntasks-per-node, or torchrun --nproc-per-node."
    require(
        started in (0, wanted),
        f"--trainer.devices × --trainer.num_nodes is {wanted}, but {started} were started. {advice}",
    )
    try:
        if cluster:
            cluster.validate_settings(trainer.num_devices, trainer.num_nodes)
    except ValueError as error:
        raise UserError(f"The ranks are not spread as --trainer.devices and num_nodes say. {advice}") from error


def is_first_rank(trainer: Trainer) -> bool:
    """Unlike `trainer.is_global_zero`, this is right before the ranks have met."""
    cluster = getattr(trainer.strategy, "cluster_environment", None)
    if isinstance(cluster, LightningEnvironment):
        return cluster.node_rank() == 0 and cluster.local_rank() == 0
    return cluster is None or cluster.global_rank() == 0


def keep_threads(trainer: Trainer) -> None:
    """Lightning would share the threads out among CPU ranks, and a kernel's rounding depends on their number."""
    if trainer.num_devices > 1 and trainer.strategy.root_device.type == "cpu":
        os.environ.setdefault("OMP_NUM_THREADS", str(torch.get_num_threads()))
        os.environ.setdefault("OMP_WAIT_POLICY", "PASSIVE")


@contextmanager
def quietly() -> Iterator[None]:
    """Without Lightning's hints about choices that are deliberate here, and with its refusals as one line."""
    with warnings.catch_warnings(), ExitStack() as stack:
        for logger in map(logging.getLogger, ("lightning.pytorch", "lightning.fabric")):
            stack.callback(logger.setLevel, logger.level)
            logger.setLevel(logging.WARNING)
        warnings.filterwarnings("ignore", category=PossibleUserWarning)
        warnings.filterwarnings("ignore", category=FutureWarning, module="lightning")
        warnings.filterwarnings("ignore", "Checkpoint directory .* is not empty|There is a wandb run already")
        try:
            yield
        except MisconfigurationException as error:
            raise UserError(str(error)) from error
