"""Choosing a tile with which an image fits in memory, so that the system does not kill the run."""

import math
from functools import cached_property

import torch

from sirr_bench._system.hardware import Precision
from sirr_bench._system.memory import TensorMemory, free_memory
from sirr_bench.errors import require
from sirr_bench.methods.base import Method
from sirr_bench.methods.inference import Flips, observe, separate

_IMAGE_BYTES = 130  # a pixel takes, apart from the method: decoded, as floats, in each layer's sum, and encoded
_UNTILED_IMAGE_BYTES = 60  # the same, without those sums
_FLIP_BYTES = 60  # more for a flipped copy, the layers' running sums and the last answer
_MOST_METHOD_BYTES = 50_000  # a pixel takes in any method; an image that fits even so needs no trial
_TRIAL_SIDE = 128
_UNSEEN = 2.0  # operators' own scratch space and the allocator's waste, as a multiple of the tensors
_SMALLEST_TILE = 256


class Room:
    def __init__(self, method: Method, precision: Precision, flips: Flips | None = None) -> None:
        self.method, self.precision = method, precision
        self._flip_bytes = _FLIP_BYTES if flips else 0
        self.free = free_memory()  # once: what the allocator keeps of one image is free for the next

    def tile_for(self, size: tuple[int, int], asked: int | None) -> int | None:
        """`asked` if it is given, else the method's own choice, else the largest power of two that fits."""
        tile = self.method.tile_size if asked is None else asked
        is_frugal = self.method.works_on_small_copies and not tile
        left = self.free - ((_UNTILED_IMAGE_BYTES if is_frugal else _IMAGE_BYTES) + self._flip_bytes) * math.prod(size)
        lack = f"{size[0]}×{size[1]} pixels need more than the {self.free / 1e9:.1f} GB of memory that is free."
        require(left > 0, f"{lack} Make the image smaller.")
        at_once = math.prod(min(side, tile or side) for side in size)
        on_cpu = self.method.device.type == "cpu"  # a GPU that is full raises an error
        if is_frugal or not on_cpu or at_once * _MOST_METHOD_BYTES <= left or at_once * self._method_bytes <= left:
            return tile
        fitting = 2 ** math.floor(math.log2(left / self._method_bytes) / 2)
        require(fitting >= _SMALLEST_TILE, f"{lack} Make the image smaller.")
        require(asked is None, f"{lack} Give --tile {fitting}.")
        return fitting

    @cached_property
    def _method_bytes(self) -> float:
        side = max(_TRIAL_SIDE, self.method.size_multiple, self.method.enlarges_to)
        with TensorMemory() as memory, torch.compiler.set_stance("force_eager"):  # it sees no compiled tensors
            separate(self.method, observe(torch.full((1, 3, side, side), 0.5), "", 0), self.precision)
        return _UNSEEN * memory.peak / side**2
