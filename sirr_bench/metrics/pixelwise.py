"""PSNR, NCC and LMSE. Sums avoid BLAS, whose order of addition depends on the thread count."""

import math

import numpy as np
from numpy.typing import NDArray

from sirr_bench.metrics.catalog import PEAK, Levels, UndefinedError, require_sides

LMSE_STRIDE = 10  # windows are two strides wide


def psnr(estimate: Levels, truth: Levels, per_channel: bool = False) -> float:
    """10 log10(peak² / MSE), from one MSE over RGB or as the mean over the channels. Infinite for equal images."""
    require_sides(truth, 1)
    error = np.subtract(estimate, truth, dtype=np.result_type(estimate, truth, np.int32))
    error *= error
    channel_mse = error.sum(axis=0).sum(axis=0) / error[..., 0].size
    with np.errstate(divide="ignore"):
        return float(np.mean(10 * np.log10(PEAK**2 / (channel_mse if per_channel else channel_mse.mean()))))


def ncc(estimate: Levels, truth: Levels) -> float:
    """Pearson's correlation over all pixels and channels."""
    require_sides(truth, 1)
    if np.ptp(estimate) == 0 or np.ptp(truth) == 0:
        raise UndefinedError("an image of one grey has no correlation")
    x, y = estimate - estimate.mean(), truth - truth.mean()
    return float((x * y).sum() / math.sqrt((x * x).sum() * (y * y).sum()))


def lmse(estimate: Levels, truth: Levels) -> float:
    """Local MSE (Grosse et al., 2009): what each window's best scale leaves, as a share of the truth's energy."""
    require_sides(truth, 2 * LMSE_STRIDE)
    x, y = estimate.astype(np.float64), truth.astype(np.float64)
    xx, xy, yy = _window_sums(x * x), _window_sums(x * y), _window_sums(y * y)
    if not yy.any():
        raise UndefinedError("the truth is black")
    explained = np.divide(xy * xy, xx, out=np.zeros_like(xx), where=xx > 1e-5)  # min |y − αx|² = yy − xy² / xx
    return float((yy - explained).sum() / yy.sum())


def _window_sums(values: NDArray[np.float64]) -> NDArray[np.float64]:
    rows, columns = (side // LMSE_STRIDE for side in values.shape[:2])
    whole = values[: rows * LMSE_STRIDE, : columns * LMSE_STRIDE]
    cells = whole.reshape(rows, LMSE_STRIDE, columns, LMSE_STRIDE, -1).sum(axis=1).sum(axis=2)
    return cells[:-1, :-1] + cells[:-1, 1:] + cells[1:, :-1] + cells[1:, 1:]
