"""Each method's best and worst images, with pictures small enough to embed."""

import base64
import io
import math
from collections.abc import Sequence
from dataclasses import dataclass, field

import numpy as np
from matplotlib import colormaps
from PIL import Image

from sirr_bench._system.threads import thread_pool
from sirr_bench.errors import UserError
from sirr_bench.evaluation.loading import SampleImages, checksum
from sirr_bench.evaluation.options import ScoringOptions
from sirr_bench.evaluation.protocols import Protocol, protocol_named
from sirr_bench.evaluation.results import ImageResult, counted_once
from sirr_bench.evaluation.scorer import OutputLayers, Scorer
from sirr_bench.images import Pixels, read_aligned, read_pixels
from sirr_bench.reporting.comparison import Comparison
from sirr_bench.reporting.entries import Entry

CASES = 3  # at each end
LONG_SIDE = 640
PICTURE_BYTES = 10_000_000  # for all pictures together, before base64 adds a third
FULL_ERROR = 64  # the grey levels at which the error map's colours end
RESCORED = {"psnr": 0.1, "ssim": 0.005, "ncc": 0.001, "lmse": 0.001}  # with how far rounding may move each
ERROR_COLOURS = colormaps["magma"](np.linspace(0, 1, FULL_ERROR + 1), bytes=True)[:, :3]


@dataclass
class Case:
    dataset: str
    image: ImageResult
    gain: float  # over the unprocessed input, signed so that more is better
    prompts: Sequence[str]
    pictures: dict[str, str] = field(default_factory=dict)  # data addresses of input, output, truth and error
    problem: str = ""  # why there are none


@dataclass(frozen=True)
class Gallery:
    entry: Entry
    best: list[Case]
    worst: list[Case]


def galleries(comparison: Comparison, metric: str) -> list[Gallery]:
    """For each method, its first seed's extremes in `metric`, over all the sets."""
    assert comparison.scoring
    protocol = comparison.scoring.protocol
    found = [
        _gallery(entry, metric, comparison.catalog[metric].higher_is_better)
        for entry in comparison.entries
        if entry.runs and not entry.is_input
    ]
    cases = [case for gallery in found for case in (*gallery.best, *gallery.worst)]
    with thread_pool(4) as pool:
        list(pool.map(lambda case: _illustrate(case, protocol, PICTURE_BYTES // (4 * len(cases))), cases))
    return [gallery for gallery in found if gallery.best]


def _gallery(entry: Entry, metric: str, higher_is_better: bool) -> Gallery:
    run, sign = entry.runs[0], 1 if higher_is_better else -1
    cases = []
    ids = counted_once(run.sets.values())
    for name, dataset in run.sets.items():
        counted = set(ids[name])
        for image in (image for image in dataset.images if image.id in counted):
            gain = sign * (image.scores.get(metric, math.nan) - image.input_scores.get(metric, 0))
            if not math.isnan(gain):
                cases.append(Case(name, image, gain, run.provenance.prompts.get(name, {}).get(image.id, ())))
    cases.sort(key=lambda case: -case.gain)
    best = cases[: min(CASES, math.ceil(len(cases) / 2))]
    return Gallery(entry, best, cases[len(best) :][::-1][:CASES])


def _illustrate(case: Case, protocol_name: str, most_bytes: int) -> None:
    image, protocol = case.image, protocol_named(protocol_name)
    if not (image.mixture and image.transmission and image.output):
        case.problem = "The output was not saved."
        return
    try:
        images = SampleImages.from_pixels(*read_aligned(image.mixture, image.transmission), protocol=protocol_name)
        mixture, truth = images.mixture, images.transmission
        output = protocol.align(read_pixels(image.output), truth)
        is_as_scored = _is_as_scored(image, images, output, protocol)
    except UserError:
        is_as_scored = False
    if not is_as_scored:
        case.problem = "Its files have moved or changed since it was scored, or cannot be checked."
        return
    error = np.abs(output.astype(np.int16) - truth).mean(axis=2).round().clip(max=FULL_ERROR).astype(np.uint8)
    layers = {"input": mixture, "output": output, "truth": truth, "error": ERROR_COLOURS[error]}
    case.pictures = {name: _data_address(pixels, most_bytes) for name, pixels in layers.items()}


def _is_as_scored(image: ImageResult, images: SampleImages, output: Pixels, protocol: Protocol) -> bool:
    """Results of format 1 have no checksums, so their scores are worked out again."""
    if image.digest:
        return (image.digest, image.output_checksum) == (images.digest, checksum(output))
    names = [name for name in RESCORED if name in image.scores][:2]
    if not names:
        return False
    again = Scorer(ScoringOptions(protocol.name, names)).score("", image.id, images, OutputLayers(output))
    # Where the protocol does not round, `test` scored floats and saved 8 bits.
    slack = {name: 1e-6 if protocol.rounds_to_8_bits else RESCORED[name] for name in names}
    gaps = [(again.output.values.get(name, math.inf) - image.scores[name], slack[name]) for name in names]
    gaps += [
        (again.input.values.get(x, math.inf) - image.input_scores[x], 1e-6) for x in names if x in image.input_scores
    ]
    return all(abs(gap) < most for gap, most in gaps)


def _data_address(pixels: Pixels, most_bytes: int) -> str:
    picture, side = Image.fromarray(pixels), LONG_SIDE
    while True:
        picture.thumbnail((side, side))
        encoded = io.BytesIO()
        picture.save(encoded, format="WEBP", quality=85, method=2)
        if encoded.tell() <= most_bytes or side < 64:
            return f"data:image/webp;base64,{base64.b64encode(encoded.getvalue()).decode()}"
        side = int(max(picture.size) * 0.9 * math.sqrt(most_bytes / encoded.tell()))
