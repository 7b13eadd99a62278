"""Where the camera's rays meet the pane, for a batch of scenes."""

from collections.abc import Sequence
from functools import cached_property

import torch
from torch import Tensor

from sirr_bench.data.synthesis.scene import Scene


class Views:
    """A batch of scenes, and how the ray through each pixel's centre meets the pane. Tensors broadcast over NCHW."""

    def __init__(self, scenes: Sequence[Scene], device: torch.device) -> None:
        self.scenes = scenes
        self.height, self.width = scenes[0].height, scenes[0].width
        self.device = device
        self._attributes: dict[str, Tensor] = {}

    def __getitem__(self, name: str) -> Tensor:
        """One attribute of every scene, with its components as channels."""
        if name not in self._attributes:
            values = [getattr(scene, name) for scene in self.scenes]
            self._attributes[name] = torch.tensor(values, dtype=torch.float32, device=self.device)
        return self._attributes[name].view(len(self.scenes), -1, 1, 1)

    @cached_property
    def rays(self) -> tuple[Tensor, Tensor]:
        """x as a row and y as a column, for rays of direction (x, y, 1)."""
        (left, top), focal_length = self["corner"].split(1, dim=1), self["focal_length"]
        columns, rows = (torch.arange(0.5, length, device=self.device) for length in (self.width, self.height))
        return (columns + left) / focal_length, (rows[:, None] + top) / focal_length

    @cached_property
    def cosines(self) -> tuple[Tensor, Tensor]:
        """cos θi of the incident ray, and n·cos θt of the refracted one by Snell's law."""
        (x, y), (normal_x, normal_y, normal_z) = self.rays, self["normal"].split(1, dim=1)
        incident = (x * normal_x + (y * normal_y + normal_z)) * (x * x + (y * y + 1)).rsqrt()
        return incident, (incident * incident + (self["index"] ** 2 - 1)).sqrt()

    @cached_property
    def fresnel(self) -> Tensor:
        """F, the share of unpolarised light that one face reflects."""
        incident, refracted = self.cosines
        scaled = self["index"] ** 2 * incident
        across, along = (incident - refracted) / (incident + refracted), (scaled - refracted) / (scaled + refracted)
        return (across * across + along * along) / 2

    @cached_property
    def transmittance(self) -> Tensor:
        """What the pane passes after any number of inner reflections: (1 − F)²·Σ F^2j, tinted."""
        return (1 - self.fresnel) / (1 + self.fresnel) * self["tint"]
