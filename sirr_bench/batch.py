"""What flows between data, methods and the scorer. Images are RGB, NCHW, float32, in [0, 1]."""

from dataclasses import dataclass, field

from torch import Tensor


@dataclass
class Observation:
    """All that a method may see when it separates: no ground truth, no set name, no image id."""

    mixture: Tensor
    seeds: list[int]
    prompts: list[str]  # what is behind the glass; "" where unknown
    negative_prompts: list[str]  # what is reflected; "" where unknown


@dataclass
class Batch:
    """Mixtures with their ground truth."""

    mixture: Tensor
    transmission: Tensor
    reflection: Tensor  # the true layer where `has_reflection`, else clip(mixture − transmission)
    has_reflection: Tensor  # bool, one a sample
    seeds: list[int]
    prompts: list[str]
    negative_prompts: list[str]
    parameters: list[dict[str, float]]  # what the synthesis recipe drew; empty for a pair read from disk

    def observation(self) -> Observation:
        return Observation(self.mixture, self.seeds, self.prompts, self.negative_prompts)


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
