"""A U-Net that reads an encoder's tokens, and gives a gain and an offset for each pixel and colour."""

from collections.abc import Sequence
from itertools import pairwise

import torch
from torch import Tensor, nn
from torch.nn import functional as F

from sirr_bench.methods.compact.dinov2 import PATCH, WIDTH, Dinov2, block_adapters
from sirr_bench.methods.compact.light_unet import PlainBlock
from sirr_bench.methods.rddm.reduced import zeroed

#: Pixels a token. The encoder is shown the image slightly shrunk, so that its patches meet the U-Net's coarsest grid.
STRIDE = 16
MOMENTUM = 0.02


class Standardise(nn.Module):
    """Unlike batch normalisation, it trains with its running statistics, so no image sees the others of its batch."""

    mean: Tensor
    variance: Tensor

    def __init__(self, width: int) -> None:
        super().__init__()
        self.register_buffer("mean", torch.zeros(width))
        self.register_buffer("variance", torch.ones(width))

    def forward(self, tokens: Tensor) -> Tensor:
        if self.training:
            rows = tokens.detach().flatten(0, 1).float()
            self.mean.lerp_(rows.mean(0), MOMENTUM)
            self.variance.lerp_((rows - self.mean).square_().mean(0), MOMENTUM)
        return (tokens - self.mean) * (self.variance + 1e-3).rsqrt()


class Guide(nn.Module):
    """All that is trained around the encoder: its adapters, and the projections of its tokens."""

    def __init__(self, taps: Sequence[int], adapted: Sequence[int], rank: int, width: int) -> None:
        super().__init__()
        self.adapters = nn.ModuleDict({str(number): block_adapters(rank) for number in adapted})
        self.taps = nn.ModuleDict({str(n): nn.Sequential(Standardise(WIDTH), nn.Linear(WIDTH, width)) for n in taps})

    def forward(self, image: Tensor, encoder: Dinov2) -> Tensor:
        rows, columns = (side // STRIDE for side in image.shape[-2:])
        tokens = encoder.embed(F.interpolate(image, (rows * PATCH, columns * PATCH), mode="bilinear"))
        read = []
        for number, block in enumerate(encoder.blocks, start=1):
            tokens = block(tokens, getattr(self.adapters, str(number), None))
            if str(number) in self.taps:
                read.append(self.taps[str(number)](F.layer_norm(tokens[:, 1:], (WIDTH,))))
        return torch.stack(read).mean(0).unflatten(1, (rows, columns)).permute(0, 3, 1, 2)


class GlobalBlock(PlainBlock):
    """It also reads the mean of the whole image's features."""

    def __init__(self, width: int) -> None:
        super().__init__(width)
        self.summary = nn.Conv2d(width, width, 1)

    def forward(self, features: Tensor) -> Tensor:
        hidden = self.first(features) + self.summary(features.mean((2, 3), keepdim=True))
        return self.second(hidden.relu_()).add_(features)


class GuidedUNet(nn.Module):
    def __init__(self, widths: Sequence[int], taps: Sequence[int], adapted: Sequence[int], rank: int) -> None:
        super().__init__()
        half, quarter, eighth, coarsest = widths
        self.guide = Guide(taps, adapted, rank, coarsest)
        self.stem, self.statistics = nn.Conv2d(16, half, 3, padding=1), nn.Conv2d(9, quarter, 1)
        steps = list(pairwise(widths))
        self.down = nn.ModuleList(nn.Conv2d(fine, coarse, 2, stride=2) for fine, coarse in steps)
        self.descend = nn.ModuleList([PlainBlock(quarter), PlainBlock(eighth)])
        self.bottom = nn.Sequential(*(GlobalBlock(coarsest) for _ in range(3)))
        self.up = nn.ModuleList(nn.Conv2d(coarse, fine, 1) for fine, coarse in steps)
        self.ascend = nn.ModuleList(PlainBlock(width) for width in (half, quarter, eighth))
        self.coarse_head, self.fine_head = zeroed(nn.Conv2d(quarter, 6, 1)), zeroed(nn.Conv2d(half, 15, 1))

    def forward(self, image: Tensor, encoder: Dinov2) -> Tensor:
        """float32 maps of the image's size: three gains, then three offsets. Untrained, all are zero."""
        image = image.contiguous(memory_format=torch.channels_last)
        pixels, statistics = _inputs(image)
        half = self.stem(pixels)
        quarter = self.descend[0](self.down[0](half.relu()) + self.statistics(statistics))
        eighth = self.descend[1](self.down[1](quarter))
        coarsest = self.bottom(self.down[2](eighth) + self.guide(image, encoder))
        eighth = self.ascend[2](eighth + _doubled(self.up[2](coarsest)))
        quarter = self.ascend[1](quarter + _doubled(self.up[1](eighth)))
        half = self.ascend[0](half + _doubled(self.up[0](quarter)))
        gain, detail = self.fine_head(half).float().contiguous().split([3, 12], dim=1)
        coarse = F.interpolate(self.coarse_head(quarter).float().contiguous(), scale_factor=4, mode="bilinear")
        fine = torch.cat([_doubled(gain), F.pixel_shuffle(detail, 2)], dim=1)
        return 0.25 * coarse + 0.1 * fine


def _doubled(features: Tensor) -> Tensor:
    return F.interpolate(features, scale_factor=2, mode="bilinear")


def _inputs(image: Tensor) -> list[Tensor]:
    """Planes of about unit range, at half and at a quarter of the resolution. Faint detail is amplified."""
    image = image.contiguous()
    half = F.avg_pool2d(image, 2)
    quarter = F.avg_pool2d(half, 2)
    detail = image - F.interpolate(quarter, scale_factor=4, mode="bilinear")
    soft = 2 * detail / (detail.abs() + 0.06)
    pixels = [F.pixel_unshuffle(soft, 2), 4 * half - 2, (half.mean(1, keepdim=True) + 0.03).log() + 1]
    variance = F.avg_pool2d(detail.square(), 4)
    statistics = [4 * quarter - 2, (quarter + 0.02).log() + 1, (variance + 1e-5).log() / 2 + 3.5]
    return [torch.cat(each, 1).contiguous(memory_format=torch.channels_last) for each in (pixels, statistics)]
