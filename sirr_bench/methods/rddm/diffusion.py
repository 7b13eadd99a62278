"""Residual diffusion (Liu et al., CVPR 2024) with residual-only prediction. Images here are in [-1, 1].

The state runs from the transmission at t = 0 to the noised mixture at t = T − 1:

    x_t = transmission + ᾱ_t · residual + β̄_t · ε,    residual = mixture − transmission
"""

from collections.abc import Callable
from dataclasses import dataclass

import torch
from torch import Tensor

TIMESTEPS = 1000

#: (state, timestep) to the network's streams, the residual first.
Denoiser = Callable[[Tensor, Tensor], list[Tensor]]


def sampling_timesteps(steps: int) -> list[int]:
    """Evenly spaced from T − 1 down to the end at −1, which is left out: [999, 499] for two steps."""
    return [TIMESTEPS * remaining // steps - 1 for remaining in range(steps, 0, -1)]


@dataclass(frozen=True)
class ResidualDiffusion:
    noise_variance: float

    def coefficients(self, timestep: Tensor) -> tuple[Tensor, Tensor]:
        """ᾱ_t, the sum of linearly falling increments, and β̄_t, the root of the sum of linearly rising variances."""
        k = (timestep + 1).reshape(-1, 1, 1, 1)
        total = TIMESTEPS * (TIMESTEPS + 1)
        return k * (2 * TIMESTEPS + 1 - k) / total, (k * (k + 1) / total * self.noise_variance).sqrt()

    def state(self, mixture: Tensor, residual: Tensor, noise: Tensor, timestep: Tensor) -> Tensor:
        alpha, beta = self.coefficients(timestep)
        return mixture - (1 - alpha) * residual + beta * noise

    def sample(
        self, denoise: Denoiser, mixture: Tensor, noise: Tensor, steps: int, bound: float, early: Denoiser | None = None
    ) -> list[Tensor]:
        """The streams of the last step of the deterministic sampler, with the residual clipped to ±`bound`.

        The steps before it use the residual alone, and take it from `early` if that is given.
        """
        residual = mixture.new_zeros(())  # it has no weight in the first state, where ᾱ = 1
        timesteps = sampling_timesteps(steps)
        for index in timesteps:
            timestep = torch.full((len(mixture),), index, device=mixture.device)
            state = self.state(mixture, residual, noise, timestep)
            residual, *others = (early if early and index != timesteps[-1] else denoise)(state, timestep)
            residual = residual.clamp(-bound, bound)
            if index != timesteps[-1]:
                alpha, beta = self.coefficients(timestep)
                noise = (state - mixture + (1 - alpha) * residual) / beta
        return [residual, *others]
