"""Running a network below the image's resolution: what it reads, and how its answer returns to full size."""

import math
from collections.abc import Callable

import torch
from torch import Tensor, nn
from torch.nn import functional as F

#: Channels of `block_statistics`, and of the maps that `at_full_size` takes.
STATISTICS, MAPS = 15, 6


def zeroed(convolution: nn.Conv2d) -> nn.Conv2d:
    for parameter in convolution.parameters():
        nn.init.zeros_(parameter)
    return convolution


def shrunk(image: Tensor, multiple: int, side: float = math.inf) -> Tensor:
    """The image with at most about `side`² pixels, and with sides that are multiples of `multiple`.

    The filter is that of the training crops. After a softer one, the network would take the scene for a reflection.
    """
    height, width = image.shape[-2:]
    scale = min(1, side / math.sqrt(height * width))
    size = [max(1, round(length * scale / multiple)) * multiple for length in (height, width)]
    if size == [height, width]:
        return image
    return F.interpolate(image, size, mode="bicubic", antialias=True).clamp_(-1, 1)


def block_statistics(state: Tensor, mixture: Tensor, side: int) -> Tensor:
    """What a reduced network sees of each block of pixels, shifted and scaled to about unit range.

    A reflection lifts the darkest value and flattens the texture. Given logarithms of both, a small network learns
    more in a short run than it does from the pixels themselves.
    """
    state, mixture = state.contiguous(), mixture.contiguous()

    def pooled(image: Tensor, reduce: Callable[[Tensor, int], Tensor] = torch.mean) -> Tensor:
        """On a CPU, torch's own pooling is several times slower for so few channels."""
        rows = reduce(image.unflatten(2, (-1, side)), 3).mT.contiguous()
        return reduce(rows.unflatten(2, (-1, side)), 3).mT

    mean = pooled(mixture)
    variance = (pooled(mixture.square()) - mean.square()).clamp(min=0)
    planes = [
        2 * (pooled(state) - mean),
        2 * mean,
        ((pooled(mixture, torch.amin) + 1) / 2 + 0.02).log() + 1.5,
        (variance + 1e-4).log() / 2 + 3,
        (pooled((mixture - _mean_of_neighbours(mixture)).square()) + 1e-5).log() / 2 + 4,
    ]
    return torch.cat(planes, dim=1).contiguous(memory_format=torch.channels_last)


def _mean_of_neighbours(image: Tensor) -> Tensor:
    padded = F.pad(image, (1, 1, 1, 1), "replicate")
    rows = padded[:, :, :-2] + padded[:, :, 1:-1] + padded[:, :, 2:]
    return (rows[..., :-2] + rows[..., 1:-1] + rows[..., 2:]) / 9


def at_full_size(maps: Tensor, mixture: Tensor) -> Tensor:
    """A gain and an offset for each block and colour, interpolated and applied to the full-size mixture."""
    channels = []
    for colour in range(3):  # one at a time, since a photograph can be very large
        own = maps[:, colour::3].float().contiguous()
        gain, offset = F.interpolate(own, mixture.shape[-2:], mode="bilinear").unbind(1)
        brightness = (mixture[:, colour] + 1) / 2
        channels.append(torch.addcdiv(gain * brightness, offset, 4 * brightness + 0.8))  # shadows are lifted the most
    return torch.stack(channels, dim=1)
