"""A scoring run's two files, and what forbids ranking two runs. Importable without torch."""

import json
import math
from collections.abc import Callable, Sequence
from dataclasses import asdict, dataclass, field
from importlib import metadata
from pathlib import Path
from typing import Any

from sirr_bench._system.files import write_text
from sirr_bench._system.spreadsheets import to_csv
from sirr_bench.errors import UserError, require
from sirr_bench.metrics.catalog import METRICS
from sirr_bench.metrics.weights import WeightsUsed

FORMAT_VERSION = 1
RESULTS_FILE, PER_IMAGE_FILE = "results.json", "per_image.csv"
LIBRARIES = ("sirr-bench", "torch", "torchvision", "lightning", "diffusers", "transformers", "numpy", "pillow")


@dataclass
class Provenance:
    """Where the scored outputs came from. What is not known stays empty."""

    method: str  # the name to show
    method_class: str = ""
    is_ceiling: bool = False
    caveats: list[str] = field(default_factory=list)
    checkpoint_hash: str = ""
    weights: str = ""  # "ema" or "raw"
    precision: str = ""
    inference: dict[str, Any] = field(default_factory=dict)
    training_data: Any = None  # plain values only
    training_seed: int | None = None
    evaluation_seed: int | None = None
    prompts: dict[str, dict[str, list[str]]] = field(default_factory=dict)  # set → id → [positive, negative]
    libraries: dict[str, str] = field(default_factory=lambda: {name: metadata.version(name) for name in LIBRARIES})


@dataclass
class Scoring:
    """How the outputs were scored."""

    protocol: str
    protocol_version: int
    metrics: dict[str, str]  # each metric's definition, in column order
    reflection_truth: str  # "" unless the reflection was scored
    weights: dict[str, WeightsUsed]  # by metric


@dataclass
class Summary:
    """Scores over a set, or over several. A metric that is defined for no image has a note and no mean."""

    means: dict[str, float]
    counts: dict[str, int]  # the images behind each mean
    notes: dict[str, str]  # why a mean is missing, or should be read with care


@dataclass
class ImageResult:
    id: str
    scene: str
    scores: dict[str, float]  # without the metrics that are undefined
    input_scores: dict[str, float]
    undefined: dict[str, str]  # the reason, by metric
    mixture: Path | None = None
    transmission: Path | None = None
    output: Path | None = None


@dataclass
class SetResult:
    name: str
    variant: str
    count: int
    fingerprint: str  # of the ids and the decoded pixels of inputs and truths
    reflection_fingerprint: str  # of the photographed layers, if they were scored against
    output: Summary
    input: Summary | None
    images: list[ImageResult]


@dataclass
class Results:
    scoring: Scoring
    provenance: Provenance
    datasets: dict[str, SetResult]
    average: Summary  # over the sets, weighted by image count
    input_average: Summary | None

    def write(self, folder: Path) -> None:
        """Write both files. Pictures inside `folder` are recorded relative to it, so that it can move."""
        document = {"format_version": FORMAT_VERSION, **asdict(self)}
        _convert_scores(document, lambda value: value if math.isfinite(value) else str(value))  # JSON has no infinity
        text = json.dumps(document, indent=1, default=lambda path: _location(Path(path), folder))
        write_text(folder / PER_IMAGE_FILE, self._per_image_csv())
        write_text(folder / RESULTS_FILE, text + "\n")

    @classmethod
    def read(cls, folder: Path) -> "Results":
        path = folder if folder.name == RESULTS_FILE else folder / RESULTS_FILE
        require(path.is_file(), f"There is no {path}. Give the --out folder of `sirr-bench test` or `score`.")
        try:
            document = json.loads(path.read_bytes())
            require(
                document["format_version"] <= FORMAT_VERSION,
                f"{path} has format version {document['format_version']}, and this sirr-bench reads up to "
                f"{FORMAT_VERSION}. Upgrade sirr-bench.",
            )
            _convert_scores(document, float)
            weights = {name: WeightsUsed(**used) for name, used in document["scoring"]["weights"].items()}
            return cls(
                Scoring(**document["scoring"] | {"weights": weights}),
                Provenance(**document["provenance"]),
                {name: _read_set(entry, path.parent) for name, entry in document["datasets"].items()},
                Summary(**document["average"]),
                document["input_average"] and Summary(**document["input_average"]),
            )
        except (ValueError, KeyError, TypeError, AttributeError) as error:
            raise UserError(f"{path} is damaged, or is not a result file ({error!r}). Score again.") from error

    def _per_image_csv(self) -> str:
        columns = [name for name in self.scoring.metrics if METRICS[name].per_image]
        rows = [
            [name, image.id, *map(image.scores.get, columns)]
            for name, dataset in self.datasets.items()
            for image in dataset.images
        ]
        return to_csv([["dataset", "id", *columns], *rows])


def weighted_average(summaries: Sequence[Summary]) -> Summary:
    """The sets' means, weighted by image count. A metric that one of the sets lacks has no average."""
    average = Summary({}, {}, {})
    for name in METRICS:
        having = [summary for summary in summaries if name in summary.means]
        if having and len(having) == len(summaries):
            count = average.counts[name] = sum(summary.counts[name] for summary in having)
            average.means[name] = math.fsum(summary.means[name] * summary.counts[name] for summary in having) / count
            if not METRICS[name].per_image and len(having) > 1:
                average.notes[name] = "a weighted mean over the sets, not the FID of their pooled images"
        elif any(name in summary.notes for summary in summaries):
            average.notes[name] = "undefined: a set has no value"
    return average


def require_no_results(folder: Path) -> None:
    """Call before any work, unless the user asked to overwrite."""
    for name in (RESULTS_FILE, PER_IMAGE_FILE):
        require(not (folder / name).exists(), f"{folder / name} exists. Choose another --out, or add --overwrite.")


def saved_output(folder: Path, dataset: str, image_id: str) -> Path:
    """Where `test` keeps an output."""
    return folder / "images" / dataset / f"{image_id}.png"


def differences(a: Results, b: Results) -> list[str]:
    """What forbids ranking `a` against `b` on the sets and metrics that they share. Empty if nothing does."""
    first, second = _conditions(a), _conditions(b)
    shared = [what for what in first if what in second]
    return [f"{what}: {first[what]} against {second[what]}" for what in shared if first[what] != second[what]]


def _conditions(results: Results) -> dict[str, str]:
    scoring = results.scoring
    conditions = {"protocol": f"{scoring.protocol} v{scoring.protocol_version}"}
    conditions |= {f"definition of {name}": definition for name, definition in scoring.metrics.items()}
    conditions |= {f"weights of {name}": str(used) for name, used in scoring.weights.items()}
    conditions["reflection truth"] = scoring.reflection_truth
    for name, dataset in results.datasets.items():
        conditions[f"data fingerprint of {name}"] = f"{dataset.fingerprint[:16]} ({dataset.count} images)"
        conditions[f"reflection layers of {name}"] = dataset.reflection_fingerprint[:16]
        for metric in dataset.output.means:
            if METRICS[metric].per_image:
                lacking = [image.id for image in dataset.images if metric not in image.scores]
                conditions[f"images of {name} without {metric}"] = ", ".join(lacking) or "none"
    return {what: value for what, value in conditions.items() if value}


def _convert_scores(document: dict[str, Any], convert: Callable[[Any], Any]) -> None:
    summaries = [document["average"], document["input_average"]]
    tables = []
    for dataset in document["datasets"].values():
        summaries += [dataset["output"], dataset["input"]]
        tables += [image[key] for image in dataset["images"] for key in ("scores", "input_scores")]
    for table in tables + [summary["means"] for summary in summaries if summary]:
        table.update({metric: convert(value) for metric, value in table.items()})


def _location(path: Path, folder: Path) -> str:
    path, folder = path.resolve(), folder.resolve()
    return (path.relative_to(folder) if path.is_relative_to(folder) else path).as_posix()


def _read_set(entry: dict[str, Any], folder: Path) -> SetResult:
    images = [
        ImageResult(
            **image | {key: image[key] and folder / image[key] for key in ("mixture", "transmission", "output")}
        )
        for image in entry["images"]
    ]
    summaries: dict[str, Any] = {key: entry[key] and Summary(**entry[key]) for key in ("output", "input")}
    return SetResult(**{**entry, **summaries, "images": images})
