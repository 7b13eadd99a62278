"""The pixel losses of Sec. 3.4. Each is one mean squared error a sample."""

from dataclasses import dataclass

from torch import Tensor

from sirr_bench.errors import require
from sirr_bench.methods.ldiffer.conditions import sobel
from sirr_bench.methods.ldiffer.diffusion import TIMESTEPS


@dataclass(frozen=True)
class PixelLosses:
    """The weights of Eqs. 15 and 16. When all terms are off, training does not run the decoder.

    Args:
        weight: λ of Eq. 16, on all three.
        rgb: Eq. 12, on the pixels.
        gradient: Eq. 13, on their gradients.
        numerical: Eq. 14, on each channel's mean and standard deviation.
        below_timestep: Samples at this timestep or a noisier one have no pixel loss. The paper has no such limit.
    """

    weight: float = 1.0
    rgb: float = 1.0
    gradient: float = 1.0
    numerical: float = 1.0
    below_timestep: int = TIMESTEPS

    def __post_init__(self) -> None:
        require(min(vars(self).values()) >= 0, "The settings of pixel_losses cannot be negative.")

    @property
    def weights(self) -> dict[str, float]:
        """Those of the terms that are on."""
        return {name: weight for name in _TERMS if (weight := self.weight * getattr(self, name))}

    def terms(self, estimate: Tensor, truth: Tensor, timestep: Tensor) -> dict[str, Tensor]:
        counted = timestep < self.below_timestep
        return {
            name: weight * (counted * _TERMS[name](estimate, truth)).mean() for name, weight in self.weights.items()
        }


def _rgb(estimate: Tensor, truth: Tensor) -> Tensor:
    return _mean_square(estimate - truth)


def _gradient(estimate: Tensor, truth: Tensor) -> Tensor:
    """On the signed components: the magnitude has no derivative where an image is flat."""
    return _mean_square(sobel(estimate - truth))


def _numerical(estimate: Tensor, truth: Tensor) -> Tensor:
    spread = estimate.std((2, 3), correction=0) - truth.std((2, 3), correction=0)
    return _mean_square((estimate - truth).mean((2, 3))) + _mean_square(spread)


def _mean_square(error: Tensor) -> Tensor:
    return error.square().flatten(1).mean(1)


_TERMS = {"rgb": _rgb, "gradient": _gradient, "numerical": _numerical}
