"""Progress bars that count updates and images. Lightning's own counts batches in epochs, and a run here has none."""

from typing import Any

from lightning.pytorch import LightningModule, Trainer
from lightning.pytorch.callbacks import ProgressBar
from tqdm import tqdm


class Progress(ProgressBar):
    def __init__(self) -> None:
        super().__init__()
        self._shown = True

    def disable(self) -> None:
        self._shown = False

    def enable(self) -> None:
        self._shown = True

    def _bar(self, label: str, total: float, **options: Any) -> tqdm:
        return tqdm(desc=label, total=total, disable=not self._shown, mininterval=1, dynamic_ncols=True, **options)

    def on_train_start(self, trainer: Trainer, pl_module: LightningModule) -> None:
        self._updates = self._bar("Training", trainer.max_steps, initial=trainer.global_step, unit="update")

    def on_train_batch_end(self, trainer: Trainer, pl_module: LightningModule, *_: Any) -> None:
        if trainer.global_step % trainer.log_every_n_steps == 0:  # type: ignore[attr-defined]
            logged = trainer.callback_metrics
            shown: dict[str, str] = {
                name: f"{logged[name]:.4g}" for name in ("train/loss", "val/psnr") if name in logged
            }
            self._updates.set_postfix(shown, refresh=False)
        self._updates.update(trainer.global_step - self._updates.n)

    def on_train_end(self, trainer: Trainer, pl_module: LightningModule) -> None:
        self._updates.close()

    def on_validation_start(self, trainer: Trainer, pl_module: LightningModule) -> None:
        self._images = self._bar("Validating", self.total_val_batches, unit="image", leave=False, delay=2)

    def on_test_start(self, trainer: Trainer, pl_module: LightningModule) -> None:
        self._images = self._bar("Testing", sum(trainer.num_test_batches), unit="image", leave=False, delay=2)

    def on_validation_batch_end(self, *_: Any, **__: Any) -> None:
        self._images.update()

    def on_validation_end(self, trainer: Trainer, pl_module: LightningModule) -> None:
        self._images.close()

    on_test_batch_end = on_validation_batch_end
    on_test_end = on_validation_end
