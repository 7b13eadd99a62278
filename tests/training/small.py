"""The smallest things that train."""

import torch
from lightning.pytorch import Callback, Trainer
from torch import nn

import sirr_bench
from sirr_bench import Recorded, ReflectionData, Supervised


class Glare(Recorded, nn.Module):
    def __init__(self, width: int = 4):
        super().__init__()
        self.layers = nn.Sequential(nn.Conv2d(3, width, 3, padding=1), nn.Dropout(0.1), nn.Conv2d(width, 3, 1))

    def forward(self, mixture):
        return mixture - 0.2 * self.layers(mixture)


class Seen(Callback):
    """Keeps each batch's epoch and seeds, and the learning rate that it met."""

    def __init__(self):
        self.epochs, self.seeds, self.rates = [], [], []

    def on_train_batch_start(self, trainer, pl_module, batch, batch_idx):
        assert isinstance(batch, sirr_bench.Batch)
        self.epochs.append(trainer.current_epoch)
        self.seeds.append(batch.seeds)
        self.rates.append(trainer.optimizers[0].param_groups[0]["lr"])


def method(**options):
    torch.manual_seed(0)
    return Supervised(Glare(), **options)


def data(**options):
    """Three batches an epoch."""
    usual = {"photos": "demo-train", "recipe": "linear", "crop_size": 16, "batch_size": 2, "epoch_size": 6}
    return ReflectionData(**usual | {"validation_count": 2} | options)


def trainer(**options):
    return Trainer(**{"accelerator": "cpu", "enable_progress_bar": False, "enable_model_summary": False} | options)


def assert_equal_weights(first, second):
    torch.testing.assert_close(first.state_dict(), second.state_dict(), rtol=0, atol=0)
