"""Lightning's progress bar, on standard error, and with the count of the run's updates."""

import io
import sys
from collections.abc import Callable
from contextlib import redirect_stdout, suppress
from typing import Any

from lightning.pytorch import LightningModule, Trainer
from lightning.pytorch.callbacks import TQDMProgressBar


class Progress(TQDMProgressBar):
    def __init__(self) -> None:
        super().__init__(refresh_rate=1 if sys.stderr.isatty() else 100)  # a log file keeps every refresh

    def init_train_tqdm(self) -> Any:
        return _on_standard_error(super().init_train_tqdm, in_logs=True)

    def init_validation_tqdm(self) -> Any:
        return _on_standard_error(super().init_validation_tqdm)

    def init_test_tqdm(self) -> Any:
        return _on_standard_error(super().init_test_tqdm)

    def on_train_start(self, trainer: Trainer, *_: Any) -> None:
        super().on_train_start()
        self.on_train_epoch_start(trainer)  # a run that resumes within an epoch would have no total

    def on_exception(self, *_: Any) -> None:
        with suppress(TypeError):  # Lightning's way to say that there is no bar yet
            self.train_progress_bar.close()

    def get_metrics(self, trainer: Trainer, pl_module: LightningModule) -> dict[str, Any]:
        shown = {name: value for name, value in super().get_metrics(trainer, pl_module).items() if name != "v_num"}
        return {"update": f"{trainer.global_step}/{trainer.estimated_stepping_batches}"} | shown


def _on_standard_error(make_bar: Callable[[], Any], *, in_logs: bool = False) -> Any:
    with redirect_stdout(sys.stderr if in_logs or sys.stderr.isatty() else io.StringIO()):
        return make_bar()
