"""Results that may be ranked together, and what each gains over the reference."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import combinations
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np

from sirr_bench.errors import UserError, require
from sirr_bench.evaluation.results import ImageResult, Results, Scoring, SetResult, counted_once, differences
from sirr_bench.metrics.catalog import METRICS, MetricInfo
from sirr_bench.reporting.entries import Entry, Scope, entry_of, input_entry
from sirr_bench.reporting.folders import Found, RowSource, gather
from sirr_bench.reporting.rows import AVERAGE
from sirr_bench.reporting.statistics import Interval, PairedScores, paired_interval

if TYPE_CHECKING:
    from sirr_bench.reporting.formats import Format


@dataclass(frozen=True)
class Difference:
    value: float
    interval: Interval | None
    one_seed: bool  # on either side, so that the interval leaves out the luck of training


@dataclass(frozen=True, repr=False)
class Comparison:
    """Rows, and their differences from the reference. It prints as its tables, in Markdown."""

    title: str
    notes: Sequence[str]
    entries: list[Entry]
    reference: Entry | None
    metrics: list[str]
    sets: dict[str, SetResult]  # each set's images and scenes
    scoring: Scoring | None  # None if no row has results

    def __repr__(self) -> str:
        return self.to_markdown()

    def to_markdown(self) -> str:
        return self._render("markdown")

    def to_latex(self) -> str:
        return self._render("latex")

    def to_csv(self) -> str:
        return self._render("csv")

    def write_report(self, path: str | Path) -> None:
        """One HTML file. It replaces an earlier report, and no other file."""
        from sirr_bench.reporting.report import write_report

        write_report(self, path)

    def _render(self, format: "Format") -> str:
        from sirr_bench.reporting.formats import render

        return render(self, format)

    @property
    def catalog(self) -> dict[str, MetricInfo]:
        return METRICS | (self.scoring.metrics if self.scoring else {})

    @cached_property
    def scopes(self) -> list[Scope]:
        """The last covers every image."""
        scopes = [Scope(name, {name: [image.id for image in each.images]}) for name, each in self.sets.items()]
        ids = {name: ids for name, ids in counted_once(self.sets.values()).items() if ids}
        return [*scopes, Scope(AVERAGE, ids, is_average=True)] if len(scopes) > 1 else scopes

    @property
    def contenders(self) -> list[Entry]:
        """The rows that are set against the reference."""
        return [entry for entry in self.entries if entry.is_ranked and entry is not self.reference]

    def is_best(self, entry: Entry, scope: Scope, metric: str) -> bool:
        """Among two or more ranked rows. Those that print alike share the honour."""
        scores = {each: each.score(scope, metric) for each in self.entries if each.is_ranked}
        shown = {each: round(score.mean, self.catalog[metric].decimals) for each, score in scores.items() if score}
        best = max if self.catalog[metric].higher_is_better else min
        return len(shown) > 1 and shown.get(entry) == best(shown.values())

    def has_overlap(self, entry: Entry, scope: Scope) -> bool:
        """Whether `entry` or the reference met some of these images in training."""
        return any(side.overlap_notes(scope) for side in (entry, self.reference) if side)

    @cached_property
    def differences(self) -> dict[tuple[Entry, Scope, str], Difference]:
        """Each contender less the reference, by scope and metric, where both have a score."""
        keys = [(entry, scope, metric) for entry in self.contenders for scope in self.scopes for metric in self.metrics]
        return {key: difference for key in keys if (difference := self._difference(*key))}

    def paired(self, entry: Entry, scope: Scope, dataset: str, metric: str) -> tuple[list[ImageResult], PairedScores]:
        """The images of a set that `entry` and the reference both have a score for, and those scores."""
        assert self.reference
        ids = set(scope.ids[dataset])
        images = [image for image in self.sets[dataset].images if image.id in ids]
        own, other = (side.per_image(dataset, metric, [x.id for x in images]) for side in (entry, self.reference))
        scored = np.flatnonzero(~np.isnan(np.vstack([own, other])).any(axis=0))
        images = [images[index] for index in scored]
        return images, PairedScores(own[:, scored], other[:, scored], [image.scene for image in images])

    def _difference(self, entry: Entry, scope: Scope, metric: str) -> Difference | None:
        assert self.reference
        own, other = entry.score(scope, metric), self.reference.score(scope, metric)
        if not (own and other):
            return None
        interval = None
        if self.catalog[metric].per_image:
            ours, theirs = ([run.provenance.checkpoint_hash for run in side.runs] for side in (entry, self.reference))
            sets = [self.paired(entry, scope, name, metric)[1] for name in sorted(scope.ids)]
            interval = paired_interval(sets, shared_seeds=ours == theirs and all(ours))
        return Difference(own.mean - other.mean, interval, entry.rests_on_one_seed or self.reference.rests_on_one_seed)


def compare(
    rows: Sequence[RowSource] | RowSource,
    reference: str | Path | None = None,
    title: str = "",
    notes: Sequence[str] = (),
    metrics: Sequence[str] | None = None,
) -> Comparison:
    """Set results side by side, as `sirr-bench table` does, and refuse them unless they were made the same way.

    Args:
        rows: Folders of results or of studies, `Results` and `Row`s, in the order shown. The seeds of one experiment
            join into one row. The unprocessed input is put before them, unless it is one of them.
        reference: The name or folder of the row that differences are taken from. By default the first row, or the
            input if there is only one. This, the title and the metrics default to those of the first study.
        title: What the tables are called.
        notes: Sentences to print under them.
        metrics: The columns. By default, all that were scored.
    """
    found, studies = gather([rows] if isinstance(rows, RowSource) else list(rows))
    require(found, "There is nothing to compare.")
    reference = _row_name(reference, found) if reference else None
    notes = [*([notes] if isinstance(notes, str) else notes), *(note for study in studies for note in study.notes)]
    if studies:
        first = studies[0]
        reference = reference or next((x.row.name for x in found if x.row.name == first.reference), None)
        title, metrics = title or first.title, metrics or first.metrics
    results = [results for each in found for results in each.results]
    scoring = _joint_scoring([each.scoring for each in results])
    columns = _columns(metrics, scoring)
    _require_comparable(found, columns)
    given = [entry_of(each.row, each.results) for each in found]
    _require_shared_sets([entry for entry in given if entry.runs])
    unprocessed = input_entry(results)
    if unprocessed:  # a row of the input may have been scored on fewer sets than the others
        given = [replace(unprocessed, row=entry.row) if entry.is_input else entry for entry in given]
    entries = [unprocessed, *given] if unprocessed and not any(entry.is_input for entry in given) else given
    for name, count in Counter(entry.name for entry in entries).items():
        require(count == 1, f"{count} rows are called {name}. Give each its own name.")

    chosen = _reference(entries, given, reference)
    if reference and chosen and chosen.name != reference:
        notes = [*notes, f"The reference, {reference}, has no ranked results: {chosen.name} stands in for it."]
    return Comparison(title, notes, entries, chosen, columns, _joint_sets(results), scoring)


def _row_name(reference: str | Path, found: Sequence[Found]) -> str:
    named = [each for each in found if each.row.name == reference]
    placed = [each for each in found if Path(reference).resolve() in (Path(x).resolve() for x in each.places)]
    return next((each.row.name for each in named + placed), str(reference))


def _columns(given: Sequence[str] | None, scoring: Scoring | None) -> list[str]:
    if scoring is None:
        return []
    scored = {name.lower(): name for name in scoring.metrics}
    asked = [name.strip() for name in (given.split(",") if isinstance(given, str) else given or ())]
    for name in asked:
        require(name.lower() in scored, f"No row was scored by {name}. There are {', '.join(scoring.metrics)}.")
    return list(dict.fromkeys(scored[name.lower()] for name in asked)) or list(scoring.metrics)


def _require_comparable(rows: Sequence[Found], metrics: Sequence[str]) -> None:
    placed = [pair for row in rows for pair in zip(row.places, row.results, strict=True)]
    for (folder, first), (other_folder, second) in combinations(placed, 2):
        if found := differences(first, second, metrics):
            lines = "".join(f"\n  {difference}" for difference in found)
            raise UserError(
                f"{folder} and {other_folder} were not made the same way, so they cannot be ranked:{lines}\n"
                "Score both in one way, on one copy of each set, or leave a metric out by --metrics."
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


def _joint_sets(results: Sequence[Results]) -> dict[str, SetResult]:
    """Images in order of id. Those that any result puts in one scene are in one, so no order of results decides."""
    sets = {}
    for name in dict.fromkeys(name for each in results for name in each.datasets):
        copies = [each.datasets[name] for each in results if name in each.datasets]
        fullest = max(copies, key=lambda each: bool(each.images[0].digest))
        scenes = {image.id: frozenset([image.id]) for image in fullest.images}
        for copy in copies:
            firsts: dict[str, str] = {}
            for image in copy.images:
                require(image.id in scenes, f"The results of {name} list different images. Score them again.")
                if (first := firsts.setdefault(image.scene, image.id)) not in scenes[image.id]:
                    scene = scenes[first] | scenes[image.id]
                    scenes |= dict.fromkeys(scene, scene)
        images = [replace(image, scene=min(scenes[image.id])) for image in fullest.images]
        sets[name] = replace(fullest, images=sorted(images, key=lambda image: image.id))
    return sets


def _joint_scoring(scorings: Sequence[Scoring]) -> Scoring | None:
    """They must agree wherever they overlap."""
    if not scorings:
        return None
    return replace(
        scorings[0],
        metrics={name: info for each in scorings for name, info in each.metrics.items()},
        weights={name: used for each in scorings for name, used in each.weights.items()},
        reflection_truth=max(each.reflection_truth for each in scorings),
    )
