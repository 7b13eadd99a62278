"""An exponential moving average of the trained parameters, which validation, testing and checkpoints use.

Checkpoints have the layout of Lightning's `WeightAveraging`. That callback works here too, but it copies and averages
the whole module, which for L-DiffER is a billion frozen parameters.
"""

from typing import Any

import torch
from lightning.pytorch import Callback, LightningModule, Trainer
from torch import Tensor
from torch.optim.swa_utils import get_ema_multi_avg_fn

from sirr_bench.checkpoints.migration import RAW_WEIGHTS
from sirr_bench.errors import require


class Ema(Callback):
    """The moving average of the weights. When training ends, the model is left with it.

    Args:
        decay: The share of the average that each averaging keeps. Null trains without an average.
        every: Updates between two averagings.
        start: Up to this update the average is a plain copy. The decay then rises as in RDDM.
    """

    def __init__(self, decay: float | None = 0.999, every: int = 1, start: int = 100) -> None:
        require(decay is None or 0 <= decay < 1, f"ema.decay must be at least 0 and below 1, not {decay}.")
        require(every > 0, f"ema.every must be positive, not {every}.")
        self.decay, self.every, self.start = decay, every, start
        self._held: dict[str, Tensor] = {}  # the average; or the raw weights, while the model has the average
        self._is_swapped = False
        self._step = 0

    def decay_at(self, update: int) -> float:
        assert self.decay is not None
        return min(self.decay, 1 - (update - self.start + 1) ** (-2 / 3)) if update > self.start else 0.0

    def setup(self, trainer: Trainer, pl_module: LightningModule, stage: str) -> None:
        if stage == "fit" and trainer.global_step == 0:
            self._held, self._is_swapped = {}, False

    def on_train_start(self, trainer: Trainer, pl_module: LightningModule) -> None:
        self._step = trainer.global_step
        if self._is_swapped:
            self._swap(pl_module)
        self.on_train_epoch_start(trainer, pl_module)

    def on_train_epoch_start(self, trainer: Trainer, pl_module: LightningModule) -> None:
        """A fine-tuning callback may just have thawed some parameters."""
        if self.decay is not None:
            self._held = {
                name: torch.empty_like(parameter).copy_(self._held.get(name, parameter.detach()))
                for name, parameter in pl_module.named_parameters()
                if parameter.requires_grad or name in self._held
            }

    @torch.no_grad()
    def on_train_batch_end(self, trainer: Trainer, pl_module: LightningModule, *_: Any) -> None:
        updated, self._step = trainer.global_step > self._step, trainer.global_step
        if self._held and updated and (self._step % self.every == 0 or self._step <= self.start):
            get_ema_multi_avg_fn(self.decay_at(self._step))([*self._held.values()], self._live(pl_module), None)

    def on_validation_start(self, trainer: Trainer, pl_module: LightningModule) -> None:
        if trainer.state.fn == "fit" and not trainer.sanity_checking:
            self._swap(pl_module)

    on_validation_end = on_train_end = on_validation_start

    def on_fit_end(self, trainer: Trainer, pl_module: LightningModule) -> None:
        if not self._is_swapped:  # the checkpoint had had all its epochs
            self._swap(pl_module)

    def on_save_checkpoint(self, trainer: Trainer, pl_module: LightningModule, checkpoint: dict[str, Any]) -> None:
        if self._held:
            live = checkpoint["state_dict"]
            parameters = dict(pl_module.named_parameters(remove_duplicate=False))
            by_tensor = {parameters[name]: held for name, held in self._held.items()}  # tied weights have several names
            other = live | {name: by_tensor[each] for name, each in parameters.items() if each in by_tensor}
            checkpoint["state_dict"], checkpoint[RAW_WEIGHTS] = (live, other) if self._is_swapped else (other, live)

    def on_load_checkpoint(self, trainer: Trainer, pl_module: LightningModule, checkpoint: dict[str, Any]) -> None:
        self._held, self._is_swapped = {}, False
        if trainer.state.fn == "fit" and RAW_WEIGHTS in checkpoint:
            pl_module.load_state_dict(checkpoint[RAW_WEIGHTS])
            trained = [name for name, parameter in pl_module.named_parameters() if parameter.requires_grad]
            self._held = {name: checkpoint["state_dict"][name].clone() for name in trained if self.decay is not None}

    def _live(self, module: LightningModule) -> list[Tensor]:
        parameters = dict(module.named_parameters())
        return [parameters[name] for name in self._held]

    @torch.no_grad()
    def _swap(self, module: LightningModule) -> None:
        self._is_swapped = not self._is_swapped
        for held, live in zip(self._held.values(), self._live(module), strict=True):
            spare = live.clone()
            live.copy_(held)
            held.copy_(spare)
