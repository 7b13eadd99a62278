"""Callbacks that tests name on the command line."""

import json
import os
import signal
from pathlib import Path

import torch
from lightning.pytorch import Callback

from sirr_bench.data import randomness


class Interrupt(Callback):
    """Signals its own process, or spoils its state, before a batch of one rank."""

    def __init__(self, batch: int, how: str = "sigterm", rank: int = 0):
        self.batch, self.how, self.rank = batch, how, rank

    def on_train_batch_start(self, trainer, pl_module, batch, batch_idx):
        index = trainer.fit_loop.total_batch_idx if trainer.training else batch_idx
        if index != self.batch or trainer.global_rank != self.rank:
            return
        if self.how.startswith("sig"):
            os.kill(os.getpid(), signal.Signals[self.how.upper()])
        elif self.how == "kill children":
            for children in Path("/proc/self/task").glob("*/children"):
                for child in children.read_text().split():
                    os.kill(int(child), signal.SIGKILL)
        elif self.how == "overflow":
            next(iter(trainer.optimizers[0].state.values()))["exp_avg_sq"].fill_(torch.inf)
        elif self.how == "crash":
            raise OSError("power cut")
        else:
            with torch.no_grad():
                next(pl_module.parameters()).fill_(torch.nan)

    on_test_batch_start = on_train_batch_start


class Draws(Callback):
    """Writes what each rank trains on."""

    def __init__(self, folder: str):
        self.folder = Path(folder)

    def on_train_batch_start(self, trainer, pl_module, batch, batch_idx):
        noise = randomness.normal_like(batch.mixture, batch.seeds, "noise")
        with (self.folder / f"rank{trainer.global_rank}.jsonl").open("a") as file:
            for image, drawn in zip(batch.mixture, noise, strict=True):
                print(json.dumps([image.double().sum().item(), drawn[0, 0, 0].item()]), file=file)


def option(name, **arguments):
    return "--trainer.callbacks+=" + json.dumps({"class_path": f"{__name__}.{name}", "init_args": arguments})
