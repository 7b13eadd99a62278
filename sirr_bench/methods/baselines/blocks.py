"""Small layers that several baselines share."""

import torch
from torch import Tensor, nn
from torch.nn import functional as F


def conv(before: int, after: int, kernel: int = 3, stride: int = 1, dilation: int = 1, bias: bool = True) -> nn.Conv2d:
    """A convolution that keeps the size, but for its stride."""
    return nn.Conv2d(before, after, kernel, stride, dilation * (kernel // 2), dilation, bias=bias)


class ConvRelu(nn.Conv2d):
    """`conv`, then ReLU."""

    def __init__(self, before: int, after: int, kernel: int = 3, stride: int = 1, dilation: int = 1) -> None:
        super().__init__(before, after, kernel, stride, dilation * (kernel // 2), dilation)

    def forward(self, features: Tensor) -> Tensor:
        return super().forward(features).relu_()


class ImageHead(ConvRelu):
    """An image that leaves through ReLU. Its bias starts positive: a colour that starts below zero never learns."""

    def __init__(self, width: int, kernel: int = 3) -> None:
        super().__init__(width, 3, kernel)
        assert self.bias is not None
        nn.init.constant_(self.bias, 0.25)


class ResidualBlock(nn.Module):
    """x + scale · attention(conv(activation(conv(x))))."""

    def __init__(
        self, width: int, attention: nn.Module, scale: float = 1.0, bias: bool = False, prelu: bool = False
    ) -> None:
        super().__init__()
        self.first = conv(width, width, bias=bias)
        self.activation = nn.PReLU() if prelu else nn.ReLU(inplace=True)
        self.second = conv(width, width, bias=bias)
        self.attention, self.scale = attention, scale

    def forward(self, features: Tensor) -> Tensor:
        return features.add(self.attention(self.second(self.activation(self.first(features)))), alpha=self.scale)


Memory = tuple[Tensor, Tensor]  # an LSTM's hidden and cell states


class ConvLstm(nn.Module):
    """A convolutional LSTM cell as wide as its input. One convolution computes all four gates."""

    def __init__(self, width: int) -> None:
        super().__init__()
        self.gates = conv(2 * width, 4 * width)

    def forward(self, features: Tensor, memory: Memory | None) -> Memory:
        if memory:
            gates = self.gates(torch.cat([features, memory[0]], dim=1))
        else:  # both states are zero
            gates = F.conv2d(features, self.gates.weight[:, : features.shape[1]], self.gates.bias, padding=1)
        admit, keep, candidate, emit = gates.chunk(4, dim=1)
        cell = admit.sigmoid() * candidate.tanh()
        cell = keep.sigmoid() * memory[1] + cell if memory else cell
        return emit.sigmoid() * cell.tanh(), cell
