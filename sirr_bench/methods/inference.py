"""The one way to run a method: it pads, tiles, crops and checks, so that methods need not."""

from __future__ import annotations

from collections.abc import Callable
from contextlib import nullcontext
from dataclasses import replace
from functools import partial
from typing import TYPE_CHECKING, Literal

import torch
from torch import Tensor
from torch.nn import functional as F

from sirr_bench._system.float32 import full_float32
from sirr_bench._system.hardware import Precision, autocast
from sirr_bench.batch import Observation, Prediction
from sirr_bench.data.randomness import derive_seed
from sirr_bench.errors import UserError, require
from sirr_bench.methods.tiling import IMAGE_TILES, Place

if TYPE_CHECKING:
    from sirr_bench.methods.base import Method

Flips = Literal["horizontal", "all"]
#: The axes of each flipped copy that is separated beside the image itself.
FLIPPED_AXES: dict[Flips | None, list[tuple[int, ...]]] = {
    None: [],
    "horizontal": [(-1,)],
    "all": [(-1,), (-2,), (-2, -1)],
}


@torch.no_grad()
def separate(
    method: Method,
    observation: Observation,
    precision: Precision | None = None,
    tile: int | None = None,
    *,
    flips: Flips | None = None,
    is_training: bool = False,
) -> Prediction:
    """The layers of mixtures of any size, as float32 in [0, 1]. With `tile`, larger images are done in pieces.

    Without a `precision`, the caller's autocast holds. A method that `is_training` may give values of any range.
    With `flips`, the layers are the mean over the image and its flipped copies; the intermediates are the image's own.
    """
    require_flips(flips)
    if flips:
        once = partial(separate, method, precision=precision, tile=tile, is_training=is_training)
        return _mean_over_flips(once, observation, flips)
    require(
        not tile or tile >= method.size_multiple, f"A tile must be at least {method.size_multiple} pixels, not {tile}."
    )
    name, (height, width) = type(method).__name__, observation.mixture.shape[-2:]
    try:
        observation = replace(observation, mixture=observation.mixture.to(method.device))
        with autocast(method.device, precision) if precision else nullcontext(), full_float32():
            if tile and max(height, width) > tile:
                prediction = _separate_in_tiles(method, observation, tile)
            else:
                prediction = separate_whole(method, observation)
    except torch.OutOfMemoryError as error:
        raise UserError(f"The device ran out of memory on {width}×{height} pixels. Give a smaller --tile.") from error
    transmission = _clamped(prediction.transmission, name)
    reflection = None if prediction.reflection is None else _clamped(prediction.reflection, name)
    if not is_training:
        _require_unit_range(prediction.transmission, observation.mixture, name)
    given = list(zip(observation.prompts, observation.negative_prompts, strict=True)) if method.reads_prompts else None
    return replace(prediction, transmission=transmission, reflection=reflection, prompts=prediction.prompts or given)


def observe(mixture: Tensor, image_id: str, seed: int, prompt: str = "", negative_prompt: str = "") -> Observation:
    """One image, with noise that depends on (seed, id) alone."""
    return Observation(mixture, [derive_seed(seed, image_id)], [prompt], [negative_prompt])


def require_flips(flips: Flips | None) -> None:
    require(flips in FLIPPED_AXES, f"flips must be `horizontal`, `all` or None, not {flips!r}.")


def _mean_over_flips(once: Callable[[Observation], Prediction], observation: Observation, flips: Flips) -> Prediction:
    first = once(observation)
    total, intermediates, prompts = _joined(first), first.intermediates, first.prompts
    del first  # a photograph can be very large
    for axes in FLIPPED_AXES[flips]:
        total += _joined(once(replace(observation, mixture=observation.mixture.flip(axes)))).flip(axes)
    return _split(total.div_(1 + len(FLIPPED_AXES[flips])), intermediates, prompts)


def _joined(prediction: Prediction) -> Tensor:
    """A copy of its layers, one after the other along the channels."""
    return torch.cat([layer for layer in (prediction.transmission, prediction.reflection) if layer is not None], dim=1)


def _split(layers: Tensor, intermediates: dict[str, Tensor], prompts: list[tuple[str, str]] | None) -> Prediction:
    transmission, *reflection = layers.split(3, dim=1)
    return Prediction(transmission, reflection[0] if reflection else None, intermediates, prompts)


def _clamped(layer: Tensor, name: str) -> Tensor:
    """It is copied only if it must be, since a photograph can be very large."""
    least, most = layer.amin(), layer.amax()
    require(
        least.isfinite() and most.isfinite(),
        f"{name} gave values that are not finite. Its weights have diverged, or it needs the precision 32-true.",
    )
    return layer if least >= 0 and most <= 1 else layer.clamp(0, 1)


def _require_unit_range(output: Tensor, mixture: Tensor, name: str) -> None:
    """Any network overshoots a little, and is clipped. One that works on another scale would be clipped to nonsense."""
    rows, columns = (slice(None, None, max(1, side // 64)) for side in mixture.shape[-2:])
    output, mixture = (image[..., rows, columns].flatten() for image in (output, mixture))
    advice = "Its outputs must be in [0, 1]:"
    require(
        (output - output.clamp(0, 1)).abs().mean() < 1,
        f"{name} gave values from {output.min():.3g} to {output.max():.3g}. {advice} if they run to 255, divide them.",
    )
    # Outputs in [−1, 1] follow the mixture with a slope of up to 2, along a line that meets black near −1.
    centred = mixture - mixture.mean()
    slope = (centred * output).sum() / centred.square().sum()
    require(
        not (slope > 1.15 and output.mean() - slope * mixture.mean() < -0.6 and (output < -0.1).float().mean() > 0.02),
        f"{name} gave values down to {output.min():.3g}, as if in [−1, 1]. {advice} return (output + 1) / 2.",
    )


def separate_whole(method: Method, observation: Observation) -> Prediction:
    if method.works_on_small_copies:
        return method.separate(observation)
    height, width = observation.mixture.shape[-2:]
    padded = _padded(observation.mixture, method.size_multiple, method.smallest_side)
    prediction = method.separate(replace(observation, mixture=padded.contiguous(memory_format=method.memory_format)))

    def crop(image: Tensor) -> Tensor:
        require(
            image.shape[-2:] == padded.shape[-2:],
            f"{type(method).__name__} turned an image of size {tuple(padded.shape[-2:])} into one of "
            f"{tuple(image.shape[-2:])}. Is its size_multiple right?",
        )
        return image[..., :height, :width].float()

    return Prediction(
        crop(prediction.transmission),
        None if prediction.reflection is None else crop(prediction.reflection),
        {name: crop(image) for name, image in prediction.intermediates.items()},
        prediction.prompts,
    )


def _padded(images: Tensor, multiple: int, smallest: int) -> Tensor:
    """Mirrored at the bottom and the right. An image that is too small for that has its border continued."""
    height, width = images.shape[-2:]
    below, right = (-(-max(side, smallest) // multiple) * multiple - side for side in (height, width))
    mirrors = below < height and right < width and min(height, width) >= smallest
    return F.pad(images, (0, right, 0, below), "reflect" if mirrors else "replicate")


def _separate_in_tiles(method: Method, observation: Observation, tile: int) -> Prediction:
    mixture, prompts = observation.mixture, None

    def layers(places: list[Place]) -> Tensor:
        nonlocal prompts
        ((rows, columns),) = places
        seeds = [derive_seed(seed, rows.start, columns.start) for seed in observation.seeds]
        piece = separate_whole(method, replace(observation, mixture=mixture[..., rows, columns], seeds=seeds))
        prompts = piece.prompts
        return _joined(piece)

    blended = IMAGE_TILES.blend(layers, mixture, tile)
    return _split(blended, {}, prompts)
