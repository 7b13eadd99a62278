"""Nearest-neighbour doubling and a 3×3 convolution, run as the equal transposed convolution: 4/9 of the work."""

from torch import Tensor, nn
from torch.nn import functional as F


def doubled_and_convolved(features: Tensor, convolution: nn.Conv2d) -> Tensor:
    # On CUDA before torch 2.14, pooling that does its own padding has wrong gradients with the channels last.
    summed = F.avg_pool2d(F.pad(convolution.weight.flip(2, 3), (1, 1, 1, 1)), 2, stride=1, divisor_override=1)
    return F.conv_transpose2d(features, summed.transpose(0, 1), convolution.bias, stride=2, padding=1)
