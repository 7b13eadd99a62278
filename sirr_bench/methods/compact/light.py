"""The light U-Net as a method."""

from collections.abc import Sequence
from typing import Any

from torch import nn

from sirr_bench.errors import require
from sirr_bench.methods.compact.light_unet import LightUNet
from sirr_bench.methods.rddm.denoising import ResidualDenoising


class Light(ResidualDenoising):
    """A U-Net without normalisation or attention, which gives a gain and an offset for each block of pixels.

    Args:
        reflection_branch: Also predict the reflection layer.
        width: The unit of the scales' widths.
        multipliers: The width at each scale, in that unit.
        reduction: The side of the blocks.
        view_sizes: Inference averages its answers for copies shrunk to the area of squares with these sides.
    """

    inference_settings = (*ResidualDenoising.inference_settings, "view_sizes")
    tile_size = None
    network: LightUNet

    def __init__(
        self,
        reflection_branch: bool = True,
        width: int = 64,
        multipliers: Sequence[int] = (1, 2, 4, 8),
        reduction: int = 1,
        view_sizes: Sequence[int] = (128, 192, 256, 384),
        **options: Any,
    ) -> None:
        super().__init__(**options)
        require(
            min(width, reduction, min(multipliers, default=0), min(view_sizes, default=0)) > 0,
            "Light needs a positive width and reduction, and at least one of multipliers and view_sizes, all positive.",
        )
        self.network = LightUNet(1 + reflection_branch, width, multipliers, reduction, view_sizes)

    def compiled_parts(self) -> list[nn.Module]:
        """How many views there are, and which are resized, depends on the image's size."""
        return [self.network.trunk, *self.network.heads]
