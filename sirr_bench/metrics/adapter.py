"""Any torchmetrics Metric, driven as the scorer drives ours: one image at a time, in grey levels."""

import inspect
import math
import pkgutil
import sys
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from copy import deepcopy
from pathlib import Path
from typing import Any
from unittest.mock import patch

import numpy as np
import torch
from torch import Tensor
from torchmetrics import Metric

from sirr_bench._system.float32 import full_float32
from sirr_bench._system.hardware import default_device, no_autocast
from sirr_bench.config.parser import Parser
from sirr_bench.errors import UserError, require
from sirr_bench.metrics.catalog import MetricInfo
from sirr_bench.metrics.choices import OutsideMetric
from sirr_bench.metrics.definitions import definition_of, library_of
from sirr_bench.metrics.isolation import building, seeded
from sirr_bench.metrics.levels import PEAK, Levels, UndefinedError


class Adapter:
    """A metric's `update` takes (preds, target), or preds alone, or (images, real) as that of FID does."""

    def __init__(self, choice: OutsideMetric) -> None:
        self.name = choice.name
        with building(self.name):
            metric = _instantiate(choice) if choice.metric is None else deepcopy(choice.metric)
        require(isinstance(metric, Metric), f"{self.name} is not an instance of torchmetrics.Metric.")
        self.metric: Metric = metric.eval()
        for part in metric.modules():
            if isinstance(part, Metric):
                part.distributed_available_fn = _alone  # ranks exchange records instead
                part.reset()
                _set_to_unit_range(part, self.name)
        parameters = inspect.signature(metric.update).parameters
        self._takes_real = "real" in parameters
        self._takes_target = sum(each.kind != each.VAR_KEYWORD for each in parameters.values()) > 1
        self.needs_truth = self._takes_target and getattr(metric, "needs_target", True)
        of_library = type(metric).update.__module__.startswith("torchmetrics.")
        self._has_inception = of_library and getattr(metric, "feature_network", None) == "inception"
        self.info = self._info(choice)

    def _info(self, choice: OutsideMetric) -> MetricInfo:
        higher = self.metric.higher_is_better if choice.higher_is_better is None else choice.higher_is_better
        require(higher is not None, f"{self.name} does not say which way is better. Give it `higher_is_better`.")
        of_set = self._takes_real or self._has_inception
        per_image = getattr(self.metric, "per_image", not of_set) if choice.per_image is None else choice.per_image
        require(not (per_image and of_set), f"{self.name} scores a whole set, so it cannot be `per_image`.")
        return MetricInfo(
            self.name, bool(higher), 4, definition_of(self.metric), bool(per_image), *library_of(self.metric)
        )

    def to(self, device: torch.device | None) -> None:
        self.metric.to(device or default_device())

    def against(self, truth: Levels) -> Callable[[Levels], float]:
        return lambda estimate: self.of_set([estimate], [truth])

    def features(self, image: Levels, truth: Levels) -> Any:
        """What a metric of the whole set needs of one image: its Inception features, or else the image itself."""
        if not self._has_inception:
            return image
        found: list[Tensor] = []
        network = self.metric.get_submodule("inception")
        with self._running(), network.register_forward_hook(lambda _, __, output: found.append(output)):
            self.metric.update(self._tensor(image), **{"real": True} if self._takes_real else {})
        return found[0].cpu().numpy()

    def of_set(self, estimates: Sequence[Any], truths: Sequence[Any]) -> float:
        """The score of some images, from their `features`."""
        with self._running():
            for estimate, truth in zip(estimates, truths, strict=True):
                if self._takes_real:
                    self._update(estimate, real=False)
                    self._update(truth, real=True)
                else:
                    self._update(*(estimate, truth)[: 1 + self._takes_target])
            value = self.metric.compute()
            value = value[0] if isinstance(value, tuple) else value  # KID adds its standard deviation
            require(
                isinstance(value, float | int) or (isinstance(value, Tensor) and value.numel() == 1),
                f"{self.name} must compute one number.",
            )
            score = float(value)
        if not math.isfinite(score):
            raise UndefinedError(f"it gives {score}")
        return score

    def _update(self, *features: Any, **options: bool) -> None:
        if not self._has_inception:
            self.metric.update(*map(self._tensor, features), **options)
            return
        known = torch.tensor(features[0], device=self.metric.device)
        with patch.object(self.metric.inception, "forward", lambda _: known):
            self.metric.update(self._tensor(np.zeros((1, 1, 3))), **options)

    def _tensor(self, image: Levels) -> Tensor:
        levels = torch.tensor(image, dtype=torch.float32, device=self.metric.device).permute(2, 0, 1)[None].contiguous()
        takes_bytes = self._has_inception and not self.metric.normalize
        return levels.round().byte() if takes_bytes else levels / PEAK

    @contextmanager
    def _running(self) -> Iterator[None]:
        with seeded(self.metric.device), torch.inference_mode(False), torch.no_grad(), no_autocast(self.metric.device):
            try:
                with full_float32():
                    yield
            except torch.OutOfMemoryError:
                raise
            except (ValueError, RuntimeError, AssertionError) as error:  # how they refuse an image that is too small
                raise UndefinedError(str(error).partition("\n")[0].rstrip(". ") or repr(error)) from error
            finally:
                self.metric.reset()


def _instantiate(choice: OutsideMetric) -> Any:
    with patch.object(sys, "path", [*sys.path, str(Path.cwd())]):
        try:
            kind = pkgutil.resolve_name(choice.class_path)
        except (ImportError, AttributeError, ValueError) as error:
            raise UserError(f"The metric {choice.class_path} does not import: {error}.") from error
        require(
            inspect.isclass(kind) and issubclass(kind, Metric),
            f"{choice.class_path} is not a subclass of torchmetrics.Metric.",
        )
        parser = Parser()
        parser.add_class_arguments(kind, "metric", fail_untyped=False)
        ranges = {key: value for key, value in _UNIT_RANGE.items() if _takes(kind, key)}
        try:
            return parser.instantiate(parser.parse_object({"metric": ranges | (choice.init_args or {})})).metric
        except UserError as error:
            raise UserError(str(error).replace("`metric.", f"`{choice.name}.init_args.")) from error


_UNIT_RANGE = {"data_range": 1.0, "normalize": True}


def _takes(kind: type, key: str) -> bool:
    """MS-SSIM has a `normalize` of another meaning, and a user's own class may have."""
    parameter = inspect.signature(kind.__init__).parameters.get(key)  # type: ignore[misc]
    of_library = kind.__init__.__module__.startswith("torchmetrics.")  # type: ignore[misc]
    return parameter is not None and (key == "data_range" or (of_library and parameter.default is False))


def _set_to_unit_range(metric: Any, name: str) -> None:
    """Left alone, torchmetrics' SSIM takes the range from each image, and its LPIPS expects [−1, 1]."""
    if getattr(metric, "data_range", 1) is None:
        metric.data_range = 1.0
    span = getattr(metric, "data_range", 1)
    require(
        tuple(span) == (0, 1) if isinstance(span, Sequence) else span == 1,
        f"{name} has a data_range of {span}, and is given images in [0, 1]. Set data_range to 1.0.",
    )
    if _takes(type(metric), "normalize") and not hasattr(metric, "inception"):
        metric.normalize = True


def _alone() -> bool:
    return False
