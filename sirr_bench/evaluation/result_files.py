"""results.json and per_image.csv: writing them, and reading nothing but whole and consistent results."""

import json
import math
from dataclasses import asdict
from pathlib import Path

from sirr_bench._system.files import write_text
from sirr_bench._system.spreadsheets import to_csv
from sirr_bench._system.typed_json import FAULTS, cause_of, typed
from sirr_bench.errors import UserError, require
from sirr_bench.evaluation.protocols import PROTOCOLS
from sirr_bench.evaluation.result_migration import from_version_1, recount
from sirr_bench.evaluation.results import PER_IMAGE_FILE, RESULTS_FILE, Results, SetResult, Summary, average_of

FORMAT_VERSION = 2


def write_results(results: Results, folder: Path, home: Path | None = None) -> None:
    """`home` is where the files will be moved to, if they will."""
    document = {"format_version": FORMAT_VERSION, **asdict(results)}
    text = json.dumps(document, indent=1, default=lambda path: _location(Path(path), home or folder))
    columns = [name for name, info in results.scoring.metrics.items() if info.per_image]
    rows = [
        [name, image.id, *map(image.scores.get, columns)]
        for name, dataset in results.datasets.items()
        for image in dataset.images
    ]
    write_text(folder / PER_IMAGE_FILE, to_csv([["dataset", "id", *columns], *rows]))
    write_text(folder / RESULTS_FILE, text + "\n")


def _location(path: Path, folder: Path) -> str:
    path, folder = path.resolve(), folder.resolve()
    return (path.relative_to(folder) if path.is_relative_to(folder) else path).as_posix()


def read_results(folder: Path) -> Results:
    path = folder if folder.name == RESULTS_FILE else folder / RESULTS_FILE
    require(path.is_file(), f"There is no {path}. Give the --out folder of `sirr-bench test` or `score`.")
    try:
        document = json.loads(path.read_bytes())
        version = typed(document.pop("format_version"), int, path.parent, "format_version")
        require(
            version <= FORMAT_VERSION,
            f"{path} has format version {version}, and this sirr-bench reads up to {FORMAT_VERSION}. "
            "Upgrade sirr-bench.",
        )
        if version < FORMAT_VERSION:
            from_version_1(document, path.parent)
        results = typed(document, Results, path.parent)
        _check(results, each_once=version == FORMAT_VERSION)
        return results if version == FORMAT_VERSION else recount(results)
    except FAULTS as error:
        raise UserError(f"{path} is damaged, or is not a result file: {cause_of(error)}. Score again.") from error


def _expect(condition: object, fault: str) -> None:
    if not condition:
        raise ValueError(fault)


def _check(results: Results, each_once: bool) -> None:
    scoring, sets = results.scoring, list(results.datasets.values())
    _expect(scoring.protocol in PROTOCOLS, f"there is no protocol `{scoring.protocol}`")
    _expect(sets and scoring.metrics, "it holds no scores")
    _expect(all(0 <= info.decimals < 16 for info in scoring.metrics.values()), "a metric's decimals are out of range")
    for name, dataset in results.datasets.items():
        _check_set(name, dataset, results)
    ids = None if each_once else {each.name: [image.id for image in each.images] for each in sets}
    for stored, of_input in ((results.average, False), (results.input_average, True)):
        if stored:
            _expect(_agree(stored, average_of(sets, ids, of_input=of_input)), "the average is not that of the sets")


def _check_set(name: str, dataset: SetResult, results: Results) -> None:
    metrics, images = results.scoring.metrics, dataset.images
    ids = {image.id for image in images}
    _expect(dataset.name == name, f"the set {name} is also called {dataset.name}")
    _expect(0 < dataset.count == len(images) == len(ids), f"{name} does not list {dataset.count} different images")
    _expect(all(overlap.id in ids for overlap in dataset.overlaps), f"an overlap is no image of {name}")
    sides = (dataset.output, [x.scores for x in images]), (dataset.input, [x.input_scores for x in images])
    for summary, rows in sides:
        if summary:
            for metric in {*summary.means, *summary.notes}.union(*rows):
                _expect(metric in metrics, f"`{metric}` is not one of its metrics")
                column = [row[metric] for row in rows if metric in row]
                if metric not in summary.means:
                    _expect(metric in summary.notes, f"{name} has no mean of {metric}")
                elif metrics[metric].per_image:
                    _expect(
                        summary.counts[metric] == len(column) > 0
                        and _close(summary.means[metric], math.fsum(column) / len(column)),
                        f"the mean of {metric} over {name} is not that of its images",
                    )


def _agree(stored: Summary, found: Summary) -> bool:
    return stored.counts == found.counts and all(
        _close(stored.means[name], found.means[name]) for name in {*stored.means, *found.means}
    )


def _close(a: float, b: float) -> bool:
    return math.isclose(a, b, rel_tol=1e-9, abs_tol=1e-12)
