"""Patch aggregation, after StableSR: at each step the noise is predicted patch by patch, on one latent canvas."""

from collections.abc import Callable
from itertools import product

import torch
from torch import Tensor

#: Patches go through the networks together until they hold this many latent cells.
CELLS_AT_ONCE = 96 * 96


def aggregated(predict: Callable[[list[Tensor]], Tensor], canvases: list[Tensor], side: int) -> Tensor:
    """The Gaussian-weighted mean of `predict` over half-overlapping patches. It has the first canvas's shape.

    `predict` is given the patches of each canvas, with those of several places joined along the batch.
    """
    first = canvases[0]
    height, width = (min(side, length) for length in first.shape[-2:])
    corners = product(_starts(first.shape[-2], height), _starts(first.shape[-1], width))
    places = [(..., slice(top, top + height), slice(left, left + width)) for top, left in corners]
    # A corner weighs about 1e-11, so the sums stay in float32 and the divisor has no epsilon.
    weight = (_gaussian(height)[:, None] * _gaussian(width)).to(first.device)
    total, total_weight = torch.zeros_like(first), torch.zeros_like(first[:1, :1])
    at_once = max(1, CELLS_AT_ONCE // (len(first) * height * width))
    for start in range(0, len(places), at_once):
        group = places[start : start + at_once]
        estimates = predict([torch.cat([canvas[place] for place in group]) for canvas in canvases])
        for place, estimate in zip(group, (weight * estimates).split(len(first)), strict=True):
            total[place] += estimate
            total_weight[place] += weight
    return total / total_weight


def _starts(length: int, side: int) -> list[int]:
    """The last patch is moved back to end at the border."""
    return [*range(0, length - side, max(1, side // 2)), length - side]


def _gaussian(side: int) -> Tensor:
    return torch.exp(-0.5 * ((torch.arange(side) - (side - 1) / 2) / (0.1 * side)) ** 2)
