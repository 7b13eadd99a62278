"""The one DataModule."""

import signal
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

from lightning.pytorch import LightningDataModule, Trainer
from torch.utils.data import DataLoader

from sirr_bench._system.threads import usable_cores
from sirr_bench.config.files import as_list
from sirr_bench.data.crops import Cropper
from sirr_bench.data.photos import Photo, find_photos
from sirr_bench.data.randomness import derive_seed
from sirr_bench.data.sets.catalog import find_sets
from sirr_bench.data.sets.samples import ImageSet
from sirr_bench.data.split import split_by_scene
from sirr_bench.data.stream import (
    Draws,
    PairSource,
    RankBatches,
    SampleStream,
    Source,
    SyntheticSource,
    collate,
    to_batch,
)
from sirr_bench.data.synthesis.pairs import PhotoPairs
from sirr_bench.data.synthesis.recipe import Recipe
from sirr_bench.data.synthesis.registry import recipe_named
from sirr_bench.data.synthesis.variation import Variation
from sirr_bench.errors import require

MOST_WORKERS = 8


@dataclass
class WeightedSet:
    """A named set or a folder of pairs, and how often it is drawn relative to the other sources."""

    dataset: str
    weight: float = 1.0


class ReflectionData(LightningDataModule):
    """Training, validation and test data.

    Args:
        root: The folder of the named sets, if not SIRR_BENCH_DATA.
        pairs: Training pairs on disk, as in '[{dataset: real89, weight: 0.3}]'.
        photos: Photographs to mix during training: folders, COCO or Flickr30k caption files, or `demo-train`.
        recipe: How they are mixed: a recipe's name, or its class_path with init_args.
        variation: How the photograph behind the glass is varied first.
        synthetic_weight: How often a mixture of photographs is drawn, relative to the weights of `pairs`.
        crop_size: The side of a training sample.
        batch_size: Samples in one batch of one rank.
        epoch_size: Samples in an epoch, for trainer.max_epochs. By default, the sources' pairs and photographs.
        validation_share: The share of each source's scenes held out for validation. 0 trains without validation.
        validation_count: How many fixed samples are drawn from those scenes.
        validation_size: Their side, if not crop_size.
        test: Named sets or folders for `test`. Training never reads them.
        workers: Loader processes for each rank. By default none on a CPU, where they would compete with the model.
    """

    #: The run's seed.
    seed = 0

    def __init__(
        self,
        root: str | None = None,
        pairs: list[WeightedSet] | None = None,
        photos: list[str] | str | None = None,
        recipe: Recipe | str = "glass",
        variation: Variation = Variation(),
        synthetic_weight: float = 1.0,
        crop_size: int = 256,
        batch_size: int = 8,
        epoch_size: int | None = None,
        validation_share: float = 0.05,
        validation_count: int = 32,
        validation_size: int | None = None,
        test: list[str] | str | None = None,
        workers: int | None = None,
    ) -> None:
        super().__init__()
        weights = [synthetic_weight, *(entry.weight for entry in pairs or [])]
        require(min(weights) >= 0, "data.synthetic_weight and the weights of data.pairs cannot be negative.")
        sizes = {"crop_size": crop_size, "batch_size": batch_size, "validation_count": validation_count}
        for name, size in (sizes | {"epoch_size": epoch_size, "validation_size": validation_size}).items():
            require(size is None or size > 0, f"data.{name} must be positive, not {size}.")
        require(0 <= validation_share < 1, "data.validation_share must be at least 0 and below 1.")
        require((workers or 0) >= 0, "data.workers cannot be negative.")
        self.root = Path(root) if root else None
        self.pairs = [entry for entry in pairs or [] if entry.weight]
        self.photos = as_list(photos) if synthetic_weight else []
        self.recipe = recipe_named(recipe) if isinstance(recipe, str) else recipe
        self.recipe_name = recipe if isinstance(recipe, str) else type(recipe).__name__
        self.variation, self.synthetic_weight = variation, synthetic_weight
        self._has_own_settings = not isinstance(recipe, str) or variation != Variation()
        self.crop_size, self.batch_size = crop_size, batch_size
        self._epoch_size = epoch_size
        self.validation_share, self.validation_count = validation_share, validation_count
        self.validation_size = validation_size or crop_size
        self.test = as_list(test)
        self.workers = workers
        self._samples_before = self._step_before = 0

    @cached_property
    def pair_sets(self) -> list[tuple[ImageSet, float]]:
        return [(images, entry.weight) for entry in self.pairs for images in self._labelled(entry.dataset)]

    @cached_property
    def photographs(self) -> list[Photo]:
        return [photo for source in self.photos for photo in find_photos(source, self.root)]

    @cached_property
    def test_sets(self) -> list[ImageSet]:
        require(self.test, "There is nothing to test on. Name the sets, as in --data.test '[real20, some/folder]'.")
        return [images for name in self.test for images in self._labelled(name)]

    @property
    def epoch_size(self) -> int:
        return self._epoch_size or len(self.photographs) + sum(len(images.samples) for images, _ in self.pair_sets)

    def describe_training(self) -> list[str]:
        """One line a source, for checkpoints and results."""
        lines = [f"{each.name}: {len(each.samples)} pairs, weight {weight:g}" for each, weight in self.pair_sets]
        if self.photos:
            names = ", ".join(Path(source).name for source in self.photos)
            mixing = f"{len(self.photographs)} photographs mixed by {self.recipe_name}"
            if self._has_own_settings:
                mixing += f" (settings {derive_seed(_changes(self.recipe), _changes(self.variation)) % 16**4:04x})"
            lines.append(f"{names}: {mixing}, weight {self.synthetic_weight:g}")
        return lines

    def stream(self, *, held_out: bool) -> SampleStream:
        """The training samples, or the validation samples, which are the same whatever the run's seed."""
        require(self.pairs or self.photos, "There is nothing to train on. Give --data.photos or --data.pairs.")
        size = self.validation_size if held_out else self.crop_size
        sources: list[tuple[Source, float]] = []
        cropper = Cropper(size)
        for images, weight in self.pair_sets:
            samples = split_by_scene(images.samples, self.validation_share, 1, images.name)[held_out]
            sources.append((PairSource(samples, cropper), weight))
        if self.photos:
            photos = split_by_scene(self.photographs, self.validation_share, 2, ", ".join(self.photos))[held_out]
            sources.append((SyntheticSource(PhotoPairs(photos, size, self.variation)), self.synthetic_weight))
        return SampleStream(sources, "validation" if held_out else self.seed)

    def train_dataloader(self) -> DataLoader[Any]:
        trainer = self._attached()
        self._step_before = trainer.global_step
        batches = RankBatches(self._samples_before, self.batch_size, trainer.global_rank, trainer.world_size)
        on_gpu = trainer.strategy.root_device.type == "cuda"
        spare_cores = min(MOST_WORKERS, usable_cores() // trainer.num_devices - 1)
        workers = self.workers if self.workers is not None else max(0, spare_cores) * on_gpu
        stream = self.stream(held_out=False)
        loading: dict[str, Any] = {"num_workers": workers, "worker_init_fn": _outlive_one_signal, "pin_memory": on_gpu}
        # After an error Lightning stops only persistent workers, and others would keep the process from ending.
        return DataLoader(stream, batch_sampler=batches, collate_fn=collate, persistent_workers=workers > 0, **loading)

    def val_dataloader(self) -> DataLoader[Any]:
        indices = self._own_share(range(self.validation_count))
        return DataLoader(self.stream(held_out=True), sampler=indices, collate_fn=collate)

    def test_dataloader(self) -> DataLoader[Any]:
        """(set, sample) positions in `test_sets`. The protocol decides how the images are read."""
        places = [(at, index) for at, images in enumerate(self.test_sets) for index in range(len(images.samples))]
        return DataLoader(self._own_share(places), batch_size=None)  # type: ignore[arg-type]

    def on_after_batch_transfer(self, batch: Any, dataloader_idx: int) -> Any:
        return to_batch(batch, self.recipe) if isinstance(batch, Draws) else batch

    def state_dict(self) -> dict[str, Any]:
        trainer = self._attached()
        per_update = self.batch_size * trainer.world_size * trainer.accumulate_grad_batches
        return {"samples_seen": self._samples_before + (trainer.global_step - self._step_before) * per_update}

    def load_state_dict(self, state_dict: dict[str, Any]) -> None:
        self._samples_before = state_dict["samples_seen"]

    def _own_share(self, items: Sequence[Any]) -> list[Any]:
        """This rank's items. All ranks get equally many, so some items repeat; the scorer counts each once."""
        rank, ranks = self._attached().global_rank, self._attached().world_size
        return [items[(first + rank) % len(items)] for first in range(0, len(items), ranks)]

    def _attached(self) -> Trainer:
        assert self.trainer is not None
        return self.trainer

    def _labelled(self, name: str) -> list[ImageSet]:
        sets = find_sets(name, self.root)
        paired = all(sample.transmission for images in sets for sample in images.samples)
        require(paired, f"{name} has no ground truth. `sirr-bench predict` takes such images.")
        return sets


def _changes(settings: object) -> str:
    """Those that are not the class's defaults, so that the text stays as it is when the class gains a setting."""
    return repr({name: value for name, value in vars(settings).items() if value != getattr(type(settings), name, None)})


def _outlive_one_signal(worker: int) -> None:
    """A scheduler signals every process of a job. A worker that died of it would take the run down before it saves."""
    signal.signal(signal.SIGTERM, lambda number, _: signal.signal(number, signal.SIG_DFL))
