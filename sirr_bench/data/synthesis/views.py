"""Where the camera's rays meet the pane, for a batch of scenes."""

from collections.abc import Sequence
from functools import cached_property

import torch
from torch import Tensor

from sirr_bench.data.synthesis.draws import table
from sirr_bench.data.synthesis.scene import Scene


class Views:
    """A batch of scenes, and how the ray through each pixel's centre meets the pane. Tensors broadcast over NCHW."""

    def __init__(self, scenes: Sequence[Scene], like: Tensor) -> None:
        self.scenes = scenes
        self.height, self.width = like.shape[-2:]
        self.device = like.device
        parts = table([_numbers(scene) for scene in scenes], like).split([1] * 9 + [3], dim=1)
        self._left, self._top, self._pitch, *self._normal, self._squared_index = parts[:7]
        #: How far a move of the pane's thickness takes a ray over either picture, in pixels.
        self.front_reach, self.back_reach = parts[7:9]
        self._tint = parts[9]

    @cached_property
    def rays(self) -> tuple[Tensor, Tensor]:
        """x as a row and y as a column, for rays of direction (x, y, 1)."""
        columns, rows = (torch.arange(0.5, length, device=self.device) for length in (self.width, self.height))
        return (columns + self._left) * self._pitch, (rows[:, None] + self._top) * self._pitch

    @cached_property
    def slants(self) -> tuple[Tensor, Tensor]:
        """The direction in which the pane moves each ray, as a row and a column."""
        (x, y), (normal_x, normal_y, normal_z) = self.rays, self._normal
        return normal_z * x - normal_x, normal_z * y - normal_y

    @cached_property
    def cosines(self) -> tuple[Tensor, Tensor]:
        """cos θi of the incident ray, and n·cos θt of the refracted one by Snell's law."""
        (x, y), (normal_x, normal_y, normal_z) = self.rays, self._normal
        incident = (x * normal_x + (y * normal_y + normal_z)).mul_((x * x + (y * y + 1)).rsqrt_())
        return incident, (incident * incident).add_(self._squared_index - 1).sqrt_()

    @cached_property
    def fresnel(self) -> Tensor:
        """F, the share of unpolarised light that one face reflects."""
        incident, refracted = self.cosines
        scaled = self._squared_index * incident
        across, along = (incident - refracted) / (incident + refracted), (scaled - refracted) / (scaled + refracted)
        return across.square_().addcmul_(along, along).div_(2)

    @cached_property
    def transmittance(self) -> Tensor:
        """What the pane passes after any number of inner reflections: (1 − F)²·Σ F^2j, tinted."""
        return (1 - self.fresnel) / (1 + self.fresnel) * self._tint


def _numbers(scene: Scene) -> list[float]:
    reaches = (scene.thickness * scene.focal_length / each for each in (scene.front_distance, scene.mirror_distance))
    return [*scene.corner, 1 / scene.focal_length, *scene.normal, scene.index**2, *reaches, *scene.tint]
