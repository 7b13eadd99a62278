"""A run's two checkpoints: the newest state, and the best on the validation data."""

import math
from pathlib import Path
from typing import Any

import torch
from lightning.pytorch import LightningModule, Trainer
from lightning.pytorch.callbacks import Checkpoint as CheckpointCallback
from lightning.pytorch.callbacks import ModelCheckpoint

from sirr_bench.checkpoints.format import Origin
from sirr_bench.config.files import merge
from sirr_bench.methods.base import Method
from sirr_bench.training import run_folder
from sirr_bench.training.guards import on_any_rank
from sirr_bench.training.signals import STOPPED, take_over_signals

#: The settings of `data` that leave the validation data as they are.
_TRAINING_ONLY = {"root", "batch_size", "epoch_size", "test", "workers"}


class BestCheckpoint(ModelCheckpoint):
    """`best.ckpt`. Its score survives a move of the run's folder, and does not survive a change of validation data."""

    def __init__(self, folder: Path, metric: str, *, higher_is_better: bool) -> None:
        path, mode = run_folder.best_checkpoint(folder), "max" if higher_is_better else "min"
        super().__init__(
            path.parent,
            path.stem,
            f"val/{metric}",
            mode=mode,
            save_on_train_epoch_end=False,
            enable_version_counter=False,
        )
        self._input_key = f"val_input/{metric}"
        self._stored: dict[str, Any] = {}
        self._data_differ = False

    @property
    def state_key(self) -> str:
        return "BestCheckpoint"

    def state_dict(self) -> dict[str, Any]:
        if self.best_model_score is None:
            return self._stored
        return self._stored | {"monitor": self.monitor, "score": float(self.best_model_score)}

    def on_load_checkpoint(self, trainer: Trainer, pl_module: LightningModule, checkpoint: dict[str, Any]) -> None:
        assert isinstance(pl_module, Method) and pl_module.run_config
        earlier, now = Origin.of(checkpoint).config.get("data", {}), pl_module.run_config["data"]
        then = merge(now, {"val": None}, {key: value for key, value in earlier.items() if key not in _TRAINING_ONLY})
        self._data_differ = then != merge(now)

    def load_state_dict(self, state_dict: dict[str, Any]) -> None:
        self._stored = state_dict

    def on_validation_end(self, trainer: Trainer, pl_module: LightningModule) -> None:
        if trainer.sanity_checking or self.monitor not in trainer.callback_metrics:  # as NIQE is, on small crops
            return
        if self.best_model_score is None:
            self._take_over(trainer)
        super().on_validation_end(trainer, pl_module)

    def _take_over(self, trainer: Trainer) -> None:
        """Go on from the stored score if it was made on these data, which the score of the unprocessed input tells."""
        stored, path = self._stored, Path(self.format_checkpoint_name({}))
        self._stored = {"input": float(trainer.callback_metrics.get(self._input_key, 0))}
        same_data = (
            math.isclose(stored["input"], self._stored["input"], rel_tol=1e-5)
            if "input" in stored
            else not self._data_differ
        )
        if not (stored and self.file_exists(str(path), trainer)):
            return
        if same_data and stored["monitor"] == self.monitor:
            self.best_model_path = self.kth_best_model_path = str(path)
            self.best_model_score = self.kth_value = torch.tensor(stored["score"])
            self.best_k_models = {str(path): self.best_model_score}
        elif trainer.is_global_zero:
            path.replace(path.with_stem(f"best-before-{trainer.global_step}"))


class LastCheckpoint(CheckpointCallback):
    """`last.ckpt`, saved at the moments from which a run goes on exactly, and when a signal asks the run to stop.

    ModelCheckpoint saves by updates or after validations, but not both, and not on a signal.
    """

    def __init__(self, folder: Path, every: int) -> None:
        self.folder, self.every = folder, every
        self._step = self._saved_step = 0
        self.is_stopping = self._is_due = False

    def setup(self, trainer: Trainer, pl_module: LightningModule, stage: str) -> None:
        self.folder = trainer.strategy.broadcast(self.folder)  # each rank has made up a name of its own

    def on_train_start(self, trainer: Trainer, pl_module: LightningModule) -> None:
        self._step = self._saved_step = trainer.global_step
        take_over_signals(trainer, lambda *_: setattr(self, "is_stopping", True))

    def on_train_batch_end(
        self, trainer: Trainer, pl_module: LightningModule, outputs: Any, batch: Any, batch_idx: int
    ) -> None:
        if trainer.global_step == self._step:  # gradients are still accumulating
            return
        self._is_due = trainer.global_step // self.every > self._step // self.every
        self._step = trainer.global_step
        if _validation_follows(trainer, batch_idx):
            if on_any_rank(trainer, self.is_stopping):  # the job may be killed before that validation ends
                self._save(trainer)
        # Lightning miscounts the epochs after a checkpoint from an epoch's last batch, or with max_steps from its end.
        elif not trainer.is_last_batch or trainer.max_steps > 0:
            self._save_if_due(trainer)

    def on_validation_end(self, trainer: Trainer, pl_module: LightningModule) -> None:
        if not trainer.sanity_checking:
            self._is_due = True
            self._save_if_due(trainer)

    def on_train_epoch_end(self, trainer: Trainer, pl_module: LightningModule) -> None:
        self._save_if_due(trainer)

    def on_train_end(self, trainer: Trainer, pl_module: LightningModule) -> None:
        self._is_due = self._saved_step != trainer.global_step
        self._save_if_due(trainer)

    def _save_if_due(self, trainer: Trainer) -> None:
        is_due, self._is_due, stopping = self._is_due, False, on_any_rank(trainer, self.is_stopping)
        if is_due or (stopping and self._saved_step != trainer.global_step):
            self._save(trainer)
        if stopping:
            trainer.print(
                f"\nStopped by a signal at update {trainer.global_step}. {run_folder.how_to_resume(self.folder)}"
            )
            raise SystemExit(STOPPED)

    def _save(self, trainer: Trainer) -> None:
        for logger in trainer.loggers:  # first, so that a kill leaves no gap in the logs
            logger.save()
        trainer.save_checkpoint(run_folder.last_checkpoint(self.folder), weights_only=False)
        self._saved_step = trainer.global_step


def _validation_follows(trainer: Trainer, batch_idx: int) -> bool:
    """A run that resumed from before that validation would skip it, and might miss its best."""
    epochs, batches = trainer.check_val_every_n_epoch, trainer.val_check_batch
    if not trainer.enable_validation or (epochs and (trainer.current_epoch + 1) % epochs):
        return False
    index = batch_idx if epochs else trainer.fit_loop.total_batch_idx
    return trainer.should_stop or bool(batches and (index + 1) % batches == 0)
