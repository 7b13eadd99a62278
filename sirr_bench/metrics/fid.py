"""The Fréchet distance between two sets of features (Heusel et al., 2017, Eq. 6)."""

import math
from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from sirr_bench.metrics.filters import Floats
from sirr_bench.metrics.levels import UndefinedError

FEATURE_COUNT = 2048
Features = NDArray[Any] | Sequence[NDArray[Any]]


def frechet_distance(first: Features, second: Features) -> float:
    """|μ₁ − μ₂|² + tr Σ₁ + tr Σ₂ − 2 tr √(Σ₁Σ₂), for one row of features an image.

    With Σ₁ = AᵀA and Σ₂ = BᵀB, the last trace is the nuclear norm of ABᵀ, which is n×n for n images.
    """
    if min(len(first), len(second)) < 2:
        raise UndefinedError("a covariance needs two images")
    (mean_a, a), (mean_b, b) = _mean_and_factor(np.asarray(first)), _mean_and_factor(np.asarray(second))
    distance = np.square(mean_a - mean_b).sum() + np.square(a).sum() + np.square(b).sum()
    return max(0.0, float(distance - 2 * np.linalg.svdvals(a @ b.T).sum()))


def _mean_and_factor(features: NDArray[Any]) -> tuple[Floats, Floats]:
    """μ, and a matrix A with Σ = AᵀA that has no more rows than columns."""
    mean = features.mean(axis=0, dtype=np.float64)
    factor = (features - mean) / math.sqrt(len(features) - 1)
    if len(factor) > factor.shape[1]:  # with more images than features, the covariance is the smaller matrix
        variances, axes = np.linalg.eigh(factor.T @ factor)
        factor = (axes * np.sqrt(variances.clip(min=0))).T
    return mean, factor
