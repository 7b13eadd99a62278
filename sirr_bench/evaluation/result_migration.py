"""Results of format 1, as format 2 has them."""

from contextlib import suppress
from dataclasses import asdict, replace
from pathlib import Path
from typing import Any

from sirr_bench.config.migration import migrated, renamed
from sirr_bench.config.yaml_files import read_yaml
from sirr_bench.errors import UserError
from sirr_bench.evaluation.results import TRAINING_CONFIG, Results, average_of
from sirr_bench.metrics.catalog import METRICS

#: Format 1 scored no error as infinite, or as about 150 dB where float32 had left its own rounding.
_EXACT_DECIBELS = 135
_REASON = "an earlier version had no rule for an exact image or channel, so score it again"


def from_version_1(document: dict[str, Any], folder: Path) -> None:
    metrics = document["scoring"]["metrics"]
    for name, definition in metrics.items():
        if name not in METRICS:
            raise ValueError(f"there is no metric `{name}`")
        metrics[name] = asdict(replace(METRICS[name], definition=definition))
    provenance = document["provenance"]
    if provenance["checkpoint_hash"] and (folder / TRAINING_CONFIG).is_file():
        with suppress(UserError):  # the scores stand without it, and only join no other seeds
            provenance["training_config"] = migrated(read_yaml(folder / TRAINING_CONFIG))
    arguments = renamed(provenance["inference"])
    model = migrated({"model": {"class_path": provenance["method_class"], "init_args": arguments}})["model"]
    provenance["method_class"], provenance["inference"] = model["class_path"], model["init_args"]
    of_floats = bool(provenance["precision"]) and document["scoring"]["protocol"] in {"errnet", "dsrnet"}
    for metric in ("psnr", "reflection_psnr"):
        for side, column, average in (("output", "scores", "average"), ("input", "input_scores", "input_average")):
            for dataset in document["datasets"].values():
                for image in dataset["images"]:
                    # A method that passes on the input's one exact channel has a third of those decibels.
                    channels = 3 if of_floats and image["input_scores"].get(metric) == "inf" else 1
                    if float(image[column].get(metric, 0)) > _EXACT_DECIBELS / channels:
                        del image[column][metric]
                        image["undefined"] |= {metric: _REASON} if side == "output" else {}
                        _withdraw(metric, dataset[side])
                        _withdraw(metric, document[average])


def _withdraw(metric: str, summary: dict[str, Any]) -> None:
    """Without the pixels the new score cannot be known, and a mean over the other images would rank with nothing."""
    summary["means"].pop(metric, None)
    summary["counts"].pop(metric, None)
    summary["notes"][metric] = f"undefined: {_REASON}"


def recount(results: Results) -> Results:
    """Format 1 counted an image once for each set that held it."""
    sets = list(results.datasets.values())
    of_input = results.input_average and average_of(sets, of_input=True)
    return replace(results, average=average_of(sets), input_average=of_input)
