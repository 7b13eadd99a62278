"""A row with its results read: the scores of each of its seeds on each set."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from sirr_bench.errors import require
from sirr_bench.evaluation.printing import UNPROCESSED
from sirr_bench.evaluation.results import Provenance, Results, SetResult, Summary, weighted_average
from sirr_bench.metrics.filters import Floats
from sirr_bench.reporting.rows import Row


@dataclass
class Run:
    """One trained model, or one folder of outputs."""

    provenance: Provenance
    sets: dict[str, SetResult]

    def extend(self, more: Results) -> None:
        """Take in the same model's results on other sets, with what was said of them."""
        own, other = self.provenance, more.provenance
        self.provenance = replace(own, caveats=own.caveats + other.caveats, prompts=own.prompts | other.prompts)
        self.sets |= more.datasets


@dataclass(frozen=True)
class Score:
    mean: float
    spread: float | None  # the sample standard deviation over seeds


@dataclass(frozen=True, eq=False)
class Entry:
    row: Row
    runs: list[Run]
    is_input: bool = False

    @property
    def name(self) -> str:
        return self.row.name

    @property
    def is_ceiling(self) -> bool:
        return any(run.provenance.is_ceiling for run in self.runs)

    @property
    def is_ranked(self) -> bool:
        return bool(self.runs) and not self.is_ceiling

    @property
    def has_cost(self) -> bool:
        return any(vars(self.row.cost).values())

    @property
    def absence(self) -> str:
        """Why results are missing, or "" if none are: a row may be there only for its cost or published figures."""
        return self.row.reason or ("" if self.runs or self.has_cost or self.row.published else "no results")

    @property
    def caveats(self) -> list[str]:
        return list(dict.fromkeys(caveat for run in self.runs for caveat in run.provenance.caveats))

    @property
    def rests_on_one_seed(self) -> bool:
        return len(self.runs) == 1 and not self.is_input

    def summaries(self, sets: Sequence[str]) -> list[Summary]:
        """Each seed's weighted average over `sets`. None at all if it was not tested on one of them."""
        runs = [[run.sets[name].output for name in sets] for run in self.runs if run.sets.keys() >= set(sets)]
        return [weighted_average(outputs) if len(sets) > 1 else outputs[0] for outputs in runs]

    def score(self, sets: Sequence[str], metric: str) -> Score | None:
        means = [summary.means.get(metric, math.nan) for summary in self.summaries(sets)]
        if not means or np.isnan(means).any():
            return None
        has_spread = len(means) > 1 and np.isfinite(means).all()
        return Score(float(np.mean(means)), float(np.std(means, ddof=1)) if has_spread else None)

    def per_image(self, dataset: str, metric: str, ids: Sequence[str]) -> Floats:
        """Seeds × images. NaN where the metric has no value."""
        runs = [{image.id: image.scores for image in run.sets[dataset].images} for run in self.runs]
        return np.array([[scores[image_id].get(metric, math.nan) for image_id in ids] for scores in runs])


def entry_of(row: Row, results: Sequence[Results]) -> Entry:
    """Folders that hold different sets of one model join into one run."""
    runs: list[Run] = []
    for each in results:
        same = [run for run in runs if _model(run.provenance) == _model(each.provenance)]
        if run := next((run for run in same if run.sets.keys().isdisjoint(each.datasets)), None):
            run.extend(each)
        else:
            runs.append(Run(each.provenance, dict(each.datasets)))
    require(
        len({frozenset(run.sets) for run in runs}) < 2,
        f"The seeds of {row.name} were tested on different sets: {' against '.join(', '.join(r.sets) for r in runs)}. "
        "Test each on all of them.",
    )
    images = [image for run in runs for dataset in run.sets.values() for image in dataset.images]
    is_input = bool(images) and all(image.output and image.output == image.mixture for image in images)
    return Entry(row, sorted(runs, key=lambda run: run.provenance.training_seed or 0), is_input)


def input_entry(results: Sequence[Results]) -> Entry | None:
    """The unprocessed input, which every run scores beside its outputs."""
    sets: dict[str, SetResult] = {}
    for each in sorted(results, key=lambda each: len(each.scoring.metrics)):
        for name, dataset in each.datasets.items():
            if dataset.input:
                images = [replace(image, scores=image.input_scores, output=image.mixture) for image in dataset.images]
                sets[name] = replace(dataset, output=dataset.input, images=images)
    return Entry(Row(UNPROCESSED), [Run(Provenance(UNPROCESSED, libraries={}), sets)], is_input=True) if sets else None


def _model(provenance: Provenance) -> tuple[object, ...]:
    return provenance.checkpoint_hash, provenance.training_seed
