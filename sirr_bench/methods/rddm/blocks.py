"""The layers of RDDM's U-Net."""

import math
from typing import cast

import torch
from torch import Tensor, nn
from torch.nn import functional as F

from sirr_bench._system.hardware import no_autocast
from sirr_bench.methods.enlarging import doubled_and_convolved
from sirr_bench.methods.norms import GroupNorm, group_norm

EPSILON = 1e-5
GROUPS = 8
HEADS = 4
HEAD_WIDTH = 32
ATTENTION_WIDTH = HEADS * HEAD_WIDTH


class TimeEmbedding(nn.Module):
    def __init__(self, width: int) -> None:
        super().__init__()
        self.frequencies = width // 2
        self.mlp = nn.Sequential(nn.Linear(width, 4 * width), nn.GELU(), nn.Linear(4 * width, 4 * width))

    def forward(self, timestep: Tensor) -> Tensor:
        exponents = torch.linspace(0, -math.log(10000), self.frequencies, device=timestep.device)
        angles = timestep[:, None] * exponents.exp()
        return self.mlp(torch.cat([angles.sin(), angles.cos()], dim=1))


class StandardisedConv(nn.Conv2d):
    """A 3×3 convolution whose filters each have zero mean and unit variance (Qiao et al., 2019).

    Inference standardises them once.
    """

    def __init__(self, in_channels: int, out_channels: int) -> None:
        super().__init__(in_channels, out_channels, 3, padding=1)
        self._folded: tuple[object, Tensor] | None = None

    def forward(self, features: Tensor) -> Tensor:
        if torch.is_grad_enabled() or torch.compiler.is_compiling():
            self._folded = None  # an update is coming, and a fused optimiser may not raise the weight's version
            return F.conv2d(features, self._filters(), self.bias, padding=1)
        made_for = (self.weight._version, self.weight.data_ptr(), features.dtype)
        if self._folded is None or self._folded[0] != made_for:
            self._folded = made_for, self._filters().to(features.dtype)
        return F.conv2d(features, self._folded[1], self.bias, padding=1)

    def _filters(self) -> Tensor:
        filters = self.weight.permute(0, 2, 3, 1)  # contiguous when the model is channels-last
        return F.layer_norm(filters, filters.shape[1:], eps=EPSILON).permute(0, 3, 1, 2)


class TimedBlock(nn.Module):
    def __init__(self, in_channels: int, out_channels: int, time_width: int) -> None:
        super().__init__()
        self.modulation = nn.Linear(time_width, 2 * out_channels)
        self.first = nn.Sequential(StandardisedConv(in_channels, out_channels), GroupNorm(GROUPS, out_channels))
        self.second = nn.Sequential(StandardisedConv(out_channels, out_channels), GroupNorm(GROUPS, out_channels))
        self.shortcut = nn.Identity() if in_channels == out_channels else nn.Conv2d(in_channels, out_channels, 1)

    def forward(self, features: Tensor, time: Tensor) -> Tensor:
        convolve, norm = self.first
        hidden = convolve(features)
        scale, shift = self.modulation(F.silu(time)).float().chunk(2, dim=1)
        if len(features) == 1:  # the modulation then joins the norm's own scale and shift, and costs nothing
            weight, bias = norm.weight * (1 + scale[0]), norm.bias * (1 + scale[0]) + shift[0]
            hidden = group_norm(hidden, GROUPS, weight, bias, EPSILON)
        else:
            hidden = norm(hidden)
            gain, offset = (each[:, :, None, None].to(hidden.dtype) for each in (1 + scale, shift))
            hidden = torch.addcmul(offset, hidden, gain)
        in_place = not torch.is_grad_enabled()
        hidden = self.second(F.silu(hidden, in_place))
        return F.silu(hidden, in_place).add_(self.shortcut(features))


class Enlarge(nn.Sequential):
    def __init__(self, in_channels: int, out_channels: int) -> None:
        super().__init__(nn.Upsample(scale_factor=2), nn.Conv2d(in_channels, out_channels, 3, padding=1))

    def forward(self, features: Tensor) -> Tensor:
        return doubled_and_convolved(features, cast(nn.Conv2d, self[1]))


class Attention(nn.Module):
    """Self-attention over all positions, added to its input."""

    def __init__(self, width: int) -> None:
        super().__init__()
        self.norm = nn.LayerNorm(width, eps=EPSILON, bias=False)
        self.qkv = nn.Linear(width, 3 * ATTENTION_WIDTH, bias=False)
        self.output = nn.Linear(ATTENTION_WIDTH, width)

    def forward(self, features: Tensor) -> Tensor:
        pixels = features.permute(0, 2, 3, 1)
        attended = self.attend(self.norm(pixels.flatten(1, 2)).to(features.dtype))
        return features + attended.reshape(pixels.shape).permute(0, 3, 1, 2).to(features.dtype)

    def attend(self, tokens: Tensor) -> Tensor:
        query, key, value = self.qkv(tokens).unflatten(-1, (3, HEADS, HEAD_WIDTH)).permute(2, 0, 3, 1, 4)
        return self.output(F.scaled_dot_product_attention(query, key, value).transpose(1, 2).flatten(2))


class LinearAttention(Attention):
    """Attention at a cost linear in the positions (Shen et al., 2021), with RDDM's extra division by their number.

    The value and output projections are linear, so they act on the small context matrix instead of on every token.
    """

    def __init__(self, width: int) -> None:
        super().__init__(width)
        self.output_norm = nn.LayerNorm(width, eps=EPSILON, bias=False)

    def attend(self, tokens: Tensor) -> Tensor:
        to_query, to_key, to_value = self.qkv.weight.chunk(3)
        # Unless it is given a type, a softmax under CUDA's autocast keeps its result in float32.
        query = F.linear(tokens, to_query).unflatten(-1, (HEADS, HEAD_WIDTH)).softmax(-1, tokens.dtype).flatten(2)
        pooled = (to_key @ tokens.mT).softmax(-1, tokens.dtype) @ tokens
        context = pooled.unflatten(1, (HEADS, HEAD_WIDTH)) @ to_value.unflatten(0, (HEADS, HEAD_WIDTH)).mT
        mixing = context @ self.output.weight.T.unflatten(0, (HEADS, HEAD_WIDTH))
        attended = query @ mixing.flatten(1, 2)
        with no_autocast(tokens.device):  # the scaled term is about 1e-6, which half precision would lose
            scale = HEAD_WIDTH**-0.5 / tokens.shape[1]
            return self.output_norm(torch.add(self.output.bias, attended, alpha=scale))
