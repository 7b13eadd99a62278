"""Images in grey levels, on which the protocols' arithmetic is exact. Importable without torch."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

from sirr_bench.errors import require
from sirr_bench.images import to_pixels

if TYPE_CHECKING:
    from torch import Tensor

#: Height × width × RGB in [0, 255]. A truth is uint8. So is an estimate, or float64 where it is not rounded.
Levels = NDArray[Any]
PEAK = 255


class UndefinedError(Exception):
    """The metric has no value for this input. The message is the reason."""


def to_levels(image: Tensor, rounded: bool) -> Levels:
    """One image in [0, 1], clipped."""
    if rounded:
        return to_pixels(image)
    channels_last = image.detach().cpu().reshape(image.shape[-3:]).permute(1, 2, 0).contiguous()
    return (channels_last.double().clamp(0, 1) * PEAK).numpy()


def without_border(image: Levels, border: int) -> Levels:
    return image[border:-border, border:-border] if border else image


def require_pixels(image: Levels) -> None:
    """Floats might be in [0, 1], and would then be scored as an all but black image."""
    require(
        isinstance(image, np.ndarray) and image.dtype == np.uint8 and image.shape[2:] == (3,),
        f"This function takes height × width × RGB as uint8, not {tuple(image.shape)} as {image.dtype}. "
        "The classes of sirr_bench.metrics take tensors in [0, 1].",
    )


def require_pair(estimate: Levels, truth: Levels, least_side: int = 1) -> None:
    require_pixels(truth)
    require(estimate.shape == truth.shape, f"The estimate is {estimate.shape}, and its truth {truth.shape}.")
    if min(truth.shape[:2]) < least_side:
        raise UndefinedError(f"it needs {least_side} pixels a side")
