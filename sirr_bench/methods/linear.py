"""A linear layer that uses all of a CPU's vector width in float32."""

import torch
from torch import Tensor, nn
from torch.nn import functional as F

_HAS_AVX512 = torch.backends.cpu.get_cpu_capability() == "AVX512"
_LEAST_ROWS, _LEAST_VALUES = 128, 2**15  # below either, setting up the convolution costs more than it gains


class Linear(nn.Linear):
    """torch gives matrix products to MKL, which on AMD's processors has half the speed of oneDNN's convolutions."""

    def forward(self, features: Tensor) -> Tensor:
        is_float32_on_cpu = features.is_cpu and features.dtype == torch.float32 and not torch.is_autocast_enabled("cpu")
        is_candidate = _HAS_AVX512 and is_float32_on_cpu and not torch.compiler.is_compiling()
        if not is_candidate or features.shape[:-1].numel() < _LEAST_ROWS or features.numel() < _LEAST_VALUES:
            return super().forward(features)
        image = features.contiguous().view(1, 1, -1, self.in_features).movedim(-1, 1)
        # The dilation changes nothing, but without it one thread's 1×1 convolutions go to MKL too.
        convolved = F.conv2d(image, self.weight[:, :, None, None], self.bias, dilation=2)
        return convolved.movedim(1, -1).view(*features.shape[:-1], self.out_features)


def replace_linear_layers(network: nn.Module) -> None:
    """The layers keep their weights and their names."""
    for layer in network.modules():
        if type(layer) is nn.Linear:
            layer.__class__ = Linear
