"""The encoder-decoder that IBCLN and Dong et al. both run in every round."""

from collections.abc import Callable

from torch import Tensor, nn

from sirr_bench.methods.baselines.blocks import ConvRelu, ImageHead

ROUNDS = 3


class Encoder(nn.Module):
    """Features at full, half and quarter size. `attend(level)` gives the blocks that end each of those levels."""

    def __init__(self, channels: int, width: int, attend: Callable[[int], list[nn.Module]] = lambda _: []) -> None:
        super().__init__()
        middle, wide = 2 * width, 4 * width
        self.full = nn.Sequential(ConvRelu(channels, width, 5), *attend(0))
        self.halved = nn.Sequential(ConvRelu(width, middle, stride=2), ConvRelu(middle, middle), *attend(1))
        self.quartered = nn.Sequential(
            ConvRelu(middle, wide, stride=2), ConvRelu(wide, wide), ConvRelu(wide, wide), *attend(2)
        )
        self.context = nn.Sequential(*(ConvRelu(wide, wide, dilation=dilation) for dilation in (2, 4, 8, 16, 1)))

    def forward(self, images: Tensor) -> tuple[Tensor, Tensor, Tensor]:
        full = self.full(images)
        half = self.halved(full)
        return full, half, self.context(self.quartered(half))


class Decoder(nn.Module):
    """An image, and in training also its `half` and `quarter` sizes."""

    def __init__(self, width: int, dropout: float = 0.0) -> None:
        super().__init__()
        self.at_quarter = ConvRelu(4 * width, 4 * width)
        self.to_half = _smooth_doubling(4 * width)
        self.at_half = ConvRelu(2 * width, 2 * width)
        self.dropout = nn.Dropout(dropout)
        self.to_full = _smooth_doubling(2 * width)
        self.at_full = ConvRelu(width, width // 2)
        self.head = ImageHead(width // 2)
        self.coarse_heads = nn.ModuleList([ImageHead(2 * width), ImageHead(4 * width)])

    def forward(self, full: Tensor, half: Tensor, quarter: Tensor) -> tuple[Tensor, dict[str, Tensor]]:
        quarter = self.at_quarter(quarter)
        half = self.dropout(self.at_half(self.to_half(quarter) + half))
        image = self.head(self.at_full(self.to_full(half) + full))
        if not self.training:
            return image, {}
        return image, {"half": self.coarse_heads[0](half), "quarter": self.coarse_heads[1](quarter)}


def _smooth_doubling(width: int) -> nn.Sequential:
    """A transposed convolution, whose chequer pattern a 2×2 mean removes."""
    return nn.Sequential(
        nn.ConvTranspose2d(width, width // 2, 4, stride=2, padding=1),
        nn.ReflectionPad2d((1, 0, 1, 0)),
        nn.AvgPool2d(2, stride=1),
        nn.ReLU(),
    )
