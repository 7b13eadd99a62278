"""The separable filters that SSIM and NIQE share."""

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from numpy.typing import NDArray

Floats = NDArray[np.float64]


def gaussian_taps(count: int, sigma: float) -> Floats:
    taps = np.exp(-0.5 * ((np.arange(count) - count // 2) / sigma) ** 2)
    return taps / taps.sum()


def separable_filter(image: Floats, taps: Floats, stride: int = 1) -> Floats:
    """Correlate the first two axes with `taps`, wherever they fit inside the image."""
    image = image.astype(np.float64, copy=False)
    for axis in (0, 1):
        windows = sliding_window_view(image, len(taps), axis)
        image = np.einsum("...t,t->...", windows[:, ::stride] if axis else windows[::stride], taps)
    return image
