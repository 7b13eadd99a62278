"""NIQE (Mittal et al., 2013), with the choices of pyiqa's default."""

import hashlib
from collections.abc import Callable
from pathlib import Path

import numpy as np
from scipy import io, linalg, ndimage, special

from sirr_bench.metrics.filters import Floats, gaussian_taps, separable_filter
from sirr_bench.metrics.levels import PEAK, Levels, UndefinedError, require_pixels

BLOCK = 96
FEATURE_COUNT = 36
LUMA = (0.299, 0.587, 0.114)
# pyiqa rounds the window to float32. That decides the sign of a flat area's coefficients, and so moves the score.
WINDOW = np.outer(gaussian_taps(7, 7 / 6), gaussian_taps(7, 7 / 6)).astype(np.float32).astype(np.float64)
HALVING_TAPS = np.array([-3, -9, 29, 111, 111, 29, -9, -3]) / 256  # MATLAB's antialiased bicubic at scale ½
NEIGHBOURS = ((0, 1), (1, 0), (1, 1), (1, -1))

# The shapes that a fit chooses from, and (E|x|)² / E x² for each, which rises with the shape.
SHAPES = np.arange(200, 10_001) / 1000
MOMENT_RATIOS = special.gamma(2 / SHAPES) ** 2 / (special.gamma(1 / SHAPES) * special.gamma(3 / SHAPES))
RATIO_BOUNDARIES = (MOMENT_RATIOS[:-1] + MOMENT_RATIOS[1:]) / 2


class NiqeModel:
    def __init__(self, path: Path) -> None:
        with path.open("rb") as file:
            model = io.loadmat(file)
        self.mean = model["mu_prisparam"].reshape(FEATURE_COUNT)
        self.covariance = model["cov_prisparam"].reshape(FEATURE_COUNT, FEATURE_COUNT)
        # Of the values, since a .mat file's header holds the day on which it was saved.
        self.digest = hashlib.sha256(np.vstack([self.mean, self.covariance]).astype("<f4").tobytes()).hexdigest()

    def to(self, device: object) -> None:
        """NIQE stays on the CPU."""

    def against(self, truth: Levels) -> Callable[[Levels], float]:
        """NIQE does not look at the truth."""
        require_pixels(truth)
        return self._score

    def _score(self, image: Levels) -> float:
        rows, columns = (side // BLOCK for side in image.shape[:2])
        if rows * columns < 2:
            raise UndefinedError(f"it needs two blocks of {BLOCK}×{BLOCK} pixels")
        luma = _luma(image[: rows * BLOCK, : columns * BLOCK])
        halved = separable_filter(np.pad(luma, 3, mode="symmetric"), HALVING_TAPS, stride=2)
        features = np.hstack([_block_features(luma, BLOCK), _block_features(halved, BLOCK // 2)])
        complete = features[~np.isnan(features).any(axis=1)]
        if len(complete) < 2:
            raise UndefinedError("it needs two blocks that are not flat")
        gap = self.mean - np.nanmean(features, axis=0)
        pooled = (self.covariance + np.cov(complete, rowvar=False)) / 2
        return float(np.sqrt(gap @ linalg.pinv(pooled) @ gap))  # Eq. 10


def _luma(image: Levels) -> Floats:
    """Rounded to whole levels, from a float32 sum as pyiqa's is, so that ties fall the same way."""
    red, green, blue = (image[..., channel].astype(np.float32) / PEAK * weight for channel, weight in enumerate(LUMA))
    return ((red + green + blue) * PEAK).round().astype(np.float64)


def _block_features(luma: Floats, side: int) -> Floats:
    """18 features a block: the fits to its normalised luminance (Eq. 1) and to four products of neighbours."""
    mean = ndimage.correlate(luma, WINDOW, mode="nearest")
    deviation = np.sqrt(np.abs(ndimage.correlate(luma * luma, WINDOW, mode="nearest") - mean * mean))
    normalised = (luma - mean) / (deviation + 1)
    blocks = normalised.reshape(len(luma) // side, side, -1, side).swapaxes(1, 2).reshape(-1, side, side)
    shape, left, right = _fit_asymmetric_gaussian(blocks)
    features = [shape, (left + right) / 2]
    for shift in NEIGHBOURS:
        shape, left, right = _fit_asymmetric_gaussian(blocks * np.roll(blocks, shift, axis=(1, 2)))
        features += [shape, (right - left) * special.gamma(2 / shape) / special.gamma(1 / shape), left, right]  # Eq. 8
    return np.stack(features, axis=1)


def _fit_asymmetric_gaussian(blocks: Floats) -> tuple[Floats, Floats, Floats]:
    """Each block's shape, left scale and right scale (Eq. 7), by moment matching. A one-sided block gives NaN."""
    values = blocks.reshape(len(blocks), -1)
    sides = np.minimum(values, 0), np.maximum(values, 0)
    energies = [np.einsum("bi,bi->b", side, side) for side in sides]
    with np.errstate(divide="ignore", invalid="ignore"):
        left, right = (np.sqrt(energy / (side != 0).sum(axis=1)) for energy, side in zip(energies, sides, strict=True))
        skew = left / right
        ratio = np.abs(values).sum(axis=1) ** 2 / (values.shape[1] * sum(energies))
        ratio *= (skew**3 + 1) * (skew + 1) / (skew**2 + 1) ** 2
    shape = SHAPES[np.searchsorted(RATIO_BOUNDARIES, np.nan_to_num(ratio))]
    scale = np.sqrt(special.gamma(1 / shape) / special.gamma(3 / shape))
    return shape, left * scale, right * scale
