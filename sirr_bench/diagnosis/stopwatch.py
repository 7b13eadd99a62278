"""The time and the peak memory of a few updates."""

import math
import time
from typing import Any

import torch
from lightning.pytorch import Callback, LightningModule, Trainer

from sirr_bench._system.hardware import describe
from sirr_bench._system.memory import peak_memory
from sirr_bench.diagnosis.machine import card_memory

MOST_UPDATES = 40  # more than loader processes can have made in advance
ENOUGH_SECONDS = 20


class Stopwatch(Callback):
    """It stops the run once it has seen enough. The first half of the updates only warms up."""

    def __init__(self, *, is_compiled: bool) -> None:
        self.enough_for_one = math.inf if is_compiled else 5 * ENOUGH_SECONDS  # the first update would time a compiler

    def on_train_start(self, trainer: Trainer, pl_module: LightningModule) -> None:
        self.device, self.precision, self.times = pl_module.device, trainer.precision, [time.perf_counter()]
        self.updates_per_epoch = trainer.num_training_batches / trainer.accumulate_grad_batches

    def on_train_batch_end(self, trainer: Trainer, pl_module: LightningModule, *_: Any) -> None:
        if trainer.global_step == len(self.times):
            torch.get_device_module(self.device).synchronize()
            self.times.append(time.perf_counter())
            enough = ENOUGH_SECONDS if trainer.global_step > 1 else self.enough_for_one
            trainer.should_stop = self.times[-1] - self.times[0] > enough

    def lines(self, updates: float) -> list[str]:
        """For a run of that many."""
        later = self.times[(len(self.times) - 1) // 2 :]
        seconds = (later[-1] - later[0]) / (len(later) - 1)
        total = (
            f"{_duration(updates * seconds)} for its {updates:,} updates" if updates < math.inf else "unknown length"
        )
        memory = f"{peak_memory() / 2**30:.1f} GiB of main memory, without loader processes"
        if self.device.type == "cuda":
            used, held = torch.cuda.max_memory_allocated(self.device), torch.cuda.max_memory_reserved(self.device)
            sizes = (each / 2**30 for each in (used, held, card_memory(self.device)))
            memory = "{:.1f} GiB on the card ({:.1f} reserved, of {:.1f}), and ".format(*sizes) + memory
        return [
            f"{len(self.times) - 1} update(s) in {self.precision} on {describe(self.device)}",
            f"Time: {seconds:.3g} s an update, so {total}, without validation and saving.",
            f"Peak memory: {memory}.",
        ]


def _duration(seconds: float) -> str:
    for name, unit in {"days": 86400, "hours": 3600, "minutes": 60}.items():
        if seconds >= 2 * unit:
            return f"about {seconds / unit:.1f} {name}"
    return f"about {seconds:.2g} s" if seconds < 10 else f"about {seconds:.0f} s"
