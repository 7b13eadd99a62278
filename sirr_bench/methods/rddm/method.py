"""Training and sampling of the dual-stream RDDM. Equation numbers are Hsu and Lee's."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial
from typing import Literal

import torch
from torch import Tensor
from torch.nn import functional as F

from sirr_bench import randomness
from sirr_bench.batch import Batch, Observation, Prediction
from sirr_bench.errors import require
from sirr_bench.losses.gradient import gradient_l1
from sirr_bench.methods.base import Method
from sirr_bench.methods.rddm.blocks import GROUPS
from sirr_bench.methods.rddm.diffusion import TIMESTEPS, ResidualDiffusion
from sirr_bench.methods.rddm.light import LightUNet
from sirr_bench.methods.rddm.network import UNet


@dataclass(frozen=True)
class LossWeights:
    """γ1 to γ4 of Eq. 3."""

    residual: float = 0.75
    reflection: float = 0.25
    residual_gradient: float = 0.25
    reflection_gradient: float = 0.25


class RDDM(Method):
    """The dual-stream residual denoising diffusion model. The defaults are the paper's.

    Args:
        reflection_branch: Also predict the reflection layer. Without it the network is the original RDDM's.
        network: The `paper`'s U-Net, or a `light` one without normalisation or attention.
        width: Channels at the first scale.
        multipliers: The width at each scale, in multiples of the first.
        reduction: Run the network at this fraction of the resolution, which makes it that much cheaper on each side.
        linear_attention: Keep the linear attention layer of every stage of the paper's network.
        view_sizes: The light network averages its answers for copies shrunk to the area of squares with these sides.
        noise_variance: The variance of the noise in the first state, on images in [-1, 1].
        first_step_share: The share of training samples given the sampler's first timestep, in place of a uniform one.
            Only there does the state reveal nothing of the answer, so short runs gain from a high share.
        real_reflection: For pairs without a reflection layer, `skip` its losses or use the `difference` clip(M − T).
        distance: The paper's mean `absolute` error, or each image's root mean `squared` error, which hedges more.
        loss_weights: The weights of the four losses.
        sampling_steps: Network calls for one image.
        residual_bound: Where the sampler clips the residual. 1 is RDDM's own; 2 is the residual's true range.
    """

    inference_settings = ("sampling_steps", "residual_bound", "view_sizes")

    def __init__(
        self,
        reflection_branch: bool = True,
        width: int = 64,
        multipliers: Sequence[int] = (1, 2, 4, 8),
        reduction: int = 1,
        linear_attention: bool = True,
        noise_variance: float = 0.01,
        first_step_share: float = 0.0,
        real_reflection: Literal["skip", "difference"] = "skip",
        loss_weights: LossWeights = LossWeights(),
        sampling_steps: int = 2,
        residual_bound: float = 1.0,
        network: Literal["paper", "light"] = "paper",
        view_sizes: Sequence[int] = (128, 192, 256, 384),
        distance: Literal["absolute", "squared"] = "absolute",
    ) -> None:
        super().__init__()
        require(width > 0 and width % GROUPS == 0, f"RDDM's width must be a multiple of {GROUPS}, not {width}.")
        require(min(multipliers, default=0) > 0 and reduction > 0, "RDDM's multipliers and reduction must be positive.")
        require(noise_variance > 0 and residual_bound > 0, "RDDM's noise_variance and residual_bound must be positive.")
        require(0 <= first_step_share <= 1, "RDDM's first_step_share must be from 0 to 1.")
        require(1 <= sampling_steps <= TIMESTEPS, f"RDDM's sampling_steps must be from 1 to {TIMESTEPS}.")
        require(min(view_sizes, default=0) > 0, "RDDM needs at least one of view_sizes, and all must be positive.")
        shape = 1 + reflection_branch, width, multipliers, reduction
        self.network: UNet | LightUNet
        if network == "light":
            self.network, self.tile_size = LightUNet(*shape, view_sizes), None
        else:
            self.network = UNet(*shape, linear_attention=linear_attention)
        self.size_multiple = self.network.size_multiple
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
        return self.diffusion.sample(denoise, mixture, noise, self.sampling_steps, self.residual_bound)

    def _stream_losses(self, stream: str, estimate: Tensor, truth: Tensor) -> dict[str, Tensor]:
        weights = vars(self.loss_weights)
        terms = {stream: weights[stream] * self.distance(estimate, truth)}
        if weight := weights[f"{stream}_gradient"]:
            terms[f"{stream}_gradient"] = weight * gradient_l1(estimate, truth)
        return terms

    def _training_timesteps(self, seeds: list[int]) -> Tensor:
        uniform = randomness.integers(TIMESTEPS, seeds, "timestep", self.device)
        first = randomness.integers(TIMESTEPS, seeds, "first step", self.device) < self.first_step_share * TIMESTEPS
        return torch.where(first, TIMESTEPS - 1, uniform)


def _root_mean_square(estimate: Tensor, truth: Tensor) -> Tensor:
    """With a floor of about one grey level, so that a perfect estimate has a gradient."""
    return ((estimate - truth).square().mean((1, 2, 3)) + 4e-5).sqrt().mean()


def _signed(image: Tensor) -> Tensor:
    return 2 * image - 1
