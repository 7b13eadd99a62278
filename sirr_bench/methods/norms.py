"""Norms that are exact on large images, and a group norm that leaves half-precision features in half precision."""

from typing import Any

import torch
from torch import Tensor, nn
from torch.nn import functional as F

from sirr_bench._system.hardware import no_autocast

_MOST_PIXELS = 128**2


class GroupNorm(nn.GroupNorm):
    def forward(self, features: Tensor) -> Tensor:
        return group_norm(features, self.num_groups, self.weight, self.bias, self.eps)


def replace_group_norms(network: nn.Module) -> None:
    """In a library's network. The layers keep their weights and their names."""
    for layer in network.modules():
        if type(layer) is nn.GroupNorm:
            layer.__class__ = GroupNorm


def group_norm(features: Tensor, groups: int, weight: Tensor | None, bias: Tensor | None, epsilon: float) -> Tensor:
    """As torch's, but for two things.

    CUDA's autocast would copy the features to float32, and keep that copy and all that follows from it for the
    backward pass. The kernel sums in float32 either way.

    On a CPU, the channels-last kernel sums a whole image's squares in one float32. That loses three digits of a
    768×768 photograph, and more of a flat one. In half precision, the features' own rounding loses as much.
    """
    if not features.is_cpu:
        weight, bias = (each if each is None else each.to(features.dtype) for each in (weight, bias))
        with no_autocast(features.device):
            return F.group_norm(features, groups, weight, bias, epsilon)
    if torch.compiler.is_compiling() or not _is_long_sum(features):
        return F.group_norm(features, groups, weight, bias, epsilon)
    weight = features.new_ones(features.shape[1]) if weight is None else weight
    return _SummedInCascade.apply(features, groups, weight, torch.zeros_like(weight) if bias is None else bias, epsilon)


def _is_long_sum(features: Tensor) -> bool:
    is_large = features.dtype == torch.float32 and features.shape[2:].numel() > _MOST_PIXELS
    return is_large and features.is_contiguous(memory_format=torch.channels_last)


class _SummedInCascade(torch.autograd.Function):
    """The statistics come from `mean`, which adds partial sums. A copy to the other layout takes far longer."""

    @staticmethod
    def forward(ctx: Any, features: Tensor, groups: int, weight: Tensor, bias: Tensor, epsilon: float) -> Tensor:
        mean = _by_group(features, groups)
        centre = _by_channel(mean, features)
        squares = (features - centre).square_()
        inverse_deviation = (_by_group(squares, groups) + epsilon).rsqrt()
        ctx.save_for_backward(features, mean, inverse_deviation, weight)
        ctx.by_torch = lambda given, gain, offset: F.group_norm(given.contiguous(), groups, gain, offset, epsilon)
        gain = _by_channel(inverse_deviation, features) * weight[:, None, None]
        return torch.addcmul(bias[:, None, None] - centre * gain, features, gain, out=squares)

    @staticmethod
    def backward(ctx: Any, *gradients: Tensor) -> tuple[Tensor, None, Tensor, Tensor, None]:
        features, mean, inverse_deviation, weight = ctx.saved_tensors
        if torch.is_grad_enabled():  # for a second derivative, which the kernel below lacks
            pull_back = torch.func.vjp(ctx.by_torch, features, weight, torch.zeros_like(weight))[1]
            of_features, of_weight, of_bias = pull_back(gradients[0].contiguous())
            return of_features, None, of_weight, of_bias, None
        gradient = gradients[0].contiguous(memory_format=torch.channels_last)
        sizes = *features.shape[:2], features.shape[2:].numel(), mean.shape[1]
        centred = features - _by_channel(mean, features)  # or the kernel would subtract two large sums
        of_features, of_weight, of_bias = torch.ops.aten.native_group_norm_backward(
            gradient, centred, torch.zeros_like(mean), inverse_deviation, weight, *sizes, [True] * 3
        )
        return of_features, None, of_weight, of_bias, None


def _by_group(features: Tensor, groups: int) -> Tensor:
    """The means."""
    return features.mean((2, 3)).unflatten(1, (groups, -1)).mean(2)


def _by_channel(of_groups: Tensor, features: Tensor) -> Tensor:
    return of_groups.repeat_interleave(features.shape[1] // of_groups.shape[1], dim=1)[:, :, None, None]


def train_layer_norms_in_float32(network: nn.Module) -> None:
    """As CUDA's autocast does. A CPU's kernel sums their weights' gradients in bf16, and loses most of an image's."""
    for layer in network.modules():
        if isinstance(layer, nn.LayerNorm) and layer.elementwise_affine:
            layer.register_forward_pre_hook(_widened)


def _widened(layer: Any, arguments: tuple[Tensor, ...]) -> tuple[Tensor, ...]:
    is_trained = torch.is_grad_enabled() and layer.weight.requires_grad and layer.weight.dtype == torch.float32
    return tuple(each.float() if is_trained and each.dtype == torch.bfloat16 else each for each in arguments)
