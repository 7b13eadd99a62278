"""The one interface of every way to make a mixture."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass

from torch import Tensor

from sirr_bench._system.deferred import Deferred, HasDeferred

#: The fields of `Layers` that are images.
IMAGES = "mixture", "transmission", "reflection"


@dataclass
class Layers(HasDeferred):
    mixture: Tensor
    transmission: Tensor
    reflection: Tensor
    parameters: Deferred[list[dict[str, float]]] = Deferred()  # what was drawn, one a sample


class Recipe(ABC):
    @abstractmethod
    def __call__(self, front: Tensor, back: Tensor, seeds: Sequence[int]) -> Layers:
        """Mix the photographs behind the glass (`front`) with those it reflects (`back`).

        The layers have the photographs' size and device. Each sample depends on its own photographs and seed alone.
        """
