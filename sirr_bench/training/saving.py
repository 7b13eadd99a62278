"""When a run saves its state, and when it refuses to."""

import math
import signal
from pathlib import Path
from typing import Any

from lightning.pytorch import Callback, LightningModule, Trainer

from sirr_bench.configs import write_config
from sirr_bench.errors import UserError
from sirr_bench.metrics.catalog import METRICS
from sirr_bench.training.checkpoints import Origin


class Saving(Callback):
    """Keeps the newest state in `last.ckpt`, and the best on the validation split in `best.ckpt`."""

    def __init__(self, folder: Path, origin: Origin, every: int, select_by: str) -> None:
        self.folder, self.origin, self.every, self.select_by = folder, origin, every, select_by
        self.best = -math.inf
        self._step = self._saved_step = 0
        self._terminated = False

    def state_dict(self) -> dict[str, Any]:
        return {"best": self.best, "select_by": self.select_by}

    def load_state_dict(self, state_dict: dict[str, Any]) -> None:
        if state_dict["select_by"] == self.select_by and (self.folder / "best.ckpt").exists():
            self.best = state_dict["best"]

    def on_save_checkpoint(self, trainer: Trainer, pl_module: LightningModule, checkpoint: dict[str, Any]) -> None:
        checkpoint.update(self.origin.entry())

    def on_train_start(self, trainer: Trainer, pl_module: LightningModule) -> None:
        self._step = self._saved_step = trainer.global_step
        if trainer.is_global_zero:  # only now is it certain that this config is the one that trains
            write_config(self.folder.parent / "config.yaml", self.origin.config)
        # Lightning's handler talks to the other ranks from inside the signal, and exits without saving.
        for name in {"SIGTERM", "SIGUSR1"} & set(dir(signal)):  # SLURM can send the second ahead of a time limit
            signal.signal(getattr(signal, name), lambda *_: setattr(self, "_terminated", True))

    def on_train_batch_end(self, trainer: Trainer, pl_module: LightningModule, outputs: Any, *_: Any) -> None:
        if _on_any_rank(trainer, not outputs["loss"].isfinite()):
            raise self._diverged(trainer)
        if trainer.global_step == self._step:  # gradients are still accumulating
            return
        self._step = trainer.global_step
        if self._step == trainer.max_steps:
            trainer.should_stop = True  # which makes Lightning validate once more
        if _on_any_rank(trainer, self._terminated):
            self._save(trainer, "last")
            trainer.print(f"\nStopped by a signal at update {self._step}. {self._how_to_resume()}")
            raise SystemExit(128 + signal.SIGTERM)
        validation_follows = trainer.enable_validation and (
            trainer.should_stop or self._step * trainer.accumulate_grad_batches % trainer.val_check_batch == 0  # type: ignore[operator]
        )
        if self._step % self.every == 0 and not validation_follows:
            self._save(trainer, "last")

    def on_validation_end(self, trainer: Trainer, pl_module: LightningModule) -> None:
        score = trainer.callback_metrics.get(f"val/{self.select_by}")
        if score is not None and not trainer.sanity_checking:
            merit = float(score) if METRICS[self.select_by].higher_is_better else -float(score)
            if trainer.strategy.broadcast(merit > self.best):
                self.best = merit
                self._save(trainer, "best")
        if not trainer.sanity_checking:
            self._save(trainer, "last")

    def on_train_end(self, trainer: Trainer, pl_module: LightningModule) -> None:
        if self._saved_step != trainer.global_step:
            self._save(trainer, "last")

    def _save(self, trainer: Trainer, name: str) -> None:
        if not all(parameter.isfinite().all() for parameter in trainer.lightning_module.parameters()):
            raise self._diverged(trainer)
        trainer.save_checkpoint(self.folder / f"{name}.ckpt", weights_only=False)
        self._saved_step = trainer.global_step
        for logger in trainer.loggers:
            logger.save()

    def _diverged(self, trainer: Trainer) -> UserError:
        return UserError(
            f"The loss or the weights stopped being finite at update {trainer.global_step}; the checkpoints are "
            f"untouched. Lower the learning rate, or set --trainer.precision 32-true. {self._how_to_resume()}"
        )

    def _how_to_resume(self) -> str:
        last = self.folder / "last.ckpt"
        return f"Go on with --ckpt_path {last}" if last.exists() else ""


def _on_any_rank(trainer: Trainer, decision: bool) -> bool:
    return trainer.strategy.reduce_boolean_decision(decision, all=False)
