"""Varying the photograph behind the glass before any recipe mixes it.

A small collection has one look. A model trained on it takes whatever departs from that look for a reflection.
"""

from dataclasses import dataclass

import numpy as np
import torch
from torch import Tensor

from sirr_bench.data.synthesis.draws import check_settings, log_uniform

ENLARGEMENT = (1, 3.5)
HIGHEST_BLACK = 64  # a crop with nothing darker is of something pale, and is not stretched all the way


@dataclass(frozen=True)
class Variation:
    """How the photograph behind the glass is varied. The defaults leave it as it is.

    Args:
        soft_share: The share that is enlarged up to 3.5 times, so that blur and flat areas are not all reflections.
        black_share: The share whose darkest percent is stretched to black.
        dimmest: Its values are scaled by a factor from this to 1.
        colour_cast: Each channel is further scaled by a factor from 1 less this to 1, as by another white balance.
    """

    soft_share: float = 0
    black_share: float = 0
    dimmest: float = 1
    colour_cast: float = 0

    def __post_init__(self) -> None:
        check_settings(self, "soft_share", "black_share", "dimmest", "colour_cast", most=1)

    def enlargement(self, rng: np.random.Generator) -> float | None:
        return log_uniform(rng, ENLARGEMENT) if rng.random() < self.soft_share else None

    def retone(self, crop: Tensor, rng: np.random.Generator) -> Tensor:
        """A uint8 crop with its black point, brightness and colour drawn."""
        if self == Variation():
            return crop
        pixels, black = crop.numpy(), 0
        if rng.random() < self.black_share:
            darkest = np.sort(pixels[:, ::3, ::3].min(axis=0), axis=None)
            black = min(HIGHEST_BLACK, int(darkest[len(darkest) // 100]))
        gain = rng.uniform(self.dimmest, 1) * 255 / (255 - black)
        gains = gain * rng.uniform(1 - self.colour_cast, 1, (3, 1))
        tables = ((np.arange(256) - black) * gains).round().clip(0, 255).astype(np.uint8)
        return torch.from_numpy(np.stack([table.take(channel) for table, channel in zip(tables, pixels, strict=True)]))
