"""The DataLoaders behind `ReflectionData`: crops from the stream of samples, and the whole images of sets."""

from __future__ import annotations

import signal
from collections.abc import Iterator, Sequence
from operator import itemgetter
from typing import TYPE_CHECKING, Any

import torch
from torch.utils.data import DataLoader, Dataset, DistributedSampler

from sirr_bench._system.hardware import to_device
from sirr_bench.batch import Batch
from sirr_bench.data.randomness import derive_seed
from sirr_bench.data.sets.samples import ImageSet
from sirr_bench.data.stream import SampleStream, collate, to_batch
from sirr_bench.data.synthesis.recipe import Recipe
from sirr_bench.images import read_aligned, to_tensor

if TYPE_CHECKING:
    from sirr_bench.data.module import ReflectionData


class StreamSampler(DistributedSampler[int]):
    """This rank's share of an epoch, which goes on from the samples that training has seen.

    So the stream is the same wherever epochs end and runs resume. Lightning leaves a DistributedSampler be.
    """

    def __init__(self, stream: SampleStream, data: ReflectionData) -> None:
        super().__init__(stream, data.ranks, data.rank, shuffle=False)
        self.data, self.batch_size = data, data.batch_size
        self.per_step = self.batch_size * self.num_replicas

    def __iter__(self) -> Iterator[int]:
        trainer, start = self.data.trainer, self.data.samples_seen + self.rank * self.batch_size
        done = trainer.fit_loop.batch_idx + 1 if trainer and trainer.training else 0  # of an epoch that is resumed
        for batch in range(len(self) // self.batch_size - done):
            yield from range(first := start + batch * self.per_step, first + self.batch_size)


class MixingLoader(DataLoader[Any]):
    """Workers crop, and the mixing is done here, on the training device."""

    def __init__(self, dataset: SampleStream, recipe: Recipe, device: torch.device, **options: Any) -> None:
        own: dict[str, Any] = {
            "collate_fn": collate,
            "worker_init_fn": _outlive_one_signal,
            "pin_memory": device.type == "cuda",
            # After an error Lightning stops only persistent workers, and others would keep the process from ending.
            "persistent_workers": options.get("num_workers", 0) > 0,
        }
        super().__init__(dataset, **own | options)
        self.recipe, self.device = recipe, device

    def __iter__(self) -> Iterator[Batch]:  # type: ignore[override]
        for draws in super().__iter__():
            if isinstance(self.sampler, StreamSampler):
                self.sampler.data.samples_seen += self.sampler.per_step
            yield to_batch(draws._replace(layers=to_device(draws.layers, self.device)), self.recipe)

    def state_dict(self) -> dict[str, Any]:
        """Having these two tells Lightning that it can resume within an epoch. The DataModule keeps the place."""
        return {}

    def load_state_dict(self, state_dict: dict[str, Any]) -> None:
        pass


class WholeImages(Dataset[Batch]):
    """Each image of the sets as a batch of one, with noise that depends on (seed, id) alone."""

    def __init__(self, sets: Sequence[ImageSet], seed: int) -> None:
        self.samples = [(images.name, sample) for images in sets for sample in images.samples]
        self.seed = seed

    def __len__(self) -> int:
        return len(self.samples)

    def __getitem__(self, index: int) -> Batch:
        name, sample = self.samples[index]
        layers = read_aligned(*sample.files) if sample.transmission else 2 * read_aligned(sample.mixture)
        return Batch.of(
            *map(to_tensor, layers),
            seeds=[derive_seed(self.seed, sample.id)],
            prompts=[sample.prompt],
            negative_prompts=[sample.negative_prompt],
            dataset=name,
            ids=[sample.id],
            has_shipped_captions=sample.has_shipped_caption,
            has_transmission=bool(sample.transmission),
        )


def whole_image_loader(images: WholeImages, rank: int, ranks: int) -> DataLoader[Any]:
    return DataLoader(images, sampler=shared_out(images, rank, ranks), collate_fn=itemgetter(0))


def shared_out(dataset: Dataset[Any], rank: int, ranks: int) -> DistributedSampler[int] | None:
    """All ranks get equally many images, so some repeat. The scorer counts each once."""
    return DistributedSampler(dataset, ranks, rank, shuffle=False) if ranks > 1 else None


def _outlive_one_signal(worker: int) -> None:
    """A scheduler signals every process of a job. A worker that died of it would take the run down before it saves."""
    signal.signal(signal.SIGTERM, lambda number, _: signal.signal(number, signal.SIG_DFL))
