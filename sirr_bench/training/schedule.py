"""The learning rate as a function of the update count, so that a checkpoint holds nothing that could go stale."""

import math
from typing import Any

from lightning.pytorch import Callback, LightningModule, Trainer

from sirr_bench.errors import require
from sirr_bench.methods.base import Method


class Schedule(Callback):
    """How the learning rate changes over the run.

    Args:
        warmup_steps: Updates over which the rate rises linearly from zero.
        cosine: Let the rate fall to zero along a half cosine.
        milestones: From each share of the run (0 to 1), the rate is the configured one times this factor.
    """

    def __init__(
        self, warmup_steps: int = 0, cosine: bool = False, milestones: dict[float | str, float] | None = None
    ) -> None:
        self.warmup_steps, self.cosine = warmup_steps, cosine
        self.milestones = sorted((float(share), factor) for share, factor in (milestones or {}).items())
        require(
            all(0 <= share <= 1 for share, _ in self.milestones),
            "The keys of schedule.milestones are shares of the run, from 0 to 1, not epochs or steps.",
        )

    def factor(self, step: int, total: int) -> float:
        warmup = min(1, (step + 1) / max(1, self.warmup_steps))
        decay = (1 + math.cos(math.pi * step / total)) / 2 if self.cosine else 1
        reached = [factor for share, factor in self.milestones if step >= share * total]
        return warmup * decay * (reached[-1] if reached else 1)

    def on_train_start(self, trainer: Trainer, pl_module: LightningModule) -> None:
        """Resuming restores the optimiser's old settings with its state. Put the configured ones back."""
        (optimizer,) = trainer.optimizers
        assert isinstance(pl_module, Method)
        for group, own in zip(optimizer.param_groups, pl_module.parameter_groups(), strict=True):
            group.update(optimizer.defaults | own | {"params": group["params"]})

    def on_train_batch_start(self, trainer: Trainer, pl_module: LightningModule, *_: Any) -> None:
        (optimizer,) = trainer.optimizers
        rate = optimizer.defaults["lr"] * self.factor(trainer.global_step, trainer.max_steps)
        for group in optimizer.param_groups:
            group["lr"] = rate * group.get("lr_scale", 1)
        pl_module.log("train/learning_rate", rate, batch_size=1)
