"""Result folders with chosen scores."""

import numpy as np

from sirr_bench.evaluation.loading import checksum, pixel_digest
from sirr_bench.evaluation.results import (
    ImageResult,
    Provenance,
    Results,
    Scoring,
    SetResult,
    Summary,
    average_of,
)
from sirr_bench.images import read_pixels
from sirr_bench.metrics.catalog import METRICS

HOSTILE = ["a_b & 50% #1 {x} ~^$", "<script>alert(1)</script>", "=1+1", r"[x] *y* | `z` \stop", "_γ_ é -- 窓"]
INPUT_SCORE = 20.0


def write_results(
    folder, sets, name=None, *, metrics=("psnr",), protocol="native", pixels="f" * 64, pictures=(), shots=1, **origin
):
    """`sets` gives each image's score, which every metric shares. `pictures` are mixture, truth and output."""

    def summary(value, count):
        return Summary(dict.fromkeys(metrics, float(value)), dict.fromkeys(metrics, count), {})

    def scores(value):
        return {metric: float(value) for metric in metrics if METRICS[metric].per_image}

    if pictures:
        mixture, truth, output = map(read_pixels, pictures)
        pictures = *pictures, pixel_digest(mixture, truth), checksum(output)
    datasets = {}
    for dataset, values in sets.items():
        images = [
            ImageResult(f"{dataset}-{index}", str(index // shots), scores(value), scores(INPUT_SCORE), {}, *pictures)
            for index, value in enumerate(values)
        ]
        summaries = summary(np.mean(values), len(values)), summary(INPUT_SCORE, len(values))
        datasets[dataset] = SetResult(dataset, "", len(values), pixels, "", *summaries, images)
    scoring = Scoring(protocol, 1, {metric: METRICS[metric] for metric in metrics}, "", {})
    average = average_of(list(datasets.values()))
    Results(scoring, Provenance(name or folder.name, libraries={}, **origin), datasets, average, None).write(folder)
    return folder
