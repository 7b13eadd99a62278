"""Distances between a layer and its truth, pixel by pixel."""

from typing import Any

import torch
from torch import Tensor

from sirr_bench.errors import require
from sirr_bench.losses.gradient import gradient_l1
from sirr_bench.losses.term import LayerTerm, image_mean


class Pixel(LayerTerm):
    """A weighted sum of pixel distances.

    Args:
        l1: Weight of the mean absolute error.
        mse: Weight of the mean squared error.
        gradient: Weight of the mean absolute error of the forward differences.
    """

    def __init__(self, l1: float = 0.0, mse: float = 0.0, gradient: float = 0.0, **options: Any) -> None:
        super().__init__(**options)
        require(l1 or mse or gradient, "A Pixel loss term needs a weight for at least one of l1, mse and gradient.")
        self.l1, self.mse, self.gradient = l1, mse, gradient

    def compare(self, image: Tensor, target: Tensor) -> Tensor:
        error = image - target
        values = image_mean(self.l1 * error.abs() + self.mse * error.square())
        return values + self.gradient * torch.vmap(gradient_l1)(image, target) if self.gradient else values
