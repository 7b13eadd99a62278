"""What validation scores during a run, and the pictures that it leaves."""

from dataclasses import dataclass
from pathlib import Path
from typing import Any

import torch
from lightning.pytorch import Callback, LightningModule, Trainer
from lightning.pytorch.loggers import TensorBoardLogger, WandbLogger
from torch import Tensor
from torch.nn import functional as F

from sirr_bench.batch import Batch, Prediction
from sirr_bench.errors import require
from sirr_bench.evaluation.options import MetricChoices, ScoringOptions
from sirr_bench.images import to_pixels, write_pixels
from sirr_bench.methods.base import Method
from sirr_bench.metrics.catalog import DEFAULT_METRICS

#: Updates between two validations of a run whose length is not in epochs.
USUAL_INTERVAL = 1000
LONGEST_SIDE = 512  # of an image in the panel


@dataclass
class Validation:
    """Scoring of data.val, or of the held-out split.

    Args:
        every: Updates between two validations; there is one more at the end. By default each epoch if
            trainer.max_epochs is given, else 1000. The Trainer's own settings for this go before it.
        metrics: What is scored, under the native protocol. By default the method's own choice, else all five.
        select_by: The metric that chooses best.ckpt. By default PSNR if it is scored, else a table's first column.
        pictures: How many samples are drawn in the picture panel.
        weights_folder: Where the metrics' weights are, if not the cache.
    """

    every: int | None = None
    metrics: MetricChoices | None = None
    select_by: str | None = None
    pictures: int = 4
    weights_folder: str | None = None

    def __post_init__(self) -> None:
        require(self.every is None or self.every > 0, f"validation.every must be positive, not {self.every}.")

    def give_metrics(self, method: Method) -> None:
        if self.metrics is not None or method.chosen_metrics is None:
            chosen = DEFAULT_METRICS if self.metrics is None else self.metrics
            method.chosen_metrics = ScoringOptions(
                metrics=chosen, weights_folder=Path(self.weights_folder) if self.weights_folder else None
            )
        names = method.scoring.names
        require(
            self.select_by in (None, *names), f"validation.select_by is {self.select_by}, which is not in its metrics."
        )
        method.select_by = self.select_by or method.select_by

    def cadence(self, trainer: dict[str, Any]) -> dict[str, Any]:
        """The Trainer's arguments that say when to validate, given those of the user."""
        is_said = trainer["val_check_interval"] or trainer["check_val_every_n_epoch"] or trainer["overfit_batches"]
        if is_said or (self.every is None and (trainer["max_epochs"] or 0) > 0):
            return {}
        return {"val_check_interval": (self.every or USUAL_INTERVAL) * trainer["accumulate_grad_batches"]}


class Panel(Callback):
    """Draws a row a sample at each validation: mixture, output, truth, estimated reflection."""

    def __init__(self, folder: Path, count: int) -> None:
        self.folder, self.count = folder, count
        self._rows: list[Tensor] = []

    def on_validation_batch_end(
        self, trainer: Trainer, pl_module: LightningModule, outputs: Any, batch: Any, *_: Any, **__: Any
    ) -> None:
        if len(self._rows) < self.count and isinstance(outputs, Prediction) and isinstance(batch, Batch):
            mixture, truth = (
                F.interpolate(x, outputs.transmission.shape[-2:]) for x in (batch.mixture, batch.transmission)
            )
            row = torch.cat([mixture, outputs.transmission, truth, outputs.reflection_of(mixture)], -1)[:1]
            scale = min(1, LONGEST_SIDE / max(mixture.shape[-2:]))
            size = [max(1, round(scale * side)) for side in row.shape[-2:]]
            self._rows.append(F.interpolate(row, size, mode="bilinear", antialias=True).cpu())

    def on_validation_epoch_end(self, trainer: Trainer, pl_module: LightningModule) -> None:
        rows, self._rows = self._rows, []
        if not rows or not trainer.is_global_zero or trainer.sanity_checking:
            return
        width = max(row.shape[-1] for row in rows)
        panel = to_pixels(torch.cat([F.pad(row, (0, width - row.shape[-1])) for row in rows], -2))
        path, step = self.folder / f"{trainer.global_step:07d}.png", trainer.global_step - 1
        write_pixels(path, panel)
        for logger in trainer.loggers:
            if isinstance(logger, WandbLogger):
                logger.log_image(
                    "val/panel", [str(path)], step, caption=["mixture, output, truth, estimated reflection"]
                )
            elif isinstance(logger, TensorBoardLogger):
                logger.experiment.add_image("val/panel", panel, step, dataformats="HWC")
