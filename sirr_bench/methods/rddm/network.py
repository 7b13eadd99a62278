"""RDDM's U-Net, with a stem and a head for each stream around one shared trunk (Hsu and Lee, Sec. III-A)."""

from collections.abc import Sequence
from itertools import pairwise

import torch
from torch import Tensor, nn

from sirr_bench.methods.rddm.blocks import Attention, Enlarge, LinearAttention, TimedBlock, TimeEmbedding
from sirr_bench.methods.rddm.reduced import MAPS, STATISTICS, at_full_size, block_statistics, zeroed


class Stream(nn.Module):
    """The layers that belong to one output."""

    def __init__(self, width: int, reduction: int, *, own_block: bool) -> None:
        super().__init__()
        self.reduction = reduction
        self.stem = nn.Conv2d(6, width, 7, padding=3) if reduction == 1 else nn.Conv2d(STATISTICS, width, 3, padding=1)
        self.stem_block = TimedBlock(width, width, 4 * width) if own_block else None
        self.head_block = TimedBlock(2 * width, width, 4 * width)
        self.head = nn.Conv2d(width, 3, 1) if reduction == 1 else zeroed(nn.Conv2d(width, MAPS, 1))

    def enter(self, images: Tensor, time: Tensor) -> Tensor:
        features = self.stem(images)
        return features if self.stem_block is None else self.stem_block(features, time)

    def leave(self, trunk: Tensor, entered: Tensor, mixture: Tensor, time: Tensor) -> Tensor:
        output = self.head(self.head_block(torch.cat([trunk, entered], dim=1), time)).float()
        return output if self.reduction == 1 else at_full_size(output, mixture)


class Stage(nn.Module):
    """Two residual blocks, attention, and the convolution that leads to the next scale."""

    def __init__(self, in_channels: int, width: int, time_width: int, resample: nn.Module, *, attention: bool) -> None:
        super().__init__()
        self.first = TimedBlock(in_channels, width, time_width)
        self.second = TimedBlock(in_channels, width, time_width)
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
        self.before_attention = TimedBlock(widths[-1], widths[-1], time_width)
        self.attention = Attention(widths[-1])
        self.after_attention = TimedBlock(widths[-1], widths[-1], time_width)

    def forward(self, state: Tensor, timestep: Tensor, mixture: Tensor, *, residual_only: bool = False) -> list[Tensor]:
        """One float32 image a stream. With `residual_only`, the others may be left out."""
        time = self.time(timestep)
        reduced = self.reduction > 1
        images = block_statistics(state, mixture, self.reduction) if reduced else torch.cat([state, mixture], dim=1)
        streams: list[Stream] = list(self.streams)  # type: ignore[arg-type]
        entered = [stream.enter(images, time) for stream in streams]
        features = sum(entered[1:], entered[0])
        skips: list[Tensor] = []
        for stage in self.down:
            features = stage.descend(features, time, skips)  # type: ignore[operator]
        features = self.after_attention(self.attention(self.before_attention(features, time)), time)
        for stage in self.up:
            features = stage.ascend(features, time, skips)  # type: ignore[operator]
        if not torch.compiler.is_compiling() and residual_only:  # it is not worth a second graph
            streams = streams[:1]
        return [stream.leave(features, own, mixture, time) for stream, own in zip(streams, entered, strict=False)]
