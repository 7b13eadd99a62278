"""The one scorer: validation, `test` and `score` all get their numbers here, one image at a time."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass, field
from functools import partial
from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import NDArray

from sirr_bench.errors import UserError, require
from sirr_bench.evaluation.loading import SampleImages, pixel_digest
from sirr_bench.evaluation.options import ScoringOptions
from sirr_bench.evaluation.protocols import protocol_named
from sirr_bench.images import Pixels, to_pixels
from sirr_bench.metrics.catalog import PEAK, REFLECTION_METRICS, Levels, UndefinedError
from sirr_bench.metrics.pixelwise import lmse, ncc, psnr
from sirr_bench.metrics.ssim import ssim
from sirr_bench.metrics.weights import WeightsUsed, load_metrics

if TYPE_CHECKING:  # scoring saved files by PSNR and SSIM never loads torch
    import torch
    from torch import Tensor

    from sirr_bench.batch import Prediction

Features = NDArray[np.float32]
Measure = Callable[[Levels], float]


@dataclass
class Measurement:
    """The scores of one estimate."""

    values: dict[str, float] = field(default_factory=dict)
    undefined: dict[str, str] = field(default_factory=dict)  # the reason, for each metric that has no value
    features: Features | None = None  # for FID


@dataclass
class ImageRecord:
    """All that is kept of one image. It is small, and ranks exchange it pickled."""

    dataset: str
    id: str
    output: Measurement
    input: Measurement
    truth_features: Features | None
    digest: str
    reflection_digest: str  # of the photographed layer, if it was scored against
    weights: dict[str, WeightsUsed]
    prompts: tuple[str, str] | None = None


@dataclass
class Estimate:
    """A method's layers in grey levels, as they come from saved files."""

    transmission: Levels
    reflection: Levels | None = None


class Scorer:
    """Construction fetches and loads the metrics' weights. `score` may then be called from several threads.

    Without a `device`, networks run on the GPU if there is one.
    """

    def __init__(self, options: ScoringOptions, device: torch.device | None = None) -> None:
        self.options = options
        self.protocol = protocol_named(options.protocol)
        self._learned, self.weights = load_metrics(options.metrics, options.weights_folder, device)
        self._closed_form: dict[str, Callable[..., float]] = {
            "psnr": partial(psnr, per_channel=self.protocol.per_channel_psnr),
            "ssim": partial(ssim, window=self.protocol.ssim_window),
            "ncc": ncc,
            "lmse": lmse,
        }

    def score(self, dataset: str, id: str, images: SampleImages, prediction: Prediction | Estimate) -> ImageRecord:
        """Score the prediction for one image, and the unprocessed input beside it."""
        try:
            estimate = self._estimate(prediction, images)
            reflection = self._true_reflection(images)
        except UserError as error:
            raise UserError(f"Image {id} of {dataset}: {error}") from error
        truth = self.protocol.drop_border(images.transmission)
        measures = {name: self._against(name, truth, reflection) for name in self.options.metrics if name != "fid"}
        output = self._measure(measures, estimate, images.mixture)
        unchanged = estimate.transmission is images.mixture and estimate.reflection is None
        unprocessed = output if unchanged else self._measure(measures, Estimate(images.mixture), images.mixture)
        photographed = images.reflection if self.options.needs_photographed_reflection else None
        return ImageRecord(
            dataset,
            id,
            output,
            unprocessed,
            self._features(truth),
            images.digest,
            "" if photographed is None else pixel_digest(photographed),
            self.weights,
            None if isinstance(prediction, Estimate) or not prediction.prompts else prediction.prompts[0],
        )

    def _estimate(self, prediction: Prediction | Estimate, images: SampleImages) -> Estimate:
        layers = [prediction.transmission, prediction.reflection if self.options.scores_reflection else None]
        levels = [self._levels(layer) for layer in layers if layer is not None]
        return Estimate(*(self.protocol.align(layer, images.transmission) for layer in levels))

    def _levels(self, image: Tensor | Levels) -> Levels:
        if isinstance(image, np.ndarray):
            return image
        require(image.isfinite().all(), "The prediction holds values that are not finite.")
        if self.protocol.rounds_to_8_bits:
            return to_pixels(image)
        channels_last = image.detach().cpu().reshape(image.shape[-3:]).permute(1, 2, 0).contiguous()
        return (channels_last.double().clamp(0, 1) * PEAK).numpy()

    def _true_reflection(self, images: SampleImages) -> Levels | None:
        if not self.options.scores_reflection:
            return None
        if self.options.reflection_truth == "residual":
            return self.protocol.drop_border(_residual(images.mixture, images.transmission))
        if images.reflection is None:
            raise UserError("It has no photographed reflection layer. Use --reflection_truth residual.")
        return self.protocol.drop_border(images.reflection)

    def _against(self, name: str, truth: Levels, reflection: Levels | None) -> Measure:
        """The metric with its truth bound, so that the output and the input share the work done on it."""
        if name in self._learned:
            return self._learned[name].against(truth)
        if name in REFLECTION_METRICS:
            return partial(self._closed_form[REFLECTION_METRICS[name]], truth=reflection)
        return partial(self._closed_form[name], truth=truth)

    def _measure(self, measures: dict[str, Measure], estimate: Estimate, mixture: Pixels) -> Measurement:
        transmission = reflection = self.protocol.drop_border(estimate.transmission)
        if self.options.scores_reflection:
            given = estimate.reflection
            reflection = self.protocol.drop_border(
                _residual(mixture, estimate.transmission) if given is None else given
            )
        measurement = Measurement(features=self._features(transmission))
        for name, measure in measures.items():
            try:
                measurement.values[name] = measure(reflection if name in REFLECTION_METRICS else transmission)
            except UndefinedError as reason:
                measurement.undefined[name] = str(reason)
        return measurement

    def _features(self, image: Levels) -> Features | None:
        return self._learned["fid"](image) if "fid" in self._learned and image.size else None


def _residual(mixture: Pixels, transmission: Levels) -> Levels:
    """clip(M − T), without leaving the type of T."""
    return np.maximum(mixture, transmission) - transmission
