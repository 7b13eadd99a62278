"""Zhang, Ng and Chen, "Single Image Reflection Separation with Perceptual Losses", CVPR 2018."""

import torch
from torch import Tensor, nn
from torch.nn import functional as F

from sirr_bench.config.recording import Recorded
from sirr_bench.losses.term import Estimate
from sirr_bench.losses.vgg import SECOND_RELUS, Vgg
from sirr_bench.methods.baselines.blocks import conv
from sirr_bench.methods.baselines.hypercolumn import HypercolumnConv, hypercolumn
from sirr_bench.methods.norms import group_norm


class ZhangNetwork(Recorded, nn.Module):
    """Dilated convolutions over a hypercolumn, which give both layers.

    Args:
        width: Channels of every hidden layer.
        vgg_width: Channels of VGG's first block. Only a random VGG can be narrower than 64.
    """

    smallest_side = 16

    def __init__(self, width: int = 64, vgg_width: int = 64) -> None:
        super().__init__()
        self.vgg = Vgg(SECOND_RELUS, vgg_width, normalise=True, average_pooling=True)
        reader = HypercolumnConv(3 + sum(self.vgg.widths), width, bias=False)
        dilated = [conv(width, width, dilation=dilation, bias=False) for dilation in (1, 2, 4, 8, 16, 32, 64, 1)]
        self.hidden = nn.Sequential(*(nn.Sequential(layer, _AdaptiveActivation(width)) for layer in [reader, *dilated]))
        self.head = conv(width, 6, 1)
        # Every hidden layer starts as the identity, the first one on the deepest features.
        nn.init.dirac_(nn.init.zeros_(reader.weight)[:, -self.vgg.widths[-1] :])
        for layer in dilated:
            nn.init.dirac_(layer.weight)

    def forward(self, mixture: Tensor) -> Estimate:
        transmission, reflection = self.head(self.hidden(hypercolumn(self.vgg, mixture))).chunk(2, dim=1)
        return Estimate(transmission, reflection)


class _AdaptiveActivation(nn.Module):
    """Leaky ReLU of w₀·x + w₁·norm(x). The authors' batch norm only ever sees one image, so it is instance norm."""

    def __init__(self, width: int) -> None:
        super().__init__()
        self.blend = nn.Parameter(torch.tensor([1.0, 0.0]))
        self.offset = nn.Parameter(torch.zeros(width))

    def forward(self, features: Tensor) -> Tensor:
        plain, normalised = self.blend
        scale = normalised.repeat(len(self.offset))
        scaled = group_norm(features, len(scale), scale, scale * self.offset, 1e-3)
        return F.leaky_relu(plain * features + scaled, 0.2)
