"""The backbone's noising process, and DDIM's way back. Timesteps count from 0."""

from typing import Any, Literal

import torch
from torch import Tensor

from sirr_bench._system.hardware import to_device

TIMESTEPS = 1000

Spacing = Literal["leading", "trailing"]


class Diffusion:
    def __init__(self, scheduler: Any) -> None:
        self._scheduler = scheduler

    def timesteps(self, count: int, spacing: Spacing) -> list[int]:
        """The sampler's grid. Stable Diffusion's own is `leading`: 981, 961, ..., 1 for 50 steps."""
        grid = self._scheduler.from_config(self._scheduler.config, timestep_spacing=spacing)
        grid.set_timesteps(count)
        return grid.timesteps.tolist()[:count]

    def noised(self, clean: Tensor, noise: Tensor, timestep: Tensor | int) -> Tensor:
        """z_t = √ᾱ z_0 + √(1 − ᾱ) ε. With the estimates of both, it is DDIM's step to `timestep`."""
        alpha_bar = at(self._scheduler.alphas_cumprod, timestep, clean.device)
        return alpha_bar.sqrt() * clean + (1 - alpha_bar).sqrt() * noise

    def noise_from(self, output: Tensor, latent: Tensor, timestep: Tensor) -> Tensor:
        """ε, from what the U-Net predicts: that itself, or v = √ᾱ ε − √(1 − ᾱ) z_0 (Salimans and Ho, 2022)."""
        if self._scheduler.config.prediction_type == "epsilon":
            return output
        return self.noised(output, latent, timestep)  # ε = √ᾱ v + √(1 − ᾱ) z_t

    def denoised(self, latent: Tensor, noise: Tensor, timestep: Tensor | int) -> Tensor:
        """z_{0|t} of Eq. 3."""
        alpha_bar = at(self._scheduler.alphas_cumprod, timestep, latent.device)
        return (latent - (1 - alpha_bar).sqrt() * noise) / alpha_bar.sqrt()


def at(schedule: Tensor, timestep: Tensor | int, device: torch.device) -> Tensor:
    """A schedule's value at one timestep, or at one a sample, shaped to multiply a batch of images."""
    return to_device(schedule, device)[timestep].reshape(-1, 1, 1, 1)
