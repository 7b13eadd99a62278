"""Hu and Guo, "Single Image Reflection Separation via Component Synergy", ICCV 2023.

The two streams share their weights, so they run as one tensor of shape streams × N × H × W × C. With the channels
last, layer norms and 1×1 convolutions are single library calls. While the streams are still equal there is only one,
and the first scale that tells them apart broadcasts it to two.
"""

from collections.abc import Sequence

import torch
from torch import Tensor, nn

from sirr_bench.config.recording import Recorded
from sirr_bench.errors import require
from sirr_bench.losses.term import Estimate
from sirr_bench.losses.vgg import FIRST_RELUS, Vgg
from sirr_bench.methods.baselines.blocks import conv


class DSRNetwork(Recorded, nn.Module):
    """A two-stream U-Net over a pyramid of VGG features. The defaults are DSRNet-L.

    Args:
        width: Channels at full size.
        encoder: Blocks at each size on the way down.
        middle: Blocks at the smallest size.
        decoder: Blocks at each size on the way up.
        residue: Blocks of the residue's head, before and after it joins the streams. Only training runs them.
        vgg_width: Channels of VGG's first block. Only a random VGG can be narrower than 64.
    """

    def __init__(
        self,
        width: int = 64,
        encoder: tuple[int, ...] = (2, 2, 4, 8),
        middle: int = 12,
        decoder: tuple[int, ...] = (2, 2, 2, 2),
        residue: tuple[int, int] = (2, 4),
        vgg_width: int = 64,
    ) -> None:
        super().__init__()
        require(len(encoder) == len(decoder), "DSRNet's encoder and decoder must list equally many sizes.")
        self.size_multiple = max(16, 2 ** len(encoder))
        widths = [width << level for level in range(len(encoder))]
        self.vgg = Vgg(FIRST_RELUS, vgg_width)
        self.pyramid = _Pyramid(self.vgg.widths, width)
        self.encoders = nn.ModuleList(map(_blocks, widths, encoder))
        self.downs = nn.ModuleList(_Spatial(nn.Conv2d(before, 2 * before, 2, stride=2)) for before in widths)
        self.middle = _blocks(2 * widths[-1], middle)
        self.ups = nn.ModuleList(_doubling(2 * after, after, bias=False) for after in reversed(widths))
        self.decoders = nn.ModuleList(map(_blocks, reversed(widths), decoder))
        self.head = _Spatial(conv(width, 3))
        self.residue = _Residue(width, *residue)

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

    def __init__(self, tap_widths: Sequence[int], width: int) -> None:
        super().__init__()
        finest, narrow = tap_widths[0], tap_widths[0] // 2
        self.taps = nn.ModuleList(map(_GatedBlock, tap_widths))
        self.enlarge = _Spatial(nn.UpsamplingBilinear2d(scale_factor=2))
        self.merges = nn.ModuleList(
            nn.Sequential(_doubling(4 * after, after), _GatedBlock(after)) for after in reversed(tap_widths[:3])
        )
        self.merges.append(
            nn.Sequential(
                nn.Linear(2 * finest, 2 * finest),
                _GatedBlock(2 * finest),
                nn.Linear(2 * finest, narrow),
                _GatedBlock(narrow),
            )
        )
        self.image = nn.Sequential(_Spatial(conv(3, narrow)), _GatedBlock(narrow))
        self.fuse = nn.Linear(2 * narrow, width)

    def forward(self, image: Tensor, taps: list[Tensor]) -> Tensor:
        deepest, *blocks = reversed(self.taps)
        streams = self.enlarge(deepest(_one_stream(taps.pop())))
        for block, merge in zip(blocks, self.merges, strict=True):
            streams = merge(torch.cat([streams, block(_one_stream(taps.pop()))], dim=-1))
        return self.fuse(torch.cat([streams, self.image(_one_stream(image))], dim=-1))


class _Residue(nn.Module):
    """Φ, the part of the mixture that the sum of the layers leaves unexplained."""

    def __init__(self, width: int, apart: int, joined: int) -> None:
        super().__init__()
        self.widen = nn.Linear(width, 2 * width)
        self.apart = _blocks(2 * width, apart, scales=(2, 2))
        self.joined = _blocks(4 * width, joined, scales=(1, 1))
        self.head = _Spatial(conv(4 * width, 3))

    def forward(self, streams: Tensor) -> Tensor:
        joined = torch.cat(self.apart(self.widen(streams)).chunk(2), dim=-1)
        return self.head(self.joined(joined))[0].movedim(-1, 1).tanh()


class _GatedBlock(nn.Module):
    """The MuGI block. Each of its two residual halves has one zero-initialised scale, or one a stream (`scales`)."""

    def __init__(self, width: int, scales: tuple[int, int] = (2, 1)) -> None:
        super().__init__()
        self.norms = nn.ModuleList(nn.LayerNorm(width, eps=1e-6) for _ in range(2))
        self.widen = nn.ModuleList(nn.Linear(width, 2 * width) for _ in range(2))
        self.depthwise = _Spatial(nn.Conv2d(2 * width, 2 * width, 3, padding=1, groups=2 * width))
        self.attention = nn.Linear(width, width)
        self.project = nn.ModuleList(nn.Linear(width, width) for _ in range(2))
        self.scales = nn.ParameterList(torch.zeros(streams, width) for streams in scales)

    def forward(self, streams: Tensor) -> Tensor:
        gated = _gate(self.depthwise(self.widen[0](self.norms[0](streams))))
        streams = self._add(0, streams, gated * self.attention(gated.mean(dim=(2, 3), keepdim=True)))
        return self._add(1, streams, _gate(self.widen[1](self.norms[1](streams))))

    def _add(self, half: int, streams: Tensor, gated: Tensor) -> Tensor:
        scale = self.scales[half].to(streams.dtype)[:, None, None, None]
        return torch.addcmul(streams, self.project[half](gated), scale)


def _gate(streams: Tensor) -> Tensor:
    """A stream's first half of channels, times the other stream's second half."""
    own, offered = streams.chunk(2, dim=-1)
    return own * offered.flip(0)


class _Spatial(nn.Module):
    """Runs a layer for NCHW images on the streams. Nothing is copied: it sees a channels-last batch."""

    def __init__(self, layer: nn.Module) -> None:
        super().__init__()
        self.layer = layer

    def forward(self, streams: Tensor) -> Tensor:
        return self.layer(streams.flatten(0, 1).movedim(-1, 1)).movedim(1, -1).unflatten(0, streams.shape[:2])


def _one_stream(images: Tensor) -> Tensor:
    return images.movedim(1, -1)[None]


def _blocks(width: int, count: int, scales: tuple[int, int] = (2, 1)) -> nn.Sequential:
    return nn.Sequential(*(_GatedBlock(width, scales) for _ in range(count)))


def _doubling(before: int, after: int, bias: bool = True) -> nn.Sequential:
    return nn.Sequential(nn.Linear(before, 4 * after, bias=bias), _Spatial(nn.PixelShuffle(2)))
