"""Random square crops of images on disk: the one augmentation, for photographs and for aligned layers alike."""

import math
from collections.abc import Callable
from pathlib import Path

import numpy as np
import torch
from torch import Tensor
from torch.nn import functional as F

from sirr_bench.images import Pixels, read_aligned

#: A crop spans at least one part in this many of its image's short side.
CLOSEST_ZOOM = 4
CACHE_MEGABYTES = 256

Reader = Callable[..., list[Pixels]]
Watcher = Callable[[Reader], Reader]  # it sees each image when that is decoded


def unwatched(read: Reader) -> Reader:
    return read


class Cropper:
    """Each process keeps up to `cache_bytes` of decoded images. Draws are uniform, so evicting would gain nothing."""

    def __init__(self, size: int, read: Reader = read_aligned, cache_bytes: int = CACHE_MEGABYTES * 2**20) -> None:
        self.size = size
        self._read = read
        self._cache: dict[tuple[Path, ...], Tensor] = {}
        self._room = cache_bytes

    def __call__(self, paths: tuple[Path, ...], rng: np.random.Generator, enlargement: float | None = None) -> Tensor:
        """The same square of each layer, as uint8 L×3×S×S: at a random place and scale, mirrored half the time.

        Unless an `enlargement` fixes the scale, only an image smaller than the crop is enlarged.
        """
        layers = self._decoded(paths)
        height, width = layers.shape[-2:]
        side = round(math.exp(rng.uniform(math.log(min(self.size, height, width)), math.log(min(height, width)))))
        if enlargement:
            side = min(side, math.ceil(self.size / enlargement))
        top, left = rng.integers(height - side + 1), rng.integers(width - side + 1)
        crop = _resized(layers[..., top : top + side, left : left + side], self.size, self.size).contiguous()
        return crop.flip(-1) if rng.random() < 0.5 else crop

    def _decoded(self, paths: tuple[Path, ...]) -> Tensor:
        if paths in self._cache:
            return self._cache[paths]
        layers = torch.from_numpy(np.stack(self._read(*paths))).permute(0, 3, 1, 2)
        scale = CLOSEST_ZOOM * self.size / min(layers.shape[-2:])
        if scale < 1:
            layers = _resized(layers, *(round(length * scale) for length in layers.shape[-2:]))
        if layers.nbytes <= self._room:
            self._cache[paths] = layers
            self._room -= layers.nbytes
        return layers


def _resized(layers: Tensor, height: int, width: int) -> Tensor:
    # torch's fast path is for uint8 with the channels last.
    packed = layers.contiguous(memory_format=torch.channels_last)
    return F.interpolate(packed, (height, width), mode="bicubic", antialias=True)
