"""Several recipes in one run."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import torch
from torch import Tensor

from sirr_bench._system.hardware import to_device
from sirr_bench.data.randomness import generator
from sirr_bench.data.synthesis.draws import Drawn
from sirr_bench.data.synthesis.recipe import IMAGES, Layers, Recipe
from sirr_bench.errors import require


@dataclass(frozen=True)
class Assortment(Recipe):
    """Each sample is mixed by one of several recipes. Its parameter `recipe` is that one's place in the list.

    Args:
        recipes: Each as a class_path with init_args.
        weights: How often each is drawn, relative to the others.
    """

    recipes: list[Recipe]
    weights: list[float]

    def __post_init__(self) -> None:
        require(
            len(self.weights) == len(self.recipes) and sum(self.weights) > 0 and min(self.weights) >= 0,
            "An Assortment needs one weight for each of its recipes, none negative and not all zero.",
        )

    def __call__(self, front: Tensor, back: Tensor, seeds: Sequence[int]) -> Layers:
        shares = np.divide(self.weights, sum(self.weights))
        chosen = [int(generator(seed, "assortment").choice(len(shares), p=shares)) for seed in seeds]
        parts: dict[int, Layers] = {}

        def parameters() -> list[Drawn]:
            drawn = {place: iter(part.parameters) for place, part in parts.items()}
            return [next(drawn[place]) | {"recipe": place} for place in chosen]

        if len(set(chosen)) == 1:
            parts[chosen[0]] = only = self.recipes[chosen[0]](front, back, seeds)
            return Layers(only.mixture, only.transmission, only.reflection, parameters)
        layers = Layers(torch.empty_like(front), torch.empty_like(front), torch.empty_like(front), parameters)
        for place in set(chosen):
            rows = [row for row, choice in enumerate(chosen) if choice == place]
            index = to_device(rows, front.device)
            parts[place] = self.recipes[place](front[index], back[index], [seeds[row] for row in rows])
            for name in IMAGES:
                getattr(layers, name)[index] = getattr(parts[place], name)
        return layers
