"""An exponential moving average of the trained parameters, which validation and testing use."""

from typing import Any

import torch
from lightning.pytorch import Callback, LightningModule, Trainer
from torch import Tensor

from sirr_bench.errors import require


class Ema(Callback):
    """The moving average of the weights.

    Args:
        decay: The share of the average that each averaging keeps. Null trains without an average.
        every: Updates between two averagings.
        start: Up to this update the average is a plain copy. The decay then rises as in RDDM.
    """

    def __init__(self, decay: float | None = None, every: int = 1, start: int = 100) -> None:
        require(decay is None or 0 <= decay < 1, f"ema.decay must be at least 0 and below 1, not {decay}.")
        require(every > 0, f"ema.every must be positive, not {every}.")
        self.decay, self.every, self.start = decay, every, start
        self.average: dict[str, Tensor] = {}
        self._step = 0

    def decay_at(self, update: int) -> float:
        assert self.decay is not None
        return min(self.decay, 1 - (update - self.start + 1) ** (-2 / 3)) if update > self.start else 0.0

    def on_train_start(self, trainer: Trainer, pl_module: LightningModule) -> None:
        self._step = trainer.global_step
        if self.decay is not None:
            self.average = {
                name: torch.empty_like(parameter).copy_(self.average.get(name, parameter.detach()))
                for name, parameter in pl_module.named_parameters()
                if parameter.requires_grad
            }

    @torch.no_grad()
    def on_train_batch_end(self, trainer: Trainer, pl_module: LightningModule, *_: Any) -> None:
        updated, self._step = trainer.global_step > self._step, trainer.global_step
        if self.average and updated and (self._step % self.every == 0 or self._step <= self.start):
            torch._foreach_lerp_(list(self.average.values()), self._live(pl_module), 1 - self.decay_at(self._step))

    def on_validation_start(self, trainer: Trainer, pl_module: LightningModule) -> None:
        self._swap(pl_module)

    def on_validation_end(self, trainer: Trainer, pl_module: LightningModule) -> None:
        self._swap(pl_module)

    def on_save_checkpoint(self, trainer: Trainer, pl_module: LightningModule, checkpoint: dict[str, Any]) -> None:
        if self.average:
            checkpoint["ema"] = self.average

    def on_load_checkpoint(self, trainer: Trainer, pl_module: LightningModule, checkpoint: dict[str, Any]) -> None:
        if self.decay is not None:
            self.average = checkpoint.get("ema", {})

    def _live(self, module: LightningModule) -> list[Tensor]:
        parameters = dict(module.named_parameters())
        return [parameters[name] for name in self.average]

    @torch.no_grad()
    def _swap(self, module: LightningModule) -> None:
        for average, live in zip(self.average.values(), self._live(module), strict=True):
            held = live.clone()
            live.copy_(average)
            average.copy_(held)
