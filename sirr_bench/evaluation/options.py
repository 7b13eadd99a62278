"""What the user chooses about scoring."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Literal

from sirr_bench.errors import require
from sirr_bench.evaluation.protocols import protocol_named
from sirr_bench.metrics.catalog import DEFAULT_METRICS, METRICS, REFLECTION_METRICS

ReflectionTruth = Literal["residual", "photographed"]


@dataclass
class ScoringOptions:
    protocol: str = "native"
    metrics: Sequence[str] = DEFAULT_METRICS
    reflection_truth: ReflectionTruth = "residual"  # clip(M − T), or the layer that the set supplies
    weights_folder: Path | None = None  # None: the cache

    def __post_init__(self) -> None:
        protocol_named(self.protocol)
        choices = f"Choose from {', '.join(METRICS)}, as in --metrics '[psnr, ssim]'."
        require(self.metrics, f"No metric was asked for. {choices}")
        for name in self.metrics:
            require(name in METRICS, f"There is no metric `{name}`. {choices}")
        self.metrics = tuple(name for name in METRICS if name in self.metrics)

    @property
    def scores_reflection(self) -> bool:
        return any(name in REFLECTION_METRICS for name in self.metrics)

    @property
    def needs_photographed_reflection(self) -> bool:
        return self.scores_reflection and self.reflection_truth == "photographed"
