"""The separable filters that SSIM and NIQE share."""

from typing import Any

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from numpy.typing import NDArray

Floats = NDArray[np.float64]


def gaussian_taps(count: int, sigma: float) -> Floats:
    taps = np.exp(-0.5 * ((np.arange(count) - count // 2) / sigma) ** 2)
    return taps / taps.sum()


def separable_filter(image: NDArray[Any], taps: Floats, stride: int = 1) -> Floats:
    """Correlate the first two axes with `taps`, wherever they fit inside the image."""
    for _ in range(2):
        windows = sliding_window_view(np.ascontiguousarray(image, dtype=np.float64), len(taps), axis=0)
        image = np.einsum("...t,t->...", windows[::stride], taps).swapaxes(0, 1)
    return image
