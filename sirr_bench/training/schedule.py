"""The learning rate as a function of the share of the run that is done."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from lightning.pytorch import Trainer
from torch.optim import Optimizer
from torch.optim.lr_scheduler import LRScheduler

from sirr_bench.errors import require


@dataclass(frozen=True)
class Schedule:
    """How the learning rate changes over the run. Unlike torch's schedulers, it follows the run's length.

    Args:
        warmup_steps: Updates over which the rate rises linearly from zero.
        cosine: Let the rate fall to zero along a half cosine.
        milestones: From each share of the run (0 to 1), the rate is the configured one times this factor.
        linear_from: From this share of the run, the rate falls linearly to zero.
    """

    warmup_steps: int = 0
    cosine: bool = False
    milestones: dict[float | str, float] | None = None
    linear_from: float | None = None

    def __post_init__(self) -> None:
        require(
            all(0 <= float(share) <= 1 for share in self.milestones or {}),
            "The keys of schedule.milestones are shares of the run, from 0 to 1, not epochs or steps.",
        )
        require(0 <= (self.linear_from or 0) < 1, "schedule.linear_from is a share of the run: at least 0, below 1.")

    def factor(self, step: int, total: float) -> float:
        warmup = min(1, (step + 1) / max(1, self.warmup_steps))
        decay = (1 + math.cos(math.pi * step / total)) / 2 if self.cosine else 1
        if self.linear_from is not None:
            decay *= min(1, (1 - step / total) / (1 - self.linear_from))
        milestones = sorted((float(share), factor) for share, factor in (self.milestones or {}).items())
        reached = [factor for share, factor in milestones if step >= share * total]
        return warmup * decay * (reached[-1] if reached else 1)

    def scheduler(self, optimizer: Optimizer, trainer: Trainer) -> LRScheduler:
        """It reads the Trainer's count of updates, so a checkpoint holds nothing of it that could go stale."""
        total = trainer.estimated_stepping_batches
        require(
            0 < total < math.inf or self == Schedule(self.warmup_steps),
            "A schedule that decays needs the run's length: trainer.max_steps or max_epochs.",
        )
        return Scaled(optimizer, lambda: self.factor(trainer.global_step, total))


class Scaled(LRScheduler):
    """Unlike LambdaLR, it also covers the groups that a fine-tuning callback adds later."""

    def __init__(self, optimizer: Optimizer, factor: Callable[[], float]) -> None:
        self.factor = factor
        super().__init__(optimizer)

    def get_lr(self) -> list[Any]:
        return [group.setdefault("initial_lr", group["lr"]) * self.factor() for group in self.optimizer.param_groups]

    def state_dict(self) -> dict[str, Any]:
        return {}

    def load_state_dict(self, state_dict: dict[str, Any]) -> None:
        pass
