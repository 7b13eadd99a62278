"""Callbacks that tests name on the command line."""

import json
import os
import signal
from pathlib import Path

import torch
from lightning.pytorch import Callback

from sirr_bench import randomness


class Interrupt(Callback):
    """Sends SIGTERM to its own process, or spoils the weights, before a batch."""

    def __init__(self, batch: int, how: str = "sigterm"):
        self.batch, self.how = batch, how

    def on_train_batch_start(self, trainer, pl_module, batch, batch_idx):
        if batch_idx != self.batch:
            return
        if self.how == "sigterm":
            os.kill(os.getpid(), signal.SIGTERM)
        elif self.how == "crash":
            raise OSError("power cut")
        else:
            with torch.no_grad():
                next(pl_module.parameters()).fill_(torch.nan)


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
