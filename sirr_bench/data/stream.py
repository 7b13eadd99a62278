"""The endless stream of training samples, in which sample n depends on (seed, n) alone."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple, Protocol

import numpy as np
import torch
from torch import Tensor
from torch.utils.data import Dataset

from sirr_bench._system.hardware import to_device
from sirr_bench.batch import Batch
from sirr_bench.data.crops import Cropper
from sirr_bench.data.randomness import derive_seed, generator
from sirr_bench.data.sets.samples import Sample
from sirr_bench.data.synthesis.pairs import PhotoPairs, synthesise, visible_captions
from sirr_bench.data.synthesis.recipe import Recipe
from sirr_bench.data.synthesis.variation import PairVariation
from sirr_bench.errors import UserError

_MOST_DRAWS = 10_000


class Redraw(Exception):
    """A source has met an image that it must not give."""


class Draw(NamedTuple):
    """One sample as a worker delivers it: uint8 crops, not yet mixed if it is synthetic."""

    #: 3×3×S×S: mixture, transmission, reflection. A synthetic sample has its two photographs in the last two places.
    layers: Tensor
    seed: int
    synthetic: bool
    has_reflection: bool
    prompt: str
    negative_prompt: str


class Draws(NamedTuple):
    layers: Tensor
    seeds: list[int]
    synthetic: list[bool]
    has_reflection: list[bool]
    prompts: list[str]
    negative_prompts: list[str]


class Source(Protocol):
    def draw(self, seed: int) -> Draw: ...


@dataclass
class SyntheticSource:
    pairs: PhotoPairs

    def draw(self, seed: int) -> Draw:
        pair = self.pairs.draw(seed)
        layers = torch.stack([pair.front, pair.front, pair.back])
        return Draw(layers, seed, True, True, pair.prompt, pair.negative_prompt)


@dataclass
class PairSource:
    samples: Sequence[Sample]
    cropper: Cropper
    variation: PairVariation

    def draw(self, seed: int) -> Draw:
        rng = generator(seed, "pair")
        sample = self.samples[int(rng.integers(len(self.samples)))]
        layers = self.cropper(sample.files, rng)
        layers = self.variation.varied(layers, generator(seed, "variation"))
        if sample.reflection is None:
            mixture, transmission = layers
            layers = torch.stack([mixture, transmission, torch.maximum(mixture, transmission) - transmission])
        return Draw(layers, seed, False, sample.reflection is not None, sample.prompt, sample.negative_prompt)


class SampleStream(Dataset[Draw]):
    """Each index picks a source by weight, and a sample of it. Indices go on beyond its length, which is an epoch's."""

    def __init__(self, sources: Sequence[tuple[Source, float]], seed: int | str, length: int) -> None:
        self.sources = [source for source, _ in sources]
        weights = np.array([weight for _, weight in sources], dtype=float)
        self.shares = weights / weights.sum()
        self.seed, self.length = seed, length

    def __len__(self) -> int:
        return self.length

    def __iter__(self) -> Iterator[Draw]:
        return map(self.__getitem__, range(self.length))

    def __getitem__(self, index: int) -> Draw:
        seed, count = derive_seed(self.seed, index), len(self.sources)
        for _ in range(_MOST_DRAWS):
            try:
                place = generator(seed, "source").choice(count, p=self.shares) if count > 1 else 0
                return self.sources[place].draw(seed)
            except Redraw as refusal:
                seed, reason = derive_seed(seed, "again"), str(refusal)
        raise UserError(
            f"Nothing is left to train on: {reason}. Add other scenes, or give --data.val or --data.validation_share 0."
        )


def collate(draws: list[Draw]) -> Draws:
    layers, *columns = zip(*draws, strict=True)
    return Draws(torch.stack(layers), *map(list, columns))


def to_batch(draws: Draws, recipe: Recipe) -> Batch:
    """Mix the synthetic samples, on whichever device the crops are."""
    device, rows = draws.layers.device, [row for row, synthetic in enumerate(draws.synthetic) if synthetic]
    layers = [] if all(draws.synthetic) else [layer / 255 for layer in draws.layers.unbind(1)]
    if rows:
        index = to_device(rows, device) if layers else slice(None)
        _, front, back = draws.layers[index].unbind(1)
        mixed = synthesise(recipe, front, back, [draws.seeds[row] for row in rows])
        captions = visible_captions(mixed, [draws.negative_prompts[row] for row in rows])
        made = [mixed.mixture, mixed.transmission, mixed.reflection]
        for layer, synthetic in zip(layers, made, strict=False):
            layer[index] = synthetic
        layers = layers or made

    def negative_prompts() -> list[str]:
        visible = dict(zip(rows, captions() if rows else [], strict=True))
        return [visible.get(row, caption) for row, caption in enumerate(draws.negative_prompts)]

    def parameters() -> list[dict[str, float]]:
        drawn = dict(zip(rows, mixed.parameters if rows else [], strict=True))
        return [drawn.get(row, {}) for row in range(len(draws.seeds))]

    mixture, transmission, reflection = layers
    has_reflection = to_device(draws.has_reflection, device)
    return Batch(
        mixture, transmission, reflection, has_reflection, draws.seeds, draws.prompts, negative_prompts, parameters
    )
