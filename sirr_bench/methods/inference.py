"""The one way to run a method: it pads, tiles, crops and checks, so that methods need not."""

import math
from dataclasses import replace
from itertools import product

import torch
from torch import Tensor
from torch.nn import functional as F

from sirr_bench._system.hardware import Precision, autocast
from sirr_bench.batch import Observation, Prediction
from sirr_bench.data.randomness import derive_seed
from sirr_bench.errors import UserError, require
from sirr_bench.methods.base import Method

TILE_OVERLAP = 0.25


@torch.no_grad()
def separate(method: Method, observation: Observation, precision: Precision, tile: int | None = None) -> Prediction:
    """The layers of mixtures of any size, as float32 in [0, 1]. With `tile`, larger images are done in pieces."""
    require(
        not tile or tile >= method.size_multiple, f"A tile must be at least {method.size_multiple} pixels, not {tile}."
    )
    height, width = observation.mixture.shape[-2:]
    try:
        observation = replace(observation, mixture=observation.mixture.to(method.device))
        with autocast(method.device, precision):
            if tile and max(height, width) > tile:
                prediction = _separate_in_tiles(method, observation, tile)
            else:
                prediction = _separate_whole(method, observation)
    except torch.OutOfMemoryError as error:
        raise UserError(f"The device ran out of memory on {width}×{height} pixels. Give a smaller --tile.") from error
    layers = [layer for layer in (prediction.transmission, prediction.reflection) if layer is not None]
    require(
        all(layer.isfinite().all() for layer in layers),
        f"{type(method).__name__} gave values that are not finite in {precision}. "
        "Its weights have diverged, or it needs the precision 32-true.",
    )
    reflection = None if prediction.reflection is None else prediction.reflection.clamp(0, 1)
    return replace(prediction, transmission=prediction.transmission.clamp(0, 1), reflection=reflection)


def observe(mixture: Tensor, image_id: str, seed: int, prompt: str = "", negative_prompt: str = "") -> Observation:
    """One image, with noise that depends on (seed, id) alone."""
    return Observation(mixture, [derive_seed(seed, image_id)], [prompt], [negative_prompt])


def _separate_whole(method: Method, observation: Observation) -> Prediction:
    height, width = observation.mixture.shape[-2:]
    below, right = (-side % method.size_multiple for side in (height, width))
    mode = "reflect" if below < height and right < width else "replicate"
    padded = F.pad(observation.mixture, (0, right, 0, below), mode).contiguous(memory_format=torch.channels_last)
    prediction = method.separate(replace(observation, mixture=padded))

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


def _separate_in_tiles(method: Method, observation: Observation, tile: int) -> Prediction:
    """Overlapping tiles, blended with weights that fall to almost nothing at each tile's edge."""
    mixture = observation.mixture
    transmission, reflection = torch.zeros_like(mixture), torch.zeros_like(mixture)
    total_weight = torch.zeros_like(mixture[:, :1])
    for rows, columns in product(*(_spans(side, tile) for side in mixture.shape[-2:])):
        seeds = [derive_seed(seed, rows.start, columns.start) for seed in observation.seeds]
        piece = _separate_whole(method, replace(observation, mixture=mixture[..., rows, columns], seeds=seeds))
        weight = (_taper(rows)[:, None] * _taper(columns)).to(mixture.device)
        total_weight[..., rows, columns] += weight
        transmission[..., rows, columns] += weight * piece.transmission
        if piece.reflection is not None:
            reflection[..., rows, columns] += weight * piece.reflection
    has_reflection = piece.reflection is not None
    return Prediction(
        transmission / total_weight, reflection / total_weight if has_reflection else None, {}, piece.prompts
    )


def _spans(side: int, tile: int) -> list[slice]:
    if side <= tile:
        return [slice(0, side)]
    gaps = math.ceil((side - tile) / (tile * (1 - TILE_OVERLAP)))
    starts = [(side - tile) * index // gaps for index in range(gaps + 1)]
    return [slice(start, start + tile) for start in starts]


def _taper(span: slice) -> Tensor:
    length = span.stop - span.start
    return torch.sin(math.pi * (torch.arange(length) + 0.5) / length) ** 2
