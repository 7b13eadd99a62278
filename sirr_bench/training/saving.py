"""When a run saves its state, and when it refuses to."""

import math
from pathlib import Path
from typing import Any

import torch
from lightning.pytorch import Callback, LightningModule, Trainer

from sirr_bench.checkpoints.format import Origin
from sirr_bench.config.files import write_config
from sirr_bench.errors import UserError
from sirr_bench.training import run_folder
from sirr_bench.training.signals import STOPPED, take_over_signals


class Saving(Callback):
    """Keeps the newest state in `last.ckpt`, and the best on the validation split in `best.ckpt`."""

    def __init__(self, folder: Path, origin: Origin, every: int, select_by: str, higher_is_better: bool) -> None:
        self.higher_is_better = higher_is_better
        self.folder, self.origin, self.every, self.select_by = folder, origin, every, select_by
        self.last_path, self.best_path = run_folder.last_checkpoint(folder), run_folder.best_checkpoint(folder)
        self.best = -math.inf
        self._step = self._saved_step = 0
        self._signalled = False

    def state_dict(self) -> dict[str, Any]:
        return {"best": self.best, "select_by": self.select_by}

    def load_state_dict(self, state_dict: dict[str, Any]) -> None:
        if state_dict["select_by"] == self.select_by and self.best_path.exists():
            self.best = state_dict["best"]

    def on_save_checkpoint(self, trainer: Trainer, pl_module: LightningModule, checkpoint: dict[str, Any]) -> None:
        checkpoint.update(self.origin.entry())

    def on_train_start(self, trainer: Trainer, pl_module: LightningModule) -> None:
        self._step = self._saved_step = trainer.global_step
        take_over_signals(trainer, lambda *_: setattr(self, "_signalled", True))
        if trainer.is_global_zero:  # only now is it certain that this config is the one that trains
            write_config(run_folder.config_file(self.folder), self.origin.config)

    def on_train_batch_end(self, trainer: Trainer, pl_module: LightningModule, outputs: Any, *_: Any) -> None:
        if _on_any_rank(trainer, not outputs["loss"].isfinite()):
            raise self._diverged(trainer)
        if trainer.global_step == self._step:  # gradients are still accumulating
            return
        self._step = trainer.global_step
        if self._step == trainer.max_steps:
            trainer.should_stop = True  # which makes Lightning validate once more
        validation_follows = trainer.enable_validation and (
            trainer.should_stop or self._step * trainer.accumulate_grad_batches % trainer.val_check_batch == 0  # type: ignore[operator]
        )
        stopping = _on_any_rank(trainer, self._signalled)
        if stopping or (self._step % self.every == 0 and not validation_follows):
            self._save(trainer, self.last_path)
        if stopping and not validation_follows:  # a resumed run would skip that validation, and might miss its best
            raise self._stopped(trainer)

    def on_validation_end(self, trainer: Trainer, pl_module: LightningModule) -> None:
        if trainer.sanity_checking:
            return
        score = trainer.callback_metrics.get(f"val/{self.select_by}")
        if score is not None:
            merit = float(score) if self.higher_is_better else -float(score)
            if trainer.strategy.broadcast(merit > self.best):
                self.best = merit
                self._save(trainer, self.best_path)
        self._save(trainer, self.last_path)
        self._stop_if_signalled(trainer)

    def on_train_end(self, trainer: Trainer, pl_module: LightningModule) -> None:
        if self._saved_step != trainer.global_step:
            self._save(trainer, self.last_path)
        self._stop_if_signalled(trainer)

    def _save(self, trainer: Trainer, path: Path) -> None:
        if _on_any_rank(trainer, not _is_sound(trainer)):
            raise self._diverged(trainer)
        for logger in trainer.loggers:  # first, so that a kill leaves no gap in the logs
            logger.save()
        trainer.save_checkpoint(path, weights_only=False)
        self._saved_step = trainer.global_step

    def _stop_if_signalled(self, trainer: Trainer) -> None:
        if _on_any_rank(trainer, self._signalled):
            raise self._stopped(trainer)

    def _stopped(self, trainer: Trainer) -> SystemExit:
        trainer.print(f"\nStopped by a signal at update {trainer.global_step}. {self._how_to_resume()}")
        return SystemExit(STOPPED)

    def _diverged(self, trainer: Trainer) -> UserError:
        return UserError(
            f"The loss or the weights stopped being finite at update {trainer.global_step}; the checkpoints are "
            f"untouched. Lower the learning rate, or set --trainer.precision 32-true. {self._how_to_resume()}"
        )

    def _how_to_resume(self) -> str:
        return f"Go on with --ckpt_path {self.last_path}" if self.last_path.exists() else ""


def _is_sound(trainer: Trainer) -> bool:
    """Running statistics and the optimiser's moments can overflow while the loss and the weights stay finite."""
    module, (optimizer,) = trainer.lightning_module, trainer.optimizers
    moments = [value for state in optimizer.state.values() for value in state.values() if torch.is_tensor(value)]
    return all(tensor.isfinite().all() for tensor in [*module.parameters(), *moments]) and all(
        (buffer < math.inf).all()  # a mask may hold −∞
        for buffer in module.buffers()
        if buffer.is_floating_point()
    )


def _on_any_rank(trainer: Trainer, decision: bool) -> bool:
    return trainer.strategy.reduce_boolean_decision(decision, all=False)
