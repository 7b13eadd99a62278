"""Whether a gain is real: a paired bootstrap interval over scenes and training seeds."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

CONFIDENCE = 0.95
RESAMPLES = 2000

Floats = NDArray[np.float64]


@dataclass(frozen=True)
class PairedScores:
    """One set's scores, as seeds × images, for a method and for the reference."""

    scores: Floats
    reference: Floats
    scenes: Sequence[str]  # one an image

    @property
    def differences(self) -> Floats:
        return self.scores.mean(axis=0) - self.reference.mean(axis=0)


@dataclass(frozen=True)
class Interval:
    low: float
    high: float

    @property
    def includes_zero(self) -> bool:
        return self.low <= 0 <= self.high


def paired_interval(sets: Sequence[PairedScores], *, shared_seeds: bool = False) -> Interval | None:
    """The interval of the mean difference over all images. None if a score is infinite or a set has one scene.

    Each set's scenes are resampled, and so are each side's seeds; with `shared_seeds` both sides are the same
    checkpoints, which are drawn together. The percentile interval is too short when there are few of either
    (Hesterberg, 2015), so it is stretched about the estimate to the width of Welch's t interval.
    """
    from scipy import stats

    scores, reference = np.hstack([each.scores for each in sets]), np.hstack([each.reference for each in sets])
    if not (np.isfinite(scores).all() and np.isfinite(reference).all()):
        return None
    rng = np.random.default_rng(0)
    sources = []  # for each source of variation: how far each resample moves the estimate, and its number of units
    for each in sets:
        _, scene = np.unique(each.scenes, return_inverse=True)
        sizes = np.bincount(scene)
        if len(sizes) < 2:
            return None
        share = len(scene) / scores.shape[1]
        sources.append((share * _shifts(np.bincount(scene, each.differences), sizes, rng), len(sizes)))
    own, other = scores.mean(axis=1), reference.mean(axis=1)
    for seeds in [own - other] if shared_seeds else [own, -other]:
        if len(seeds) > 1:
            sources.append((_shifts(seeds, np.ones(len(seeds)), rng), len(seeds)))

    estimate = own.mean() - other.mean()
    shifts, units = map(np.array, zip(*sources, strict=True))
    low, high = np.quantile(shifts.sum(axis=0), [(1 - CONFIDENCE) / 2, (1 + CONFIDENCE) / 2])
    if high == low:
        return Interval(float(estimate), float(estimate))
    variances = shifts.var(axis=1) * units / (units - 1)
    freedom = variances.sum() ** 2 / (variances**2 / (units - 1)).sum()  # Welch–Satterthwaite
    width = 2 * stats.t.ppf((1 + CONFIDENCE) / 2, freedom) * np.sqrt(variances.sum())
    stretch = max(1, width / (high - low))
    return Interval(float(estimate + stretch * low), float(estimate + stretch * high))


def _shifts(totals: NDArray[np.number], sizes: NDArray[np.number], rng: np.random.Generator) -> Floats:
    """The mean of each resample of whole units, less the mean of the sample."""
    from scipy import stats

    def mean(unit_totals: Floats, unit_sizes: Floats, axis: int) -> Floats:
        return unit_totals.sum(axis) / unit_sizes.sum(axis)

    resampled = stats.bootstrap(
        (totals, sizes), mean, paired=True, n_resamples=RESAMPLES, batch=500, method="percentile", rng=rng
    )
    return resampled.bootstrap_distribution - totals.sum() / sizes.sum()
