"""The metrics as torchmetrics modules. The arithmetic is that of the functions which the scorer calls."""

import warnings
from abc import abstractmethod
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from typing import Any, Literal

import numpy as np
import torch
from torch import Tensor
from torchmetrics import Metric
from torchmetrics.utilities import dim_zero_cat

from sirr_bench._system.float32 import full_float32
from sirr_bench._system.hardware import no_autocast
from sirr_bench.errors import UserError, require
from sirr_bench.metrics.fid import frechet_distance
from sirr_bench.metrics.isolation import building
from sirr_bench.metrics.levels import PEAK, Levels, UndefinedError, to_levels, without_border
from sirr_bench.metrics.pixelwise import lmse, ncc, psnr
from sirr_bench.metrics.ssim import WINDOWS, ssim
from sirr_bench.metrics.weights import load_metrics

_SLACK = 0.5 / PEAK  # what arithmetic may leave outside [0, 1]


class _ImageMetric(Metric):
    """What all share. Networks are no submodules, so they stay out of a model's checkpoints and of its `train()`."""

    is_differentiable = False
    full_state_update = False
    per_image = True

    def __init__(self, *, rounded: bool = True, border: int = 0, **kwargs: Any) -> None:
        super().__init__(**kwargs)
        require(border >= 0, f"border must not be negative, and is {border}.")
        self.rounded, self.border = rounded, border

    def _levels(self, estimate: Tensor, truth: Tensor) -> tuple[Levels, Levels]:
        ours, theirs = to_levels(estimate, self.rounded), to_levels(truth, rounded=True)
        return without_border(ours, self.border), without_border(theirs, self.border)


class _Mean(_ImageMetric):
    """The mean of each image's score. An image that has none is left out, with a warning."""

    needs_target = True

    def __init__(self, *settings: object, **kwargs: Any) -> None:
        super().__init__(**kwargs)
        # A MetricCollection merges metrics whose states have equal names and, after one batch, equal values.
        self._state = f"sum and count of {type(self).__name__}{(self.rounded, self.border, *settings)}"
        self.add_state(self._state, torch.zeros(2, dtype=torch.float64), dist_reduce_fx="sum")

    @abstractmethod
    def _score(self, estimate: Tensor, truth: Tensor) -> float: ...

    def update(self, preds: Tensor, target: Tensor | None = None) -> None:
        for estimate, truth in _pairs(preds, target if self.needs_target else preds):
            try:
                score = self._score(estimate, truth)
            except UndefinedError as reason:
                warnings.warn(f"{type(self).__name__} leaves out an image: {reason}.", stacklevel=1)
            else:
                state = getattr(self, self._state)
                setattr(self, self._state, state + state.new_tensor([score, 1]))

    def compute(self) -> Tensor:
        total, count = getattr(self, self._state)
        return total / count


class PSNR(_Mean):
    """The mean of each image's PSNR, by default as the protocol `native` has it.

    Args:
        per_channel: The mean of three channels' PSNRs, as `errnet` and `dsrnet` have it.
        epsilon: Added to the MSE. `ntire` has pyiqa's 1e-8.
        kwargs: For this and the other metrics, `rounded=False` leaves the prediction unrounded (the target is always
            rounded to 8 bits, as a file is), and `border` drops pixels on each side. The rest go to `Metric`.
    """

    higher_is_better = True

    def __init__(self, per_channel: bool = False, epsilon: float = 0, **kwargs: Any) -> None:
        super().__init__(per_channel, epsilon, **kwargs)
        self.per_channel, self.epsilon = per_channel, epsilon

    def _score(self, estimate: Tensor, truth: Tensor) -> float:
        return psnr(*self._levels(estimate, truth), self.per_channel, self.epsilon)


class SSIM(_Mean):
    """SSIM averaged over RGB, with scikit-image's 7×7 `uniform` window or the 11×11 `gaussian` one of Wang et al.

    `pyiqa` is `gaussian` with the structure term clamped at zero.
    """

    higher_is_better = True

    def __init__(self, window: Literal["uniform", "gaussian", "pyiqa"] = "uniform", **kwargs: Any) -> None:
        super().__init__(window, **kwargs)
        require(window in WINDOWS, f"There is no SSIM window `{window}`. Choose from {', '.join(WINDOWS)}.")
        self.window = window

    def _score(self, estimate: Tensor, truth: Tensor) -> float:
        return ssim(*self._levels(estimate, truth), self.window)


class NCC(_Mean):
    """Pearson's correlation over all pixels and channels."""

    higher_is_better = True

    def _score(self, estimate: Tensor, truth: Tensor) -> float:
        return ncc(*self._levels(estimate, truth))


class LMSE(_Mean):
    """The local mean squared error of Grosse et al."""

    higher_is_better = False

    def _score(self, estimate: Tensor, truth: Tensor) -> float:
        return lmse(*self._levels(estimate, truth))


class _NetworkDistance(_Mean):
    higher_is_better = False
    _name: str

    def __init__(self, weights_folder: str | Path | None = None, **kwargs: Any) -> None:
        network = _load(self._name, weights_folder)
        super().__init__(network.digest, **kwargs)
        self._network = network

    def _score(self, estimate: Tensor, truth: Tensor) -> float:
        self._network.to(self.device)
        ours, theirs = self._levels(estimate, truth)
        return self._network.against(theirs)(ours)


class LPIPS(_NetworkDistance):
    """LPIPS v0.1 on AlexNet. Its weights are read from `weights_folder` or the cache, and downloaded if need be."""

    _name = "lpips"


class DISTS(_NetworkDistance):
    """DISTS on VGG-16, at full size. Its weights are found as those of `LPIPS` are."""

    _name = "dists"


class NIQE(_Mean):
    """NIQE as pyiqa has it by default. It needs no target. Its model is found as the weights of `LPIPS` are."""

    higher_is_better = False
    needs_target = False

    def __init__(self, weights_folder: str | Path | None = None, **kwargs: Any) -> None:
        model = _load("niqe", weights_folder)
        super().__init__(model.digest, **kwargs)
        self._model = model

    def _score(self, estimate: Tensor, truth: Tensor) -> float:
        ours, theirs = self._levels(estimate, truth)
        return self._model.against(theirs)(ours)


class FID(_ImageMetric):
    """The FID between all predictions and all targets, NaN below two. Its weights are found as those of `LPIPS` are."""

    higher_is_better = False
    per_image = False
    features: list[Tensor]

    def __init__(self, weights_folder: str | Path | None = None, **kwargs: Any) -> None:
        super().__init__(**kwargs)
        self._network = _load("fid", weights_folder)
        self.add_state("features", [], dist_reduce_fx="cat")

    def update(self, preds: Tensor, target: Tensor) -> None:
        self._network.to(self.device)
        for pair in _pairs(preds, target):
            ours, theirs = self._levels(*pair)
            both = np.stack([self._network.features(ours, theirs), self._network.features(theirs, theirs)])
            self.features.append(torch.tensor(both[None], device=self.device))

    def compute(self) -> Tensor:
        features = dim_zero_cat(self.features).cpu().numpy() if len(self.features) else np.empty((0, 2, 0))
        try:
            distance = frechet_distance(features[:, 0], features[:, 1])
        except UndefinedError:
            distance = torch.nan
        return torch.tensor(distance, dtype=torch.float64, device=self.device)


class PyIQA(_Mean):
    """The mean of `pyiqa.create_metric(name, **options)` over the images, which it is given unrounded and whole."""

    def __init__(self, name: str, options: dict | None = None, **kwargs: Any) -> None:
        require(not {"rounded", "border"} & kwargs.keys(), "PyIQA neither rounds nor crops. Give pyiqa's `options`.")
        super().__init__(name, options, **kwargs)
        self.name, self.options = name, options or {}
        with building(f"pyiqa:{name}"):
            model = _create_in_pyiqa(name, self.options)
        self._models = (model,)
        self.needs_target = model.metric_mode == "FR"
        object.__setattr__(self, "higher_is_better", not model.lower_better)  # Metric expects it of the class

    def _score(self, estimate: Tensor, truth: Tensor) -> float:
        images = [image[None].float() for image in (estimate, truth)[: 1 + self.needs_target]]
        with no_autocast(self.device):
            return float(self._models[0].to(self.device)(*images))


def _create_in_pyiqa(name: str, options: dict) -> Any:
    try:
        import pyiqa
    except ImportError as error:
        raise UserError(
            f"pyiqa:{name} needs pyiqa, which does not import ({error}). Its licence is non-commercial, so it is an "
            "extra: pip install 'sirr-bench[pyiqa]'."
        ) from error
    require(name in pyiqa.list_models(), f"pyiqa has no metric `{name}`. `pyiqa -ls` lists them.")
    require(
        "fid" not in name and name != "inception_score",
        f"pyiqa's {name} takes folders, not images. Use `fid`, or a class of torchmetrics.image.",
    )
    model = pyiqa.create_metric(name, device="cpu", **options)
    # It switches TensorFloat-32 on around its network, whatever the caller has set.
    model.net.forward = partial(_in_full_float32, model.net.forward)
    return model


def _in_full_float32(function: Callable[..., Any], *arguments: Any, **options: Any) -> Any:
    with full_float32():
        return function(*arguments, **options)


def _load(name: str, folder: str | Path | None) -> Any:
    return load_metrics([name], Path(folder) if folder else None, torch.device("cpu"), option=None)[0][name]


def _pairs(preds: Tensor, target: Tensor | None) -> Iterator[tuple[Tensor, Tensor]]:
    estimates, truths = _checked(preds, "preds"), _checked(target, "target")
    require(estimates.shape == truths.shape, f"preds is {tuple(estimates.shape)}, and target {tuple(truths.shape)}.")
    return zip(estimates, truths, strict=True)


def _checked(images: object, name: str) -> Tensor:
    """A batch in [0, 1], from one of floats or of bytes, or from a single image."""
    if not isinstance(images, Tensor):
        raise UserError(f"{name} must be a tensor of N×3×H×W, not {type(images).__name__}.")
    require(
        images.ndim in (3, 4) and images.shape[-3] == 3,
        f"{name} must be RGB with its channels first, N×3×H×W, not {tuple(images.shape)}.",
    )
    batch = images.detach() if images.ndim == 4 else images.detach()[None]
    if batch.dtype == torch.uint8:
        return batch / PEAK
    require(batch.is_floating_point(), f"{name} must be floats in [0, 1] or uint8, not {batch.dtype}.")
    low, high = map(float, batch.aminmax()) if batch.numel() else (0, 1)
    require(
        low >= -_SLACK and high <= 1 + _SLACK,
        f"{name} must be in [0, 1], and spans {low:.3g} to {high:.3g}. Rescale it, or clamp an output that overshoots.",
    )
    return batch.clamp(0, 1)
