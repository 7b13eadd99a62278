"""Convolving a hypercolumn without building it.

A 1×1 convolution commutes with resizing. So each map is reduced at its own size, and only the results are enlarged.
A larger kernel is a sum of shifted 1×1 convolutions, to which the same applies.
"""

from collections.abc import Sequence
from itertools import product

import torch
from torch import Tensor, nn
from torch.nn import functional as F

from sirr_bench._system.hardware import no_autocast
from sirr_bench.losses.vgg import Vgg


class HypercolumnConv(nn.Conv2d):
    """The convolution of several maps, as if each were enlarged to the largest's size and all were concatenated."""

    def __init__(self, before: int, after: int, kernel: int = 1, bias: bool = True, mode: str = "bilinear") -> None:
        super().__init__(before, after, kernel, padding=kernel // 2, bias=bias)
        self.mode = mode

    def forward(self, maps: Sequence[Tensor]) -> Tensor:  # type: ignore[override]
        weights = self.weight.split([features.shape[1] for features in maps], dim=1)
        largest = 0
        for index, features in enumerate(maps):  # torch.compile cannot sort by sizes that vary
            largest = index if features.shape[-1] > maps[largest].shape[-1] else largest
        smaller = list(zip(maps, weights, strict=True))
        total = F.conv2d(*smaller.pop(largest), self.bias, padding=self.padding)
        reach = self.kernel_size[0] // 2
        for row, column in product(range(2 * reach + 1), repeat=2):
            part = torch.zeros_like(total) if reach else total
            for features, weight in smaller:
                reduced = F.conv2d(features, weight[:, :, row, column, None, None])
                with no_autocast(total.device):  # CUDA's autocast would enlarge in float32
                    part += F.interpolate(reduced, total.shape[-2:], mode=self.mode)
            if reach:
                total += F.pad(part, (reach - column, column - reach, reach - row, row - reach))
        return total


def hypercolumn(vgg: Vgg, image: Tensor) -> list[Tensor]:
    """The image and its VGG features, finest first, each at its own size. No gradient passes through VGG."""
    finest, *coarser = vgg(image.detach())
    return [torch.cat([image.to(finest.dtype), finest], dim=1), *coarser]
