"""The dual-stream RDDM on its paper's network."""

from collections.abc import Sequence
from typing import Any

from sirr_bench.errors import require
from sirr_bench.methods.rddm.blocks import GROUPS
from sirr_bench.methods.rddm.denoising import ResidualDenoising
from sirr_bench.methods.rddm.network import UNet


class RDDM(ResidualDenoising):
    """The dual-stream residual denoising diffusion model. The defaults are the paper's.

    Args:
        reflection_branch: Also predict the reflection layer. Without it the network is the original RDDM's.
        width: Channels at the first scale.
        multipliers: The width at each scale, in multiples of the first.
        reduction: Run the network at this fraction of the resolution, which makes it that much cheaper on each side.
        linear_attention: Keep the linear attention layer of every stage.
    """

    network: UNet

    def __init__(
        self,
        reflection_branch: bool = True,
        width: int = 64,
        multipliers: Sequence[int] = (1, 2, 4, 8),
        reduction: int = 1,
        linear_attention: bool = True,
        **options: Any,
    ) -> None:
        super().__init__(**options)
        require(width > 0 and width % GROUPS == 0, f"RDDM's width must be a multiple of {GROUPS}, not {width}.")
        require(min(multipliers, default=0) > 0 and reduction > 0, "RDDM's multipliers and reduction must be positive.")
        self.network = UNet(1 + reflection_branch, width, multipliers, reduction, linear_attention=linear_attention)
        self.size_multiple = self.network.size_multiple
