"""The discriminators that the baselines train against."""

from itertools import pairwise

from torch import nn

from sirr_bench.config.recording import Recorded


class PatchDiscriminator(Recorded, nn.Sequential):
    """pix2pix's discriminator of 70×70 patches, with each image normalised by its own statistics.

    Args:
        channels: 3, or 6 if it also sees the mixture.
        width: Channels of its first layer.
        affine: Learn each normalisation's scale and offset (Zhang et al.), in place of biases (IBCLN).
    """

    def __init__(self, channels: int = 3, width: int = 64, affine: bool = False) -> None:
        def conv(before: int, after: int, stride: int) -> nn.Conv2d:
            layer = nn.Conv2d(before, after, 4, stride, padding=1, bias=not affine)
            nn.init.normal_(layer.weight, std=0.02)
            if layer.bias is not None:
                nn.init.zeros_(layer.bias)
            return layer

        super().__init__(conv(channels, width, 2), nn.LeakyReLU(0.2))
        for after, stride in ((2 * width, 2), (4 * width, 2), (8 * width, 1)):
            self.extend([conv(after // 2, after, stride), nn.GroupNorm(after, after, affine=affine), nn.LeakyReLU(0.2)])
        self.append(conv(8 * width, 1, 1))


class VggDiscriminator(Recorded, nn.Sequential):
    """ERRNet's discriminator, which YTMT also uses: ten convolutions, then one logit for the whole image.

    Args:
        width: Channels of its first layer.
    """

    def __init__(self, width: int = 64) -> None:
        super().__init__(nn.Conv2d(3, width, 3, padding=1), nn.LeakyReLU(0.2))
        widths = [width * factor for factor in (1, 1, 2, 2, 4, 4, 8, 8, 8, 8)]
        for index, (before, after) in enumerate(pairwise(widths)):
            conv = nn.Conv2d(before, after, 3, stride=2 - index % 2, padding=1)
            self.extend([conv, nn.GroupNorm(width // 2, after), nn.LeakyReLU(0.2)])
        self.extend([nn.AdaptiveAvgPool2d(1), nn.Conv2d(8 * width, 16 * width, 1), nn.LeakyReLU(0.2)])
        self.append(nn.Conv2d(16 * width, 1, 1))
        for layer in self:
            if isinstance(layer, nn.Conv2d):
                nn.init.kaiming_normal_(layer.weight)
