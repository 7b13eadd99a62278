"""Where the marks of the report's plots go. Positions are percentages of the axis."""

from dataclasses import dataclass

import numpy as np
from matplotlib.ticker import MaxNLocator

from sirr_bench.reporting.comparison import Comparison, Difference
from sirr_bench.reporting.tables import signed

MOST_DOTS = 600  # in a strip; larger sets show images evenly spaced in rank, the extremes among them
_GOLDEN = 0.618  # multiples of it, modulo 1, spread neighbouring dots apart


@dataclass(frozen=True)
class Dot:
    value: float
    height: float  # 0 to 1
    better: bool
    label: str


@dataclass(frozen=True)
class Strip:
    """One method on one set."""

    name: str
    difference: Difference
    dots: list[Dot]
    wins: int
    count: int


@dataclass(frozen=True)
class Plot:
    """Each image's difference from the reference in one metric. The sets share the axis."""

    metric: str
    ticks: list[float]
    strips: dict[str, list[Strip]]  # by set

    def position(self, value: float) -> str:
        share = (value - self.ticks[0]) / (self.ticks[-1] - self.ticks[0])
        return f"{100 * min(max(share, 0), 1):.2f}%"


def difference_plots(comparison: Comparison) -> list[Plot]:
    plots = []
    for metric in (metric for metric in comparison.metrics if comparison.catalog[metric].per_image):
        strips = _strips(comparison, metric)
        if values := [dot.value for each in strips.values() for strip in each for dot in strip.dots]:
            least = 10.0 ** -comparison.catalog[metric].decimals
            ticks = MaxNLocator(8, steps=[1, 2, 5, 10]).tick_values(min(*values, -least), max(*values, least))
            plots.append(Plot(metric, [round(float(tick), 10) for tick in ticks], strips))
    return plots


def _strips(comparison: Comparison, metric: str) -> dict[str, list[Strip]]:
    strips: dict[str, list[Strip]] = {}
    for (entry, scope, of_metric), difference in comparison.differences.items():
        if of_metric == metric and not scope.is_average:
            images, scores = comparison.paired(entry, scope, scope.name, metric)
            values = scores.differences
            better = values > 0 if comparison.catalog[metric].higher_is_better else values < 0
            shown = values.argsort()[np.linspace(0, len(values) - 1, min(len(values), MOST_DOTS)).round().astype(int)]
            dots = [
                Dot(
                    values[index],
                    rank * _GOLDEN % 1,
                    better[index],
                    f"{images[index].id}: {signed(values[index], comparison.catalog[metric])}",
                )
                for rank, index in enumerate(shown)
            ]
            strips.setdefault(scope.name, []).append(Strip(entry.name, difference, dots, better.sum(), len(values)))
    return strips
