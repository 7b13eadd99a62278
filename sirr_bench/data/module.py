"""The one DataModule."""

import math
import os
from dataclasses import dataclass
from functools import cached_property, partial
from pathlib import Path
from typing import Any

import torch
from lightning.pytorch import LightningDataModule
from lightning.pytorch.utilities import rank_zero_info
from lightning.pytorch.utilities.model_helpers import is_overridden
from torch.utils.data import DataLoader

from sirr_bench._system.launchers import cores_of_a_rank
from sirr_bench.config.files import as_list
from sirr_bench.config.recording import constructor_arguments, plain
from sirr_bench.data.crops import CACHE_MEGABYTES, Cropper, Watcher, unwatched
from sirr_bench.data.held_out import Split, guarded
from sirr_bench.data.loaders import MixingLoader, StreamSampler, WholeImages, shared_out, whole_image_loader
from sirr_bench.data.photos import Photo, find_photos
from sirr_bench.data.randomness import derive_seed
from sirr_bench.data.sets.catalog import find_sets
from sirr_bench.data.sets.samples import ImageSet, require_distinct_names
from sirr_bench.data.sets.shipped_captions import caveat, with_shipped_captions
from sirr_bench.data.split import split_by_scene
from sirr_bench.data.stream import PairSource, SampleStream, Source, SyntheticSource
from sirr_bench.data.synthesis.pairs import PhotoPairs
from sirr_bench.data.synthesis.recipe import Recipe
from sirr_bench.data.synthesis.registry import recipe_named
from sirr_bench.data.synthesis.variation import PairVariation, Variation
from sirr_bench.data.synthesis.writer import photograph_fingerprints
from sirr_bench.data.training_images import TrainingSource
from sirr_bench.errors import require
from sirr_bench.images import read_aligned

MOST_WORKERS = 8

Names = list[str | Path] | str | Path | None


@dataclass
class WeightedSet:
    """A named set or a folder of pairs, and how often it is drawn relative to the other sources."""

    dataset: str
    weight: float = 1.0


class ReflectionData(LightningDataModule):
    """Training, validation and test data. Every loader yields `Batch`es.

    Args:
        root: The folder of the named sets, if not SIRR_BENCH_DATA.
        pairs: Training pairs on disk: named sets or folders, each alone or as in '[{dataset: real89, weight: 0.3}]'.
        photos: Photographs to mix during training: folders, COCO or Flickr30k caption files, or `demo-train`.
        recipe: How they are mixed: a recipe's name, or its class_path with init_args.
        variation: How the photograph behind the glass is varied first.
        synthetic_weight: How often a mixture of photographs is drawn, relative to the weights of `pairs`.
        crop_size: The side of a training sample.
        batch_size: Samples in one batch of one rank.
        epoch_size: Samples in an epoch over all ranks, rounded up to whole updates. By default, the sources' pairs and
            photographs.
        validation_share: The share of each source's scenes held out for validation. 0 trains without validation.
        validation_count: How many fixed samples are drawn from those scenes.
        validation_size: Their side, if not crop_size.
        val: Named sets or folders to validate on, whole. Nothing is then held out of the training data.
        test: Named sets or folders for `test` and `predict`. Training never reads them.
        workers: Loader processes for each rank. By default none on a CPU, where they would compete with the model.
        seed: Chooses the samples, and the noise for each test image. By default that of `seed_everything`, else 0.
        pair_variation: How training pairs from disk are varied.
        cache_megabytes: Of decoded photographs, and again of pairs, that each loader process keeps.
        colour_captions: Caption each crop of a photograph by its mean colour, in place of the photograph's captions.
    """

    def __init__(
        self,
        root: str | Path | None = None,
        pairs: list[WeightedSet | str | Path] | str | Path | None = None,
        photos: Names = None,
        recipe: Recipe | str = "glass",
        variation: Variation = Variation(),
        synthetic_weight: float = 1.0,
        crop_size: int = 256,
        batch_size: int = 8,
        epoch_size: int | None = None,
        validation_share: float = 0.05,
        validation_count: int = 32,
        validation_size: int | None = None,
        val: Names = None,
        test: Names = None,
        workers: int | None = None,
        seed: int | None = None,
        pair_variation: PairVariation = PairVariation(),
        cache_megabytes: int = CACHE_MEGABYTES,
        colour_captions: bool = False,
    ) -> None:
        super().__init__()
        self.save_hyperparameters(plain(constructor_arguments(self)), logger=False)
        entries = [_weighted(entry) for entry in as_list(pairs)]
        weights = [synthetic_weight, *(entry.weight for entry in entries)]
        require(min(weights) >= 0, "data.synthetic_weight and the weights of data.pairs cannot be negative.")
        sizes = {"crop_size": crop_size, "batch_size": batch_size, "validation_count": validation_count}
        for name, size in (sizes | {"epoch_size": epoch_size, "validation_size": validation_size}).items():
            require(size is None or size > 0, f"data.{name} must be positive, not {size}.")
        require(0 <= validation_share < 1, "data.validation_share must be at least 0 and below 1.")
        require(min(workers or 0, cache_megabytes) >= 0, "data.workers and data.cache_megabytes cannot be negative.")
        self.root = Path(root) if root else None
        self.pairs = [entry for entry in entries if entry.weight]
        self.photos, self.val, self.test = map(_names, (photos if synthetic_weight else None, val, test))
        self.recipe = recipe_named(recipe) if isinstance(recipe, str) else recipe
        require(isinstance(self.recipe, Recipe), f"data.recipe must be a recipe's name or a Recipe, not {recipe}.")
        self.recipe_name = recipe if isinstance(recipe, str) else type(recipe).__name__
        self.variation, self.colour_captions = _built(Variation, variation), colour_captions
        self.pair_variation, self.cache_bytes = _built(PairVariation, pair_variation), cache_megabytes * 2**20
        self._has_own_settings = not isinstance(recipe, str) or self.variation != Variation()
        self.synthetic_weight, self.crop_size, self.batch_size = synthetic_weight, crop_size, batch_size
        self._epoch_size, self._seed = epoch_size, seed
        self.validation_share, self.validation_count = 0 if self.val else validation_share, validation_count
        self.validation_size = validation_size or crop_size
        self.workers = workers
        #: How far training has come in the stream of samples, over all ranks.
        self.samples_seen = 0

    @property
    def seed(self) -> int:
        return int(os.environ.get("PL_GLOBAL_SEED", 0)) if self._seed is None else self._seed

    @seed.setter
    def seed(self, seed: int) -> None:
        self._seed = seed

    @cached_property
    def pair_sets(self) -> list[tuple[ImageSet, float]]:
        return [(images, entry.weight) for entry in self.pairs for images in self._sets([entry.dataset])]

    @cached_property
    def photographs(self) -> list[Photo]:
        return [photo for source in self.photos for photo in find_photos(source, self.root)]

    @cached_property
    def val_sets(self) -> list[ImageSet]:
        return self._sets(self.val)

    @cached_property
    def test_sets(self) -> list[ImageSet]:
        require(self.test, "There is nothing to test on. Name the sets, as in --data.test '[real20, some/folder]'.")
        return self._sets(self.test, needs_truth=False)

    @property
    def epoch_size(self) -> int:
        return self._epoch_size or len(self.photographs) + sum(len(images.samples) for images, _ in self.pair_sets)

    @property
    def batches_per_epoch(self) -> int:
        """For one rank. Every update has the same number of samples, so epochs do not change what is trained."""
        accumulated = self.trainer.accumulate_grad_batches if self.trainer else 1
        return accumulated * math.ceil(self.epoch_size / (self.batch_size * self.ranks * accumulated))

    @property
    def rank(self) -> int:
        return self.trainer.global_rank if self.trainer else 0

    @property
    def ranks(self) -> int:
        return self.trainer.world_size if self.trainer else 1

    def describe_training(self) -> list[str]:
        """One line a source, for checkpoints and results."""
        lines = [f"{each.name}: {len(each.samples)} pairs, weight {weight:g}" for each, weight in self.pair_sets]
        if self.photos:
            mixing = f"{len(self.photographs)} photographs mixed by {self.recipe_name}"
            if self._has_own_settings:
                mixing += f" (settings {derive_seed(_changes(self.recipe), _changes(self.variation)) % 16**4:04x})"
            mixing += ", captioned by colour" * self.colour_captions
            lines.append(f"{self._photos_name}: {mixing}, weight {self.synthetic_weight:g}")
        return lines

    def training_sources(self) -> list[TrainingSource]:
        """The files of each source that are not held out."""
        sides, lines = [split.training for split in self._splits[0]], self.describe_training()
        files, sources = [[item.files for item in side] for side in sides], []
        for at, (images, _) in enumerate(self.pair_sets):
            mixed_from = photograph_fingerprints(images.folder, {sample.id for sample in sides[at]})
            sources.append(TrainingSource(images.name, lines[at], files[at], mixed_from))
        return [*sources, TrainingSource(self._photos_name, lines[-1], files[-1])] if self.photos else sources

    def stream(self, *, held_out: bool) -> SampleStream:
        """The training samples, or the validation samples, which are the same whatever the run's seed."""
        splits, guard = self._splits
        return self._stream(splits, unwatched if held_out else guard, held_out=held_out)

    @cached_property
    def _splits(self) -> tuple[list[Split], Watcher]:
        """One for each set of pairs, then one for the photographs; and what keeps their sides apart."""
        require(self.pairs or self.photos, "There is nothing to train on. Give --data.photos or --data.pairs.")
        share = self.validation_share
        splits = [Split(*split_by_scene(images.samples, share, 1, images.name), 1) for images, _ in self.pair_sets]
        if self.photos:
            splits.append(Split(*split_by_scene(self.photographs, share, 2, ", ".join(self.photos)), 2))
        return guarded(splits, share, partial(self._stream, held_out=True))

    def _stream(self, splits: list[Split], watch: Watcher, *, held_out: bool) -> SampleStream:
        size = self.validation_size if held_out else self.crop_size
        sides = [split.held_out if held_out else split.training for split in splits]
        sources: list[tuple[Source, float]] = []
        cropper = Cropper(size, watch(read_aligned), self.cache_bytes)
        pair_variation = PairVariation() if held_out else self.pair_variation
        for samples, (_, weight) in zip(sides, self.pair_sets, strict=False):
            sources.append((PairSource(samples, cropper, pair_variation), weight))
        if self.photos:
            pairs = PhotoPairs(
                sides[-1], size, self.variation, self.cache_bytes, watch, colour_captions=self.colour_captions
            )
            sources.append((SyntheticSource(pairs), self.synthetic_weight))
        if held_out:
            return SampleStream(sources, "validation", self.validation_count)
        return SampleStream(sources, self.seed, self.batches_per_epoch * self.batch_size * self.ranks)

    @property
    def _photos_name(self) -> str:
        return ", ".join(Path(source).name for source in self.photos)

    def setup(self, stage: str) -> None:
        if stage == "fit" and self.trainer and self.trainer.global_step == 0:  # a checkpoint is loaded after this
            self.samples_seen = 0

    def train_dataloader(self) -> DataLoader[Any]:
        """With `overfit_batches`, every epoch has the first one's samples."""
        trainer, device = self.trainer, self._device
        spare_cores = min(MOST_WORKERS, cores_of_a_rank(trainer.num_devices if trainer else 1) - 1)
        workers = self.workers if self.workers is not None else max(0, spare_cores) * (device.type == "cuda")
        stream = self.stream(held_out=False)
        sampler = None if getattr(trainer, "overfit_batches", 0) else StreamSampler(stream, self)
        return MixingLoader(
            stream, self.recipe, device, batch_size=self.batch_size, sampler=sampler, num_workers=workers
        )

    def val_dataloader(self) -> DataLoader[Any] | list[DataLoader[Any]]:
        if self.val:
            return whole_image_loader(WholeImages(self.val_sets, seed=0), self.rank, self.ranks)
        if not self.validation_share:
            return []
        stream = self.stream(held_out=True)
        return MixingLoader(stream, self.recipe, self._device, sampler=shared_out(stream, self.rank, self.ranks))

    def test_dataloader(self) -> DataLoader[Any]:
        """A method that reads prompts gets the shipped captions of the sets that have none of their own."""
        sets = self.test_sets
        if self.trainer and getattr(self.trainer.lightning_module, "reads_prompts", False):
            sets = list(map(with_shipped_captions, sets))
            if names := [images.name for images in sets if images.samples[0].has_shipped_caption]:
                rank_zero_info(caveat(names))
        return whole_image_loader(WholeImages(sets, self.seed), self.rank, self.ranks)

    def predict_dataloader(self) -> DataLoader[Any]:
        """Lightning shares these out among the ranks itself, without repeats."""
        return whole_image_loader(WholeImages(self.test_sets, self.seed), rank=0, ranks=1)

    def state_dict(self) -> dict[str, Any]:
        return {"samples_seen": self.samples_seen}

    def load_state_dict(self, state_dict: dict[str, Any]) -> None:
        self.samples_seen = state_dict["samples_seen"]

    @property
    def _device(self) -> torch.device:
        return self.trainer.strategy.root_device if self.trainer else torch.device("cpu")

    def _sets(self, names: list[str], *, needs_truth: bool = True) -> list[ImageSet]:
        sets = [images for name in names for images in find_sets(name, self.root)]
        for images in sets if needs_truth else ():
            paired = all(sample.transmission for sample in images.samples)
            require(paired, f"{images.name} has no ground truth. `sirr-bench predict` takes such images.")
        require_distinct_names(sets)
        return sets


def has_validation(data: LightningDataModule) -> bool:
    if isinstance(data, ReflectionData):
        return bool(data.val or data.validation_share)
    return is_overridden("val_dataloader", data)


def _names(given: Any) -> list[str]:
    return [os.fspath(name) for name in as_list(given)]


def _weighted(entry: Any) -> WeightedSet:
    if isinstance(entry, str | Path):
        entry = {"dataset": entry}
    settings = entry if isinstance(entry, dict) else vars(entry)
    return WeightedSet(**settings | {"dataset": os.fspath(settings["dataset"])})


def _built(kind: type, given: Any) -> Any:
    """A checkpoint gives a dataclass back as a mapping, and its ranges as lists."""
    if not isinstance(given, dict):
        return given
    return kind(**{name: tuple(value) if isinstance(value, list) else value for name, value in given.items()})


def _changes(settings: object) -> str:
    """Those that are not the class's defaults, so that the text stays as it is when the class gains a setting."""
    return repr({name: value for name, value in vars(settings).items() if value != getattr(type(settings), name, None)})
