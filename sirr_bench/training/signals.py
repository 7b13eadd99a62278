"""The signals that ask a job to stop.

Lightning's handlers talk to the other ranks from inside the signal, save nothing, and exit with the status of success.
It installs them just before a loop starts, and puts the earlier ones back when the loop ends.
"""

import signal
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from lightning.pytorch import Callback, LightningModule, Trainer

STOPPED = 128 + signal.SIGTERM  # the exit status
#: What SLURM jobs commonly ask for ahead of a time limit. Windows lacks it.
WARNING_SIGNALS = [signal.SIGUSR1] if hasattr(signal, "SIGUSR1") else []
STOP_SIGNALS = [signal.SIGTERM, *WARNING_SIGNALS]


def take_over_signals(trainer: Trainer, handler: Any) -> None:
    """Replace Lightning's handlers, and pass on a signal that they have already caught."""
    for number in _settable(STOP_SIGNALS):
        signal.signal(number, handler)
    if trainer.received_sigterm:
        signal.raise_signal(signal.SIGTERM)


@contextmanager
def handling(numbers: list[signal.Signals], handler: Any) -> Iterator[None]:
    earlier = {number: signal.signal(number, handler) for number in _settable(numbers)}
    try:
        yield
    finally:
        for number, restored in earlier.items():
            signal.signal(number, restored)


def _settable(numbers: list[signal.Signals]) -> list[signal.Signals]:
    return numbers if threading.current_thread() is threading.main_thread() else []


class DefaultSignals(Callback):
    """Where there is nothing to save, a signal ends the process as it would any other."""

    def on_test_start(self, trainer: Trainer, pl_module: LightningModule) -> None:
        take_over_signals(trainer, signal.SIG_DFL)

    def on_validation_start(self, trainer: Trainer, pl_module: LightningModule) -> None:
        if trainer.state.fn == "validate":
            self.on_test_start(trainer, pl_module)

    on_sanity_check_start = on_train_start = on_test_start  # LastCheckpoint, if there is one, comes later
