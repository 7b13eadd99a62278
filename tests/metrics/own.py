"""Metrics as a user writes them."""

import torch
from torch import nn
from torchmetrics import MeanMetric, Metric


class Error(MeanMetric):
    higher_is_better = False

    def __init__(self, power: float = 1.0):
        super().__init__()
        self._power = power

    def update(self, preds, target):
        super().update((preds - target).abs() ** self._power)


class Brightness(MeanMetric):
    """It needs no truth, and does not say which way is better."""

    def update(self, preds):
        super().update(preds)


class Worst(Metric):
    higher_is_better = False
    per_image = False

    def __init__(self):
        super().__init__()
        self.add_state("worst", torch.tensor(0.0), dist_reduce_fx="max")

    def update(self, preds, target):
        self.worst = self.worst.maximum((preds - target).abs().mean())

    def compute(self):
        return self.worst


class Colours(nn.Module):
    """A feature network for FID and KID."""

    num_features = 3

    def forward(self, images):
        return images.double().mean((2, 3)) * (1 if images.dtype == torch.uint8 else 255) / 10
