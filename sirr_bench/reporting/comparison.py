"""Results that may be ranked together, and what each gains over the reference."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import combinations
from pathlib import Path

import numpy as np

from sirr_bench.errors import UserError, require
from sirr_bench.evaluation.results import ImageResult, Results, Scoring, SetResult, differences
from sirr_bench.metrics.catalog import METRICS
from sirr_bench.reporting.entries import Entry, entry_of, input_entry
from sirr_bench.reporting.rows import AVERAGE, Row
from sirr_bench.reporting.statistics import Interval, PairedScores, paired_interval


@dataclass(frozen=True)
class Scope:
    """What a group of columns covers: one set, or the weighted average of all."""

    name: str
    sets: tuple[str, ...]
    count: int


@dataclass(frozen=True)
class Difference:
    value: float
    interval: Interval | None
    one_seed: bool  # on either side, so that the interval leaves out the luck of training


@dataclass(frozen=True)
class Comparison:
    title: str
    notes: Sequence[str]
    entries: list[Entry]
    reference: Entry | None
    metrics: list[str]
    sets: dict[str, SetResult]  # any one result on each set, for its images
    scoring: Scoring | None  # None if no row has results

    @cached_property
    def scopes(self) -> list[Scope]:
        """The last covers every set."""
        scopes = [Scope(name, (name,), dataset.count) for name, dataset in self.sets.items()]
        average = Scope(AVERAGE, tuple(self.sets), sum(scope.count for scope in scopes))
        return [*scopes, average] if len(scopes) > 1 else scopes

    @property
    def contenders(self) -> list[Entry]:
        """The rows that are set against the reference."""
        return [entry for entry in self.entries if entry.is_ranked and entry is not self.reference]

    def is_best(self, entry: Entry, scope: Scope, metric: str) -> bool:
        """Among two or more ranked rows. Those that print alike share the honour."""
        scores = {each: each.score(scope.sets, metric) for each in self.entries if each.is_ranked}
        shown = {each: round(score.mean, METRICS[metric].decimals) for each, score in scores.items() if score}
        best = max if METRICS[metric].higher_is_better else min
        return len(shown) > 1 and shown.get(entry) == best(shown.values())

    @cached_property
    def differences(self) -> dict[tuple[Entry, Scope, str], Difference]:
        """Each contender less the reference, by scope and metric, where both have a finite score."""
        keys = [(entry, scope, metric) for entry in self.contenders for scope in self.scopes for metric in self.metrics]
        return {key: difference for key in keys if (difference := self._difference(*key))}

    def paired(self, entry: Entry, dataset: str, metric: str) -> tuple[list[ImageResult], PairedScores]:
        """The images of a set that `entry` and the reference both have a score for, and those scores."""
        assert self.reference
        images = self.sets[dataset].images
        own, other = (side.per_image(dataset, metric, [x.id for x in images]) for side in (entry, self.reference))
        scored = np.flatnonzero(~np.isnan(np.vstack([own, other])).any(axis=0))
        images = [images[index] for index in scored]
        return images, PairedScores(own[:, scored], other[:, scored], [image.scene for image in images])

    def _difference(self, entry: Entry, scope: Scope, metric: str) -> Difference | None:
        assert self.reference
        own, other = entry.score(scope.sets, metric), self.reference.score(scope.sets, metric)
        if not (own and other and np.isfinite([own.mean, other.mean]).all()):
            return None
        interval = None
        if METRICS[metric].per_image:
            ours, theirs = ([run.provenance.checkpoint_hash for run in side.runs] for side in (entry, self.reference))
            sets = [self.paired(entry, name, metric)[1] for name in scope.sets]
            interval = paired_interval(sets, shared_seeds=ours == theirs and all(ours))
        return Difference(own.mean - other.mean, interval, entry.rests_on_one_seed or self.reference.rests_on_one_seed)


def compare(
    rows: Sequence[Row],
    reference: str | None = None,
    title: str = "",
    notes: Sequence[str] = (),
    metrics: Sequence[str] | None = None,
) -> Comparison:
    """Read the rows' results, and refuse them unless they were made the same way.

    Args:
        rows: In the order shown. The unprocessed input is put before them, unless it is one of them.
        reference: The row that differences are taken from. By default the first, or the input if there is one row.
        title: What the tables are called.
        notes: Sentences to print under them.
        metrics: The columns. By default, all that were scored.
    """
    results = {folder: Results.read(folder) for row in rows for folder in row.folders}
    _require_comparable(results)
    given = [entry_of(row, [results[folder] for folder in row.folders]) for row in rows]
    _require_shared_sets([entry for entry in given if entry.runs])
    unprocessed = input_entry(list(results.values()))
    if unprocessed:  # a row of the input may have been scored on fewer sets than the others
        given = [replace(unprocessed, row=entry.row) if entry.is_input else entry for entry in given]
    entries = [unprocessed, *given] if unprocessed and not any(entry.is_input for entry in given) else given
    for name, count in Counter(entry.name for entry in entries).items():
        require(count == 1, f"{count} rows are called {name}. Give each its own name.")

    chosen = _reference(entries, given, reference)
    if reference and chosen and chosen.name != reference:
        notes = [*notes, f"The reference, {reference}, has no ranked results: {chosen.name} stands in for it."]
    scoring = _joint_scoring([each.scoring for each in results.values()])
    scored = list(scoring.metrics) if scoring else []
    for metric in metrics or ():
        require(metric in (scored or METRICS), f"No row was scored by {metric}. There are {', '.join(scored)}.")
    sets = {name: dataset for each in results.values() for name, dataset in each.datasets.items()}
    return Comparison(title, notes, entries, chosen, list(metrics or scored), sets, scoring)


def _require_comparable(results: dict[Path, Results]) -> None:
    for (folder, first), (other_folder, second) in combinations(results.items(), 2):
        if found := differences(first, second):
            lines = "".join(f"\n  {difference}" for difference in found)
            raise UserError(
                f"{folder} and {other_folder} were not made the same way, so they cannot be ranked:{lines}\n"
                "Score both under one protocol, on one copy of each set."
            )


def _require_shared_sets(entries: Sequence[Entry]) -> None:
    for first, second in combinations(entries, 2):
        ours, theirs = first.runs[0].sets, second.runs[0].sets
        require(
            ours.keys() & theirs,
            f"{first.name} and {second.name} cannot be ranked, since their data differ: {', '.join(ours)} against "
            f"{', '.join(theirs)}. Score both on one set.",
        )


def _reference(entries: Sequence[Entry], given: Sequence[Entry], name: str | None) -> Entry | None:
    names = [entry.name for entry in entries]
    require(name is None or name in names, f"There is no row {name!r} to be the reference, only {', '.join(names)}.")
    ranked = [entry for entry in given if entry.is_ranked]
    if name is None and len(ranked) > 1:
        return ranked[0]
    candidates = [entry for entry in entries if entry.is_ranked]
    return next((entry for entry in candidates if entry.name == name), candidates[0] if candidates else None)


def _joint_scoring(scorings: Sequence[Scoring]) -> Scoring | None:
    """They agree wherever they overlap."""
    if not scorings:
        return None
    return replace(
        scorings[0],
        metrics={name: definition for each in scorings for name, definition in each.metrics.items()},
        weights={name: used for each in scorings for name, used in each.weights.items()},
        reflection_truth=max(each.reflection_truth for each in scorings),
    )
