"""What flows between data, methods and the scorer. Images are RGB, NCHW, float32, in [0, 1]."""

from dataclasses import dataclass, field
from typing import Any, Self

import torch
from torch import Tensor

from sirr_bench._system.deferred import Deferred, HasDeferred
from sirr_bench.errors import require


@dataclass
class Observation:
    """All that a method may see when it separates: no ground truth, no set name, no image id."""

    mixture: Tensor
    seeds: list[int]
    prompts: list[str]  # what is behind the glass; "" where unknown
    negative_prompts: list[str]  # what is reflected; "" where unknown


@dataclass
class Batch(HasDeferred):
    """Mixtures with their ground truth."""

    mixture: Tensor
    transmission: Tensor
    reflection: Tensor  # the true layer where `has_reflection`, else clip(mixture − transmission)
    has_reflection: Tensor  # bool, one a sample
    seeds: list[int]
    prompts: list[str]
    negative_prompts: Deferred[list[str]] = Deferred()
    parameters: Deferred[list[dict[str, float]]] = Deferred()  # what the recipe drew; empty for a pair from disk
    dataset: str = ""  # the set that whole images come from; "" for crops
    ids: list[str] = field(default_factory=list)  # what they are called in it
    has_shipped_captions: bool = False  # they were written with the truth in view, so it is also scored without them
    has_transmission: bool = True  # if not, as in a test set without truth, the mixture fills its place

    @classmethod
    def of(cls, mixture: Tensor, transmission: Tensor, reflection: Tensor | None = None, **fields: Any) -> Self:
        """A batch of these layers. The other `fields` have defaults; without `seeds`, the Trainer's step gives them."""
        layers = [as_images(layer) for layer in (mixture, transmission, reflection) if layer is not None]
        shapes = [tuple(layer.shape) for layer in layers]
        require(len(set(shapes)) == 1, f"The layers of a batch must have one shape, not {shapes}.")
        count, has_reflection = len(mixture), reflection is not None
        if not has_reflection:
            layers.append((layers[0] - layers[1]).clamp(min=0))
        defaults: dict[str, Any] = {
            "has_reflection": torch.full((count,), has_reflection, device=mixture.device),
            "seeds": [],
            "prompts": [""] * count,
            "negative_prompts": [""] * count,
            "parameters": [{} for _ in range(count)],
        }
        return cls(layers[0], layers[1], layers[2], **defaults | fields)

    def observation(self) -> Observation:
        return Observation(self.mixture, self.seeds, self.prompts, self.negative_prompts)

    def to(self, *args: Any, **kwargs: Any) -> Self:
        """As `Tensor.to`, for moving to a device."""
        moved = object.__new__(type(self))  # `copy` and `replace` would read the deferred fields
        for name, value in vars(self).items():
            setattr(moved, name, value.to(*args, **kwargs) if isinstance(value, Tensor) else value)
        return moved


@dataclass
class Prediction:
    """A method's answer, at the size of the mixture it was given."""

    transmission: Tensor
    reflection: Tensor | None = None  # None stands for mixture − transmission
    intermediates: dict[str, Tensor] = field(default_factory=dict)  # further pictures to save, by name
    prompts: list[tuple[str, str]] | None = None  # the (positive, negative) prompts really used, if any

    def reflection_of(self, mixture: Tensor) -> Tensor:
        if self.reflection is not None:
            return self.reflection
        return (mixture.to(self.transmission.device) - self.transmission).clamp(0, 1)


def as_images(images: Any) -> Tensor:
    """A caller's tensor as float32 in [0, 1]. 8-bit values are scaled, and what could be misread is refused."""
    form = f"of shape {tuple(images.shape)}" if isinstance(images, Tensor) else f"a {type(images).__name__}"
    require(
        isinstance(images, Tensor) and images.ndim == 4 and images.shape[1] == 3 and images.numel(),
        f"Images must be an N×3×H×W tensor, not {form}.",
    )
    if images.dtype == torch.uint8:
        return images / 255
    low, high = images.aminmax()
    # Bicubic resizing overshoots by up to a quarter.
    require(low >= -0.3 and high <= 1.3, f"Images must be in [0, 1], and these span {low:.3g} to {high:.3g}.")
    return images.float()
