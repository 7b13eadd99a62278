"""Varying the photograph behind the glass before any recipe mixes it.

A small collection has one look. A model trained on it takes whatever departs from that look for a reflection.
"""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
import torch
from numpy.typing import NDArray
from PIL import Image, ImageFilter
from torch import Tensor

from sirr_bench.data.synthesis.draws import Range, check_settings, log_uniform
from sirr_bench.errors import require

ENLARGEMENT = (1, 3.5)
PATCH_ENLARGEMENT = (2, 30)
PATCH_SIDE = (0.15, 1.5)  # in sides of the crop
MOST_PATCHES = 3
BLUR = (0.6, 5)  # standard deviation in pixels
PALE_GAMMA = (0.45, 0.85)
HIGHEST_BLACK = 64  # a crop with nothing darker is of something pale, and is not stretched all the way

#: From an enlargement, or None for any scale, to a uint8 3×S×S crop.
Crop = Callable[[float | None], Tensor]


@dataclass(frozen=True)
class Variation:
    """How the photograph behind the glass is varied. The defaults leave it as it is.

    Args:
        soft_share: The share that is enlarged up to 3.5 times, so that blur and flat areas are not all reflections.
        black_share: The share whose darkest percent is stretched to black.
        dimmest: Its values are scaled by a factor from this to `brightest`.
        colour_cast: Each channel is further scaled by a factor from 1 less this to 1, as by another white balance.
        brightest: Above 1, highlights are clipped.
        gamma: The power to which its values are raised.
        saturation: Factor on each pixel's distance from grey.
        shuffle_share: The share whose colour channels change places.
        patch_share: The share with smooth rectangles of other photographs pasted on, like walls and furniture.
        lifted_share: The share whose blacks are lifted, as in haze or a print.
        highest_lift: The grey, from 0 to 1, to which they are lifted at most.
        blurred_share: The share that is out of focus, by a Gaussian of up to 5 px.
        pale_share: The share whose shadows are brightened, by a power of 0.45 to 0.85 in place of `gamma`.
    """

    soft_share: float = 0
    black_share: float = 0
    dimmest: float = 1
    colour_cast: float = 0
    brightest: float = 1
    gamma: Range = (1, 1)
    saturation: Range = (1, 1)
    shuffle_share: float = 0
    patch_share: float = 0
    lifted_share: float = 0
    highest_lift: float = 0.2
    blurred_share: float = 0
    pale_share: float = 0

    def __post_init__(self) -> None:
        shares = "soft_share", "black_share", "shuffle_share", "patch_share", "lifted_share", "blurred_share"
        check_settings(self, *shares, "pale_share", "dimmest", "colour_cast", "highest_lift", most=1)
        check_settings(self, "brightest", least=self.dimmest)
        check_settings(self, "gamma", "saturation", above=0)

    def __call__(self, own: Crop, other: Crop, rng: np.random.Generator) -> Tensor:
        """A crop of the photograph, varied. `other` crops a random photograph."""
        if self in _UNVARIED:
            return own(None)
        pixels = own(log_uniform(rng, ENLARGEMENT) if rng.random() < self.soft_share else None).numpy()
        if self.patch_share and rng.random() < self.patch_share:
            pixels = _patched(pixels, other, rng)
        if self.blurred_share and rng.random() < self.blurred_share:
            pixels = _blurred(pixels, log_uniform(rng, BLUR))
        return torch.from_numpy(self._recoloured(self._retoned(pixels, rng), rng))

    def _retoned(self, pixels: NDArray[np.uint8], rng: np.random.Generator) -> NDArray[np.uint8]:
        black = 0
        if rng.random() < self.black_share:
            darkest = np.sort(pixels[:, ::3, ::3].min(axis=0), axis=None)
            black = min(HIGHEST_BLACK, int(darkest[len(darkest) // 100]))
        gains = rng.uniform(self.dimmest, self.brightest) * rng.uniform(1 - self.colour_cast, 1, (3, 1))
        gamma = PALE_GAMMA if self.pale_share and rng.random() < self.pale_share else self.gamma
        curve = ((np.arange(256) - black).clip(0) / (255 - black)) ** log_uniform(rng, gamma)
        if self.lifted_share and rng.random() < self.lifted_share:
            curve += rng.uniform(0, self.highest_lift) * (1 - curve)
        tables = _levels(255 * curve * gains)
        return np.stack([table.take(channel) for table, channel in zip(tables, pixels, strict=True)])

    def _recoloured(self, pixels: NDArray[np.uint8], rng: np.random.Generator) -> NDArray[np.uint8]:
        saturation = log_uniform(rng, self.saturation)
        order = rng.permutation(3) if rng.random() < self.shuffle_share else np.arange(3)
        mixing = saturation * np.eye(3)[order] + (1 - saturation) / 3
        return _levels(np.einsum("oc,chw->ohw", mixing.astype(np.float32), pixels.astype(np.float32)))


@dataclass(frozen=True)
class PairVariation(Variation):
    """How a pair from disk is varied: all its layers get the same tones and colours. The defaults leave it as it is.

    Args:
        strength: Factor on the reflection, which is the mixture's difference from the transmission.
    """

    strength: Range = (1, 1)

    def __post_init__(self) -> None:
        super().__post_init__()
        check_settings(self, "strength")
        require(
            not (self.soft_share or self.patch_share or self.blurred_share),
            "soft_share, patch_share and blurred_share do not apply to pairs.",
        )

    def varied(self, layers: Tensor, rng: np.random.Generator) -> Tensor:
        """uint8 L×3×S×S: the mixture, the transmission, and perhaps the reflection."""
        if self in _UNVARIED:
            return layers
        mixture, transmission, *reflection = layers.numpy().astype(np.float32)
        strength = rng.uniform(*self.strength)
        scaled = [transmission + strength * (mixture - transmission), transmission, *(strength * r for r in reflection)]
        column = self._recoloured(self._retoned(_levels(np.concatenate(scaled, axis=1)), rng), rng)
        return torch.stack(torch.from_numpy(column).chunk(len(layers), dim=1))


_UNVARIED = Variation(), PairVariation()


def _patched(pixels: NDArray[np.uint8], other: Crop, rng: np.random.Generator) -> NDArray[np.uint8]:
    pixels, side = pixels.copy(), pixels.shape[-1]  # the crop may be a view of the cropper's cache

    def span() -> slice:
        middle, half = rng.uniform(0, side), side * log_uniform(rng, PATCH_SIDE) / 2
        return slice(max(0, round(middle - half)), round(middle + half))

    for _ in range(rng.integers(MOST_PATCHES) + 1):
        place = slice(None), span(), span()
        pixels[place] = other(log_uniform(rng, PATCH_ENLARGEMENT)).numpy()[place]
    return pixels


def _blurred(pixels: NDArray[np.uint8], deviation: float) -> NDArray[np.uint8]:
    picture = Image.fromarray(pixels.transpose(1, 2, 0)).filter(ImageFilter.GaussianBlur(deviation))
    return np.asarray(picture).transpose(2, 0, 1)


def _levels(values: NDArray[np.floating]) -> NDArray[np.uint8]:
    return values.round().clip(0, 255).astype(np.uint8)
