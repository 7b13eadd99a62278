"""Training and sampling of a dual-stream residual diffusion, on any network. Equation numbers are Hsu and Lee's."""

from dataclasses import dataclass
from functools import partial
from typing import Any, ClassVar, Literal

import torch
from torch import Tensor, nn
from torch.nn import functional as F

from sirr_bench._system.hardware import to_device
from sirr_bench.batch import Batch, Observation, Prediction
from sirr_bench.data import randomness
from sirr_bench.errors import require
from sirr_bench.losses.gradient import gradient_l1
from sirr_bench.methods.base import Method
from sirr_bench.methods.rddm.diffusion import TIMESTEPS, ResidualDiffusion
from sirr_bench.methods.rddm.network import UNet


@dataclass(frozen=True)
class LossWeights:
    """γ1 to γ4 of Eq. 3."""

    residual: float = 0.75
    reflection: float = 0.25
    residual_gradient: float = 0.25
    reflection_gradient: float = 0.25


class ResidualDenoising(Method):
    """A subclass sets `network`, which maps (state, timestep, mixture) to the residual and, perhaps, the reflection.

    Args:
        noise_variance: The variance of the noise in the first state, on images in [-1, 1].
        first_step_share: The share of training samples given the sampler's first timestep, in place of a uniform one.
            Only there does the state reveal nothing of the answer, so short runs gain from a high share.
        real_reflection: For pairs without a reflection layer, `skip` its losses or use the `difference` clip(M − T).
        loss_weights: The weights of the four losses.
        sampling_steps: Network calls for one image.
        residual_bound: Where the sampler clips the residual. 1 is RDDM's own; 2 is the residual's true range.
        distance: The paper's mean `absolute` error, or each image's root mean `squared` error, which hedges more.
    """

    inference_settings: ClassVar[tuple[str, ...]] = ("sampling_steps", "residual_bound")
    network: nn.Module

    def __init__(
        self,
        noise_variance: float = 0.01,
        first_step_share: float = 0.0,
        real_reflection: Literal["skip", "difference"] = "skip",
        loss_weights: LossWeights = LossWeights(),
        sampling_steps: int = 2,
        residual_bound: float = 1.0,
        distance: Literal["absolute", "squared"] = "absolute",
        **options: Any,
    ) -> None:
        super().__init__(**options)
        require(noise_variance > 0 and residual_bound > 0, "noise_variance and residual_bound must be positive.")
        require(0 <= first_step_share <= 1, "first_step_share must be from 0 to 1.")
        require(1 <= sampling_steps <= TIMESTEPS, f"sampling_steps must be from 1 to {TIMESTEPS}.")
        self.diffusion = ResidualDiffusion(noise_variance)
        self.first_step_share = first_step_share
        self.real_reflection = real_reflection
        self.distance = F.l1_loss if distance == "absolute" else _root_mean_square
        self.loss_weights = loss_weights
        self.sampling_steps = sampling_steps
        self.residual_bound = residual_bound

    def losses(self, batch: Batch) -> dict[str, Tensor]:
        """Eq. 3."""
        mixture = _signed(batch.mixture)
        residual = mixture - _signed(batch.transmission)
        timestep = self._training_timesteps(batch.seeds)
        state = self.diffusion.state(mixture, residual, randomness.normal_like(mixture, batch.seeds, "noise"), timestep)
        estimate, *others = self.network(state, timestep, mixture)
        terms = self._stream_losses("residual", estimate, residual)  # Eq. 1
        if others:
            # Skipped samples are zeroed, not dropped, so that every parameter has a gradient on every rank.
            counted = (batch.has_reflection | (self.real_reflection == "difference")).reshape(-1, 1, 1, 1)
            reflection = _signed(batch.reflection) * counted
            terms |= self._stream_losses("reflection", others[0] * counted, reflection)  # Eq. 2
        return terms

    def separate(self, observation: Observation) -> Prediction:
        residual, *others = self._sample(_signed(observation.mixture), observation.seeds)
        return Prediction(observation.mixture - residual / 2, (others[0] + 1) / 2 if others else None)

    def _sample(self, mixture: Tensor, seeds: list[int]) -> list[Tensor]:
        noise, denoise = randomness.normal_like(mixture, seeds, "noise"), partial(self.network, mixture=mixture)
        early = partial(denoise, residual_only=True) if type(self.network) is UNet else None
        return self.diffusion.sample(denoise, mixture, noise, self.sampling_steps, self.residual_bound, early)

    def _stream_losses(self, stream: str, estimate: Tensor, truth: Tensor) -> dict[str, Tensor]:
        weights = vars(self.loss_weights)
        terms = {stream: weights[stream] * self.distance(estimate, truth)}
        if weight := weights[f"{stream}_gradient"]:
            terms[f"{stream}_gradient"] = weight * gradient_l1(estimate, truth)
        return terms

    def _training_timesteps(self, seeds: list[int]) -> Tensor:
        draw = partial(randomness.integers, TIMESTEPS, seeds, device=torch.device("cpu"))
        first = draw("first step") < self.first_step_share * TIMESTEPS
        return to_device(torch.where(first, TIMESTEPS - 1, draw("timestep")), self.device)


def _root_mean_square(estimate: Tensor, truth: Tensor) -> Tensor:
    """With a floor of about one grey level, so that a perfect estimate has a gradient."""
    return ((estimate - truth).square().mean((1, 2, 3)) + 4e-5).sqrt().mean()


def _signed(image: Tensor) -> Tensor:
    return 2 * image - 1
