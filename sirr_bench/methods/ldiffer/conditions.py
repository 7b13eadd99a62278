"""The colour and structure conditions: their refinement (Sec. 3.2) and their constraints (Sec. 3.3)."""

from dataclasses import dataclass
from typing import NamedTuple

import torch
from torch import Tensor

from sirr_bench.losses.gradient import sobel_responses
from sirr_bench.methods.ldiffer.diffusion import TIMESTEPS

#: γ = β of Eq. 17, by timestep.
GAMMA = torch.cumprod(1 - torch.linspace(1e-4, 0.02, TIMESTEPS, dtype=torch.float64), 0).float()


class Conditions(NamedTuple):
    colour: Tensor
    structure: Tensor


@dataclass(frozen=True)
class Refinement:
    """Which conditions move from the mixture's towards the transmission's. One that does not is still given."""

    colour: bool = True
    structure: bool = True


@dataclass(frozen=True)
class Constraints:
    """What keeps the conditions faithful to the mixture.

    Args:
        mvc: The maximum value constraint: the colour condition is nowhere brighter than the mixture.
        ssc: The saturation-aware structure constraint: structure only where the mixture has an edge or is saturated.
        saturation_mask: Without it (Ω^s), no place counts as saturated.
        valid_edge_mask: Without it (Ω^v), every place counts as an edge.
        literal_ssc: Eqs. 7 and 9 as printed, which constrain the saturated places and leave the others free.
        saturation_threshold: τ of Eq. 7.
        edge_threshold: η of Eq. 8.
    """

    mvc: bool = True
    ssc: bool = True
    saturation_mask: bool = True
    valid_edge_mask: bool = True
    literal_ssc: bool = False
    saturation_threshold: float = 0.95
    edge_threshold: float = 0.05

    def structure_mask(self, mixture: Tensor, edges: Tensor) -> Tensor:
        """Where SSC keeps the structure condition (Eqs. 7 to 9), given the mixture and its gradient."""
        saturated = (mixture.amax(1, keepdim=True) > self.saturation_threshold) & self.saturation_mask
        valid = (edges.amax(1, keepdim=True) >= self.edge_threshold) | (not self.valid_edge_mask)
        return (~saturated if self.literal_ssc else saturated) | valid | (not self.ssc)


class Conditioning:
    """The conditions of one batch of mixtures."""

    def __init__(self, mixture: Tensor, refinement: Refinement, constraints: Constraints) -> None:
        self.mixture, self.refinement, self.mvc = mixture, refinement, constraints.mvc
        self.edges = gradient_magnitude(mixture)
        self.mask = constraints.structure_mask(mixture, self.edges)
        self.initial = Conditions(mixture, self.mask * self.edges)

    def refined(self, transmission: Tensor, gamma: Tensor | float) -> Conditions:
        """Eq. 4 given an estimate of the transmission, or Eq. 5 given the truth; then Eqs. 6 and 9."""
        colour, structure = self.initial
        if self.refinement.colour:
            colour = self.mixture.lerp(transmission, gamma)
            colour = colour.minimum(self.mixture) if self.mvc else colour
        if self.refinement.structure:
            structure = self.mask * self.edges.lerp(gradient_magnitude(transmission), gamma)
        return Conditions(colour, structure)


def sobel(image: Tensor) -> Tensor:
    """The signed gradients along x and y, as N×C×2×H×W. A unit step gives 1, and borders are replicated."""
    return sobel_responses(image) / 4


def gradient_magnitude(image: Tensor) -> Tensor:
    """The paper's ∇, by channel."""
    return torch.hypot(*sobel(image).unbind(2))
