"""From photographs to samples, in two halves: cropping for the dataloader's workers, and mixing for the device."""

from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from itertools import accumulate
from pathlib import Path

import numpy as np
import torch
from torch import Tensor

from sirr_bench._system.float32 import full_float32
from sirr_bench._system.hardware import no_autocast
from sirr_bench.data.crops import CACHE_MEGABYTES, Cropper, Watcher, unwatched
from sirr_bench.data.photos import Photo
from sirr_bench.data.randomness import generator
from sirr_bench.data.synthesis.colour_captions import colour_caption
from sirr_bench.data.synthesis.recipe import IMAGES, Layers, Recipe
from sirr_bench.data.synthesis.variation import Variation
from sirr_bench.errors import require
from sirr_bench.images import Pixels, read_photograph, round_to_8_bits

#: A reflection has no caption when it changes the mixture by less than this: see `visibility`.
FAINTEST_VISIBLE = 4 / 255


@dataclass
class PhotoPair:
    front: Tensor  # uint8, 3×S×S
    back: Tensor
    prompt: str
    negative_prompt: str
    sources: tuple[Photo, Photo]  # front, back


class PhotoPairs:
    """An endless supply of crops from two different scenes, or from two photographs where there is but one scene."""

    def __init__(
        self,
        photos: Sequence[Photo],
        size: int,
        variation: Variation | None = None,
        cache_bytes: int = CACHE_MEGABYTES * 2**20,
        watch: Watcher = unwatched,
        *,
        colour_captions: bool = False,
    ) -> None:
        require(size >= 8, f"A crop of {size} px is too small to synthesise. Ask for at least 8.")
        found = ", ".join(str(photo.path) for photo in photos[:1]) or "none"
        require(len(photos) >= 2, f"A mixture needs two photographs, and all there is to draw from is: {found}.")
        self.photos = sorted(photos, key=lambda photo: (photo.scene, photo.id))
        counts = Counter(photo.scene for photo in self.photos)
        ends = accumulate(counts.values())
        self._scenes = {scene: range(end - counts[scene], end) for scene, end in zip(counts, ends, strict=True)}
        self._cropper = Cropper(size, watch(_read_photo), cache_bytes)
        self._variation, self._colour_captions = variation or Variation(), colour_captions

    def draw(self, seed: int) -> PhotoPair:
        rng = generator(seed, "photos")
        first = int(rng.integers(len(self.photos)))
        taken = self._scenes[self.photos[first].scene] if len(self._scenes) > 1 else range(first, first + 1)
        second = int(rng.integers(len(self.photos) - len(taken)))
        second += len(taken) * (second >= taken.start)
        front, back = self.photos[first], self.photos[second]
        behind = self._variation(
            lambda enlargement: self._crop(front, rng, enlargement),
            lambda enlargement: self._crop(self.photos[rng.integers(len(self.photos))], rng, enlargement),
            generator(seed, "variation"),
        )
        reflected = self._crop(back, rng)
        captions = self._caption(front, behind, rng), self._caption(back, reflected, rng)
        return PhotoPair(behind, reflected, *captions, (front, back))

    def _crop(self, photo: Photo, rng: np.random.Generator, enlargement: float | None = None) -> Tensor:
        return self._cropper((photo.path,), rng, enlargement)[0]

    def _caption(self, photo: Photo, crop: Tensor, rng: np.random.Generator) -> str:
        if self._colour_captions:
            return colour_caption(crop)
        return photo.captions[rng.integers(len(photo.captions))] if photo.captions else ""


def _read_photo(path: Path) -> list[Pixels]:
    return [read_photograph(path)[0]]


def synthesise(recipe: Recipe, front: Tensor, back: Tensor, seeds: Sequence[int]) -> Layers:
    """The layers of uint8 photographs, as they would be read from 8-bit files."""
    # A CPU kernel's last bit depends on the batch's shape. Samples mixed singly are exact, and stay in the cache.
    step, parts = 1 if front.is_cpu else len(seeds), []
    with no_autocast(front.device), full_float32():
        for rows in (slice(start, start + step) for start in range(0, len(seeds), step)):
            part = recipe(front[rows].contiguous() / 255, back[rows].contiguous() / 255, seeds[rows])
            for name in IMAGES:
                setattr(part, name, round_to_8_bits(getattr(part, name)).float())
            parts.append(part)
    mixture, transmission, reflection = (
        torch.cat([getattr(part, name) for part in parts]).contiguous() for name in IMAGES
    )
    return Layers(mixture, transmission, reflection, lambda: [drawn for part in parts for drawn in part.parameters])


def visible_captions(layers: Layers, captions: Sequence[str]) -> Callable[[], list[str]]:
    """What reads those of the reflections that can be seen now, and "" for the others. Only that waits for a GPU."""
    if not any(captions):
        return lambda: list(captions)
    visible = visibility(layers) >= FAINTEST_VISIBLE
    return lambda: [caption if seen else "" for caption, seen in zip(captions, visible.tolist(), strict=True)]


def visibility(layers: Layers) -> Tensor:
    """The root mean square of what is left of each mixture after the best gain and offset of its transmission."""
    mixture, transmission = (
        image.flatten(2) - image.mean((2, 3))[..., None] for image in (layers.mixture, layers.transmission)
    )
    gain = (mixture * transmission).sum(2, keepdim=True) / transmission.square().sum(2, keepdim=True).clamp(min=1e-8)
    return (mixture - gain * transmission).square().mean((1, 2)).sqrt()


def draw_samples(recipe: Recipe, pairs: Sequence[PhotoPair], seeds: Sequence[int]) -> tuple[Layers, list[str]]:
    """The layers of pairs as they were drawn, on the CPU, and their reflections' captions."""
    front, back = torch.stack([pair.front for pair in pairs]), torch.stack([pair.back for pair in pairs])
    layers = synthesise(recipe, front, back, seeds)
    return layers, visible_captions(layers, [pair.negative_prompt for pair in pairs])()
