"""A dual-stream U-Net for short runs and small machines.

It has no normalisation and no attention, so it behaves on a whole photograph as it did on the training crops.
"""

from collections.abc import Sequence

import torch
from torch import Tensor, nn
from torch.nn import functional as F

from sirr_bench.methods.rddm.diffusion import TIMESTEPS
from sirr_bench.methods.rddm.reduced import MAPS, STATISTICS, at_full_size, block_statistics, shrunk, zeroed

HEAD_SCALE = 0.5


class PlainBlock(nn.Module):
    """Two convolutions added to their input. It starts as the identity."""

    def __init__(self, width: int) -> None:
        super().__init__()
        self.first = nn.Conv2d(width, width, 3, padding=1)
        self.second = zeroed(nn.Conv2d(width, width, 3, padding=1))

    def forward(self, features: Tensor) -> Tensor:
        return self.second(self.first(features).relu_()).add_(features)


class Level(nn.Module):
    """One scale of the U, around all the coarser ones."""

    def __init__(self, width: int, coarser: Sequence[int]) -> None:
        super().__init__()
        self.descend, self.ascend = PlainBlock(width), PlainBlock(width)
        self.below = None
        if coarser:
            self.below = nn.Sequential(
                nn.Conv2d(width, coarser[0], 2, stride=2),
                Level(coarser[0], coarser[1:]),
                nn.Conv2d(coarser[0], width, 1),
                nn.Upsample(scale_factor=2),
            )

    def forward(self, features: Tensor) -> Tensor:
        features = self.descend(features)
        return self.ascend(features if self.below is None else features + self.below(features))


class LightUNet(nn.Module):
    """At inference it looks at small copies of the image, and at their mirror images, and averages its answers.

    So a photograph of any size is seen whole, and needs no tiles.
    """

    size_multiple = 1

    def __init__(
        self, streams: int, width: int, multipliers: Sequence[int], reduction: int, view_sizes: Sequence[int]
    ) -> None:
        super().__init__()
        self.reduction, self.view_sizes = reduction, view_sizes
        self.view_multiple = reduction * 2 ** (len(multipliers) - 1)
        finest, *coarser = (width * multiplier for multiplier in multipliers)
        self.time = nn.Linear(1, finest, bias=False)
        self.stem = nn.Conv2d(STATISTICS, finest, 3, padding=1, padding_mode="replicate")
        self.trunk = Level(finest, coarser)
        self.heads = nn.ModuleList(
            nn.Sequential(PlainBlock(finest), zeroed(nn.Conv2d(finest, MAPS, 1))) for _ in range(streams)
        )

    def forward(self, state: Tensor, timestep: Tensor, mixture: Tensor) -> list[Tensor]:
        """One float32 image a stream. Untrained, they say that there is no reflection."""
        time = self.time(1 - (timestep[:, None] + 1) / TIMESTEPS)[:, :, None, None]
        maps = self._maps(state, mixture, time) if self.training else self._averaged_maps(state, mixture, time)
        residual, *others = (at_full_size(stream, mixture) for stream in maps.split(MAPS, dim=1))
        return [residual, *(reflection.sub_(1) for reflection in others)]

    def _averaged_maps(self, state: Tensor, mixture: Tensor, time: Tensor) -> Tensor:
        answers: list[Tensor] = []
        by_size: dict[torch.Size, Tensor] = {}  # a small image is the same in several views
        for side in sorted(self.view_sizes, reverse=True):
            state, mixture = (shrunk(image, self.view_multiple, side) for image in (state, mixture))
            if mixture.shape not in by_size:
                mirrored = self._maps(state.flip(-1), mixture.flip(-1), time).flip(-1)
                by_size[mixture.shape] = (self._maps(state, mixture, time) + mirrored) / 2
            answers.append(by_size[mixture.shape])
        return torch.stack([F.interpolate(each, answers[0].shape[-2:], mode="bilinear") for each in answers]).mean(0)

    def _maps(self, state: Tensor, mixture: Tensor, time: Tensor) -> Tensor:
        state, mixture = (shrunk(image, self.view_multiple) for image in (state, mixture))
        features = self.trunk(self.stem(block_statistics(state, mixture, self.reduction)) + time)
        return HEAD_SCALE * torch.cat([head(features) for head in self.heads], dim=1).float()
