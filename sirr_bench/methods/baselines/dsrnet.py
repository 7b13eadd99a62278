"""Hu and Guo, "Single Image Reflection Separation via Component Synergy", ICCV 2023."""

from collections.abc import Callable, Sequence
from functools import partial

import torch
from torch import Tensor, nn

from sirr_bench.config.recording import Recorded
from sirr_bench.errors import require
from sirr_bench.losses.term import Estimate
from sirr_bench.losses.vgg import FIRST_RELUS, Vgg
from sirr_bench.methods.baselines.blocks import conv
from sirr_bench.methods.baselines.streams import GatedBlock, Spatial, doubling, gated_blocks, halving, one_stream
from sirr_bench.methods.linear import replace_linear_layers


class DSRNetwork(Recorded, nn.Module):
    """A two-stream U-Net over a pyramid of VGG features. The defaults are DSRNet-L.

    Args:
        width: Channels at full size.
        encoder: Blocks at each size on the way down.
        middle: Blocks at the smallest size.
        decoder: Blocks at each size on the way up.
        residue: Blocks of the residue's head, before and after it joins the streams. Only training runs them.
        vgg_width: Channels of VGG's first block. Only a random VGG can be narrower than 64.
        separate_scales: Give each stream its own scale in a block's second half too, as XReflection does.
    """

    def __init__(
        self,
        width: int = 64,
        encoder: tuple[int, ...] = (2, 2, 4, 8),
        middle: int = 12,
        decoder: tuple[int, ...] = (2, 2, 2, 2),
        residue: tuple[int, int] = (2, 4),
        vgg_width: int = 64,
        separate_scales: bool = False,
    ) -> None:
        super().__init__()
        require(len(encoder) == len(decoder), "DSRNet's encoder and decoder must list equally many sizes.")
        self.size_multiple = max(16, 2 ** len(encoder))
        widths = [width << level for level in range(len(encoder))]
        scales = (2, 2 if separate_scales else 1)
        blocks = partial(gated_blocks, scales=scales)
        self.vgg = Vgg(FIRST_RELUS, vgg_width)
        self.pyramid = _Pyramid(self.vgg.widths, width, partial(GatedBlock, scales=scales))
        self.encoders = nn.ModuleList(map(blocks, widths, encoder))
        self.downs = nn.ModuleList(map(halving, widths))
        self.middle = blocks(2 * widths[-1], middle)
        self.ups = nn.ModuleList(doubling(2 * after, after, bias=False) for after in reversed(widths))
        self.decoders = nn.ModuleList(map(blocks, reversed(widths), decoder))
        self.head = Spatial(conv(width, 3))
        self.residue = _Residue(width, *residue)
        replace_linear_layers(self)

    def forward(self, mixture: Tensor) -> Estimate:
        streams = self.pyramid(mixture, self.vgg(mixture))
        skips = []
        for encode, down in zip(self.encoders, self.downs, strict=True):
            skips.append(encode(streams))
            streams = down(skips[-1])
        streams = self.middle(streams)
        for up, decode in zip(self.ups, self.decoders, strict=True):
            streams = decode(up(streams) + skips.pop())
        transmission, reflection = self.head(streams).movedim(-1, 2)
        return Estimate(transmission, reflection, {"residue": self.residue(streams)} if self.training else {})


class _Pyramid(nn.Module):
    """Merges VGG's five maps from coarse to fine, and at last the image."""

    def __init__(self, tap_widths: Sequence[int], width: int, block: Callable[[int], nn.Module]) -> None:
        super().__init__()
        finest, narrow = tap_widths[0], tap_widths[0] // 2
        self.taps = nn.ModuleList(map(block, tap_widths))
        self.enlarge = Spatial(nn.UpsamplingBilinear2d(scale_factor=2))
        self.merges = nn.ModuleList(
            nn.Sequential(doubling(4 * after, after), block(after)) for after in reversed(tap_widths[:3])
        )
        self.merges.append(
            nn.Sequential(
                nn.Linear(2 * finest, 2 * finest),
                block(2 * finest),
                nn.Linear(2 * finest, narrow),
                block(narrow),
            )
        )
        self.image = nn.Sequential(Spatial(conv(3, narrow)), block(narrow))
        self.fuse = nn.Linear(2 * narrow, width)

    def forward(self, image: Tensor, taps: list[Tensor]) -> Tensor:
        deepest, *blocks = reversed(self.taps)
        streams = self.enlarge(deepest(one_stream(taps.pop())))
        for block, merge in zip(blocks, self.merges, strict=True):
            streams = merge(torch.cat([streams, block(one_stream(taps.pop()))], dim=-1))
        return self.fuse(torch.cat([streams, self.image(one_stream(image))], dim=-1))


class _Residue(nn.Module):
    """Φ, the part of the mixture that the sum of the layers leaves unexplained."""

    def __init__(self, width: int, apart: int, joined: int) -> None:
        super().__init__()
        self.widen = nn.Linear(width, 2 * width)
        self.apart = gated_blocks(2 * width, apart, scales=(2, 2))
        self.joined = gated_blocks(4 * width, joined, scales=(1, 1))
        self.head = Spatial(conv(4 * width, 3))

    def forward(self, streams: Tensor) -> Tensor:
        joined = torch.cat(self.apart(self.widen(streams)).chunk(2), dim=-1)
        return self.head(self.joined(joined))[0].movedim(-1, 1).tanh()
