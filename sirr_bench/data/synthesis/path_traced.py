"""The scene path traced with Mitsuba 3: slow and noisy, but free of `glass`'s approximations."""

import math
import threading
from dataclasses import dataclass
from typing import Literal

import torch
from torch import Tensor

from sirr_bench.data.randomness import derive_seed
from sirr_bench.data.synthesis.optical import PaperScene
from sirr_bench.data.synthesis.scene import Scene
from sirr_bench.data.synthesis.tracing import trace
from sirr_bench.data.synthesis.variants import working_variant
from sirr_bench.data.synthesis.views import Views
from sirr_bench.errors import require

_ONE_RENDER = threading.Lock()  # each already uses every core


@dataclass(frozen=True)
class Mitsuba(PaperScene):
    """Takes every setting of `Glass`, with Hsu and Lee's scene for its defaults.

    Args:
        samples: Paths a pixel and layer. A square number.
        variant: `auto` takes the fastest that works.
    """

    samples: int = 256
    variant: Literal["auto", "scalar_rgb", "llvm_ad_rgb", "cuda_ad_rgb"] = "auto"

    def __post_init__(self) -> None:
        super().__post_init__()
        square = self.samples > 0 and math.isqrt(self.samples) ** 2 == self.samples
        require(square, f"Mitsuba's samples must be a square number, such as 256 or 1024, not {self.samples}.")

    def render(self, front: Tensor, back: Tensor, views: Views) -> tuple[Tensor, Tensor]:
        layers = [self._layers(*sample) for sample in zip(views.scenes, front, back, strict=True)]
        transmission, reflection = torch.stack(layers).to(front.device).unbind(1)
        return transmission, reflection

    def _layers(self, scene: Scene, front: Tensor, back: Tensor) -> Tensor:
        # Noise that differs from sample to sample cannot be learnt. One seed for both layers splits each path.
        seed = derive_seed(repr(scene)) % 2**31
        pictures = torch.stack([front, back]).permute(0, 2, 3, 1).cpu().numpy()
        with _ONE_RENDER:
            variant = working_variant(self.variant)
            traced = [
                trace(scene, picture, reflected=reflected, variant=variant, samples=self.samples, seed=seed)
                for picture, reflected in zip(pictures, (False, True), strict=True)
            ]
        return torch.stack([torch.from_numpy(layer) for layer in traced]).permute(0, 3, 1, 2)
