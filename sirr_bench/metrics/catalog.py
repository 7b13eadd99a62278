"""What each metric is called and how it reads. Importable without torch."""

from dataclasses import dataclass
from typing import Any

from numpy.typing import NDArray

#: What metrics are given: height × width × RGB in [0, 255], as uint8 when rounded to 8 bits and float64 when not.
Levels = NDArray[Any]
PEAK = 255


class UndefinedError(Exception):
    """The metric has no value for this input. The message is the reason."""


def require_sides(image: Levels, least: int) -> None:
    if min(image.shape[:2]) < least:
        raise UndefinedError(f"it needs {least} pixels a side")


@dataclass(frozen=True)
class Metric:
    label: str
    higher_is_better: bool
    decimals: int
    definition: str  # recorded with results: two that differ here are not ranked
    per_image: bool = True

    @property
    def heading(self) -> str:
        return f"{self.label} {'↑' if self.higher_is_better else '↓'}"


METRICS = {
    "psnr": Metric("PSNR", True, 2, "the protocol's PSNR"),
    "ssim": Metric("SSIM", True, 4, "the protocol's SSIM"),
    "lpips": Metric("LPIPS", False, 4, "AlexNet v0.1"),
    "niqe": Metric("NIQE", False, 3, "pyiqa's default: YIQ luma, 96-pixel blocks"),
    "fid": Metric("FID", False, 2, "2,048 FID-Inception features, bicubic resize, against the truth", per_image=False),
    "ncc": Metric("NCC", True, 4, "one Pearson correlation over all pixels and channels"),
    "lmse": Metric("LMSE", False, 4, "20-pixel windows, stride 10, one scale a window and channel"),
    "reflection_psnr": Metric("R-PSNR", True, 2, "the protocol's PSNR of the reflection layer"),
    "reflection_ssim": Metric("R-SSIM", True, 4, "the protocol's SSIM of the reflection layer"),
}
DEFAULT_METRICS = ("psnr", "ssim", "lpips", "niqe", "fid")
REFLECTION_METRICS = {"reflection_psnr": "psnr", "reflection_ssim": "ssim"}
