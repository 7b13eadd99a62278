"""Callbacks that keep a run of `fit` to its config, and stop it before it could save what is not finite."""

import math
from copy import deepcopy
from functools import partial
from pathlib import Path
from typing import Any

import torch
from lightning.pytorch import Callback, LightningModule, Trainer
from torch import Tensor

from sirr_bench.config.files import Config, write_config
from sirr_bench.errors import UserError, require
from sirr_bench.methods.base import Method
from sirr_bench.training import run_folder
from sirr_bench.training.schedule import Schedule

#: Reading a loss waits for a GPU's queued work, so there they are read this many at a time.
UNREAD_BATCHES = 50


class Finite(Callback):
    """It guards every checkpoint, those of the user's own callbacks too."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self._losses: list[Tensor] = []
        self._batches = 0

    def on_train_batch_end(self, trainer: Trainer, pl_module: LightningModule, outputs: Any, *_: Any) -> None:
        if (loss := (outputs or {}).get("loss")) is not None:
            self._losses.append(loss.detach())
        self._batches += 1
        # Lightning saves weights alone without calling `on_save_checkpoint`.
        saves_unasked = any(getattr(each, "save_weights_only", False) for each in trainer.checkpoint_callbacks)
        if pl_module.device.type == "cpu" or saves_unasked or self._batches % UNREAD_BATCHES == 0:
            self._require(trainer)

    def on_validation_start(self, trainer: Trainer, pl_module: LightningModule) -> None:
        self._require(trainer)

    on_train_end = on_validation_start

    def on_save_checkpoint(self, trainer: Trainer, pl_module: LightningModule, checkpoint: dict[str, Any]) -> None:
        """Running statistics and the optimiser's moments can overflow while the loss and the weights stay finite."""
        states = [state for optimizer in trainer.optimizers for state in optimizer.state.values()]
        moments = [value for state in states for value in state.values() if torch.is_tensor(value)]
        buffers = [buffer for buffer in pl_module.buffers() if buffer.is_floating_point()]
        is_sound = all(tensor.isfinite().all() for tensor in [*pl_module.parameters(), *moments])
        self._require(trainer, is_sound and all((buffer < math.inf).all() for buffer in buffers))  # a mask may hold −∞

    def _require(self, trainer: Trainer, is_sound: bool = True) -> None:
        losses, self._losses = self._losses, []
        is_finite = is_sound and (not losses or bool(torch.stack(losses).isfinite().all()))
        if on_any_rank(trainer, not is_finite):
            raise UserError(
                f"The loss or the weights stopped being finite by update {trainer.global_step}; the checkpoints are "
                f"untouched. Lower the learning rate, or set --trainer.precision 32-true. "
                f"{run_folder.how_to_resume(self.folder)}"
            )


class RunRecord(Callback):
    """Writes the config once it is certain to be the one that trains, and has the last update validated."""

    def __init__(self, folder: Path, config: Config) -> None:
        self.folder, self._unwritten = folder, [config]

    def on_train_batch_start(self, trainer: Trainer, pl_module: LightningModule, *_: Any) -> None:
        if self._unwritten and trainer.is_global_zero:
            write_config(run_folder.config_file(self.folder), self._unwritten.pop())

    def on_train_batch_end(self, trainer: Trainer, pl_module: LightningModule, *_: Any) -> None:
        in_last_epoch = trainer.current_epoch + 1 == trainer.max_epochs
        if trainer.global_step == trainer.max_steps or (in_last_epoch and trainer.is_last_batch):
            trainer.should_stop = True  # which makes Lightning validate once more


class ConfiguredOptimizer(Callback):
    """Resuming restores an optimiser's old settings with its state. This puts the configured ones back."""

    def on_fit_start(self, trainer: Trainer, pl_module: LightningModule) -> None:
        (optimizer,) = trainer.optimizers
        self._groups: list[Any] = [deepcopy({**group, "params": None}) for group in optimizer.param_groups]

    def on_train_start(self, trainer: Trainer, pl_module: LightningModule) -> None:
        (optimizer,) = trainer.optimizers
        for group, configured in zip(optimizer.param_groups, self._groups, strict=False):  # fine-tuning adds groups
            group.update(configured | {"params": group["params"]})
        for schedule in trainer.lr_scheduler_configs:
            for group, rate in zip(optimizer.param_groups, schedule.scheduler.get_lr(), strict=True):
                group["lr"] = rate


class FollowedConfig(Callback):
    """A method's own `configure_optimizers` may ignore the config, which would then be a false record."""

    def on_fit_start(self, trainer: Trainer, pl_module: LightningModule) -> None:
        assert isinstance(pl_module, Method)
        advice = f"{type(pl_module).__name__} has its own configure_optimizers, which ignores"
        if isinstance(wanted := pl_module.optimizer_factory, partial):
            rates = {wanted.keywords.get("lr"), pl_module.learning_rate}
            require(
                any(type(each) is wanted.func and each.defaults.get("lr") in rates for each in trainer.optimizers),
                f"{advice} `optimizer`. Set that to null, or call `self.optimizer_factory(parameters)` there.",
            )
        require(
            trainer.lr_scheduler_configs or pl_module.scheduler_factory in (None, Schedule()),
            f"{advice} `schedule` and `lr_scheduler`. Leave them out.",
        )


def on_any_rank(trainer: Trainer, decision: bool) -> bool:
    return trainer.strategy.reduce_boolean_decision(decision, all=False)
