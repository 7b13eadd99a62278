"""RDDM's U-Net, with a stem and a head for each stream around one shared trunk (Hsu and Lee, Sec. III-A)."""

from collections.abc import Sequence
from itertools import pairwise

import torch
from torch import Tensor, nn
from torch.nn import functional as F

from sirr_bench.methods.rddm.blocks import Attention, Enlarge, LinearAttention, ResidualBlock, TimeEmbedding


def block_statistics(state: Tensor, mixture: Tensor, side: int) -> list[Tensor]:
    """What a reduced network sees of each block of pixels, shifted and scaled to about unit range.

    A reflection lifts the darkest value and flattens the texture. Given logarithms of both, a small network learns
    more in a short run than it does from the pixels themselves.
    """
    mean = F.avg_pool2d(mixture, side)
    darkest = (1 - F.max_pool2d(-mixture, side)) / 2
    variance = (F.avg_pool2d(mixture.square(), side) - mean.square()).clamp(min=0)
    detail = mixture - F.avg_pool2d(F.pad(mixture, (1, 1, 1, 1), "replicate"), 3, stride=1)
    return [
        2 * (F.avg_pool2d(state, side) - mean),
        2 * mean,
        (darkest + 0.02).log() + 1.5,
        (variance + 1e-4).log() / 2 + 3,
        (F.avg_pool2d(detail.square(), side) + 1e-5).log() / 2 + 4,
    ]


class Stream(nn.Module):
    """The layers that belong to one output.

    With a `reduction` above 1, the stem reads `block_statistics`, and the head gives a gain and an offset for each
    block of pixels, which are interpolated and applied to the full-size mixture.
    """

    def __init__(self, width: int, reduction: int, *, own_block: bool) -> None:
        super().__init__()
        self.reduction = reduction
        self.stem = nn.Conv2d(6, width, 7, padding=3) if reduction == 1 else nn.Conv2d(15, width, 3, padding=1)
        self.stem_block = ResidualBlock(width, width, 4 * width) if own_block else None
        self.head_block = ResidualBlock(2 * width, width, 4 * width)
        self.head = nn.Conv2d(width, 3 if reduction == 1 else 6, 1)
        if reduction > 1:
            for parameter in self.head.parameters():
                nn.init.zeros_(parameter)

    def enter(self, inputs: Tensor, time: Tensor) -> Tensor:
        features = self.stem(inputs)
        return features if self.stem_block is None else self.stem_block(features, time)

    def leave(self, trunk: Tensor, entered: Tensor, mixture: Tensor, time: Tensor) -> Tensor:
        output = self.head(self.head_block(torch.cat([trunk, entered], dim=1), time)).float()
        if self.reduction == 1:
            return output
        gain, offset = F.interpolate(output, scale_factor=self.reduction, mode="bilinear").chunk(2, dim=1)
        brightness = (mixture + 1) / 2
        return gain * brightness + offset / (4 * brightness + 0.8)  # in sRGB, added light lifts shadows the most


class Stage(nn.Module):
    """Two residual blocks, attention, and the convolution that leads to the next scale."""

    def __init__(self, inputs: int, width: int, time_width: int, resample: nn.Module, *, attention: bool) -> None:
        super().__init__()
        self.first = ResidualBlock(inputs, width, time_width)
        self.second = ResidualBlock(inputs, width, time_width)
        self.attention = LinearAttention(width) if attention else nn.Identity()
        self.resample = resample

    def descend(self, features: Tensor, time: Tensor, skips: list[Tensor]) -> Tensor:
        skips.append(self.first(features, time))
        skips.append(self.attention(self.second(skips[-1], time)))
        return self.resample(skips[-1])

    def ascend(self, features: Tensor, time: Tensor, skips: list[Tensor]) -> Tensor:
        for block in (self.first, self.second):
            features = block(torch.cat([features, skips.pop()], dim=1), time)
        return self.resample(self.attention(features))


class UNet(nn.Module):
    def __init__(
        self, streams: int, width: int, multipliers: Sequence[int], reduction: int, *, linear_attention: bool
    ) -> None:
        super().__init__()
        self.reduction = reduction
        self.size_multiple = reduction * 2 ** (len(multipliers) - 1)
        time_width = 4 * width
        widths = [width, *(width * multiplier for multiplier in multipliers)]
        self.time = TimeEmbedding(width)
        self.streams = nn.ModuleList(Stream(width, reduction, own_block=streams > 1) for _ in range(streams))
        self.down, self.up = nn.ModuleList(), nn.ModuleList()
        for level, (narrow, wide) in enumerate(pairwise(widths)):
            deepest = level == len(multipliers) - 1
            shrink = nn.Conv2d(narrow, wide, 3, padding=1) if deepest else nn.Conv2d(narrow, wide, 4, 2, padding=1)
            enlarge = (
                Enlarge(wide, narrow) if level else nn.Sequential(nn.Identity(), nn.Conv2d(wide, narrow, 3, padding=1))
            )
            self.down.append(Stage(narrow, narrow, time_width, shrink, attention=linear_attention))
            self.up.insert(0, Stage(wide + narrow, wide, time_width, enlarge, attention=linear_attention))
        self.before_attention = ResidualBlock(widths[-1], widths[-1], time_width)
        self.attention = Attention(widths[-1])
        self.after_attention = ResidualBlock(widths[-1], widths[-1], time_width)

    def forward(self, state: Tensor, timestep: Tensor, mixture: Tensor) -> list[Tensor]:
        """One float32 image a stream."""
        time = self.time(timestep)
        planes = [state, mixture] if self.reduction == 1 else block_statistics(state, mixture, self.reduction)
        inputs = torch.cat(planes, dim=1)
        streams: list[Stream] = list(self.streams)  # type: ignore[arg-type]
        entered = [stream.enter(inputs, time) for stream in streams]
        features = sum(entered[1:], entered[0])
        skips: list[Tensor] = []
        for stage in self.down:
            features = stage.descend(features, time, skips)  # type: ignore[operator]
        features = self.after_attention(self.attention(self.before_attention(features, time)), time)
        for stage in self.up:
            features = stage.ascend(features, time, skips)  # type: ignore[operator]
        return [stream.leave(features, own, mixture, time) for stream, own in zip(streams, entered, strict=True)]
