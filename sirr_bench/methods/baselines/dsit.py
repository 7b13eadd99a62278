"""Hu, Wang and Guo, "Single Image Reflection Separation via Interactive Dual-Stream Transformers", NeurIPS 2024."""

import torch
from torch import Tensor, nn

from sirr_bench.config.recording import Recorded
from sirr_bench.errors import require
from sirr_bench.losses.term import Estimate
from sirr_bench.methods.baselines.backbones import Swin
from sirr_bench.methods.baselines.blocks import conv
from sirr_bench.methods.baselines.streams import GatedBlock, Spatial, gated_blocks, halving, one_stream
from sirr_bench.methods.baselines.windows import WindowAttention
from sirr_bench.methods.linear import replace_linear_layers

_HEADS = (1, 2, 4, 8, 8)  # from full size to a sixteenth


class DSIT(Recorded, nn.Module):
    """A two-stream U-Net that merges a frozen Swin's features into its own, and decodes by attention in windows.

    Args:
        width: Channels at full size. Swin starts with four times as many.
        blocks: Attention blocks at each size of the decoder, from a sixteenth to full size.
        gated: MuGI blocks after those, and at each size of the encoder.
        window: The side of the attention's windows, in Swin too.
        backbone_blocks: Blocks of each of Swin's stages.
        backbone_weights: Where training gets Swin's: `authors` (a download), a folder with their file, or `random`.
    """

    size_multiple = 32

    def __init__(
        self,
        width: int = 48,
        blocks: tuple[int, int, int, int, int] = (12, 8, 4, 2, 2),
        gated: int = 2,
        window: int = 12,
        backbone_blocks: tuple[int, int, int, int] = (2, 2, 18, 2),
        backbone_weights: str = "authors",
    ) -> None:
        super().__init__()
        require(width > 0 and width % 6 == 0, f"DSIT's width must be a multiple of 6, for its heads, not {width}.")
        require(gated > 0 and window > 1, "DSIT needs at least one gated block, and a window of at least 2.")

        def attention(level: int) -> nn.Module:
            return _DualAttention(width << level, _HEADS[level], window)

        def decoder(level: int, count: int) -> nn.Sequential:
            """It ends at the size and the width of the next finer level, if there is one."""
            first, narrow = [attention(level) for _ in range(count)], (width << level) // 4
            if level == 0:
                return nn.Sequential(*first, *gated_blocks(width, gated))
            shuffle, widen = Spatial(nn.PixelShuffle(2)), nn.Linear(narrow, 2 * narrow)
            return nn.Sequential(*first, shuffle, *gated_blocks(narrow, gated), widen)

        self.swin = Swin(backbone_weights, 4 * width, backbone_blocks, window)
        self.stem = Spatial(conv(3, width))
        self.encoders = nn.ModuleList(
            nn.Sequential(*gated_blocks(width << level, gated), halving(width << level)) for level in range(5)
        )
        self.merges = nn.ModuleList(nn.Sequential(attention(level)) for level in (2, 3, 4))
        self.merges.append(nn.Sequential(Spatial(nn.PixelShuffle(2)), attention(3), nn.Linear(8 * width, 16 * width)))
        self.decoders = nn.ModuleList(map(decoder, (4, 3, 2, 1, 0), blocks))
        self.head = Spatial(conv(width, 3))
        self.residue = nn.Sequential(GatedBlock(width, scales=(1, 1)), Spatial(conv(width, 3)), nn.Tanh())
        replace_linear_layers(self)

    def forward(self, mixture: Tensor) -> Estimate:
        skips = [self.stem(one_stream(mixture))]
        for encode in self.encoders:
            skips.append(encode(skips[-1]))
        skips[2:] = map(_merged, self.merges, self.swin(mixture), skips[2:])
        streams = skips.pop()
        for decode in self.decoders:
            streams = decode(streams + skips.pop())
        transmission, reflection = self.head(streams).movedim(-1, 2)
        extras = {"residue": self.residue(streams[:1] + streams[1:])[0].movedim(-1, 1)} if self.training else {}
        return Estimate(transmission, reflection, extras)


def _merged(merge: nn.Module, prior: Tensor, streams: Tensor) -> Tensor:
    """Here the two that attend are Swin's features and a layer's own. Both layers run as one batch."""
    pairs = torch.stack([prior.to(streams.dtype).expand_as(streams), streams]).flatten(1, 2)
    return torch.add(*merge(pairs)).unflatten(0, streams.shape[:2])


class _DualAttention(nn.Module):
    """Attention within each stream plus attention over both, then the first half of a MuGI block."""

    def __init__(self, width: int, heads: int, window: int) -> None:
        super().__init__()
        self.norm = nn.LayerNorm(width)
        self.within = WindowAttention(width, heads, window)
        self.across = WindowAttention(width, heads, window, joined=2)
        self.scale = nn.Parameter(torch.zeros(width))
        self.feedforward = GatedBlock(width, scales=(1,))

    def forward(self, streams: Tensor) -> Tensor:
        normalised = self.norm(streams)
        attended = self.within(normalised) + self.across(normalised)
        return self.feedforward(torch.addcmul(streams, attended, self.scale))  # float32 from here, under autocast too
