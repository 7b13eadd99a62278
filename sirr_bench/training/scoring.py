"""Callbacks that score a method inside Lightning's loops. The metrics stay out of the method and its checkpoints."""

from pathlib import Path
from typing import Any, TypeVar

import torch
from lightning.pytorch import Callback, LightningModule, Trainer
from lightning.pytorch.loggers import WandbLogger
from torch import Tensor

from sirr_bench._system.hardware import no_autocast
from sirr_bench.batch import Batch, Observation, Prediction
from sirr_bench.data.sets.samples import ImageSet, Sample
from sirr_bench.errors import UserError, require
from sirr_bench.evaluation.loading import SampleImages, load_sample
from sirr_bench.evaluation.options import ScoringOptions
from sirr_bench.evaluation.results import saved_output
from sirr_bench.evaluation.scorer import ImageRecord, Scorer
from sirr_bench.evaluation.summary import summarise
from sirr_bench.images import to_pixels, to_tensor, write_pixels
from sirr_bench.methods.base import Method
from sirr_bench.methods.inference import observe, separate

_Item = TypeVar("_Item")


class _Scoring(Callback):
    def __init__(self, options: ScoringOptions) -> None:
        self.options = options
        self.records: list[ImageRecord] = []

    def setup(self, trainer: Trainer, pl_module: LightningModule, stage: str) -> None:
        self._scorer = Scorer(self.options, trainer.strategy.root_device)

    def _run(
        self, method: Any, key: tuple[str, str], images: SampleImages, observation: Observation, tile: int | None = None
    ) -> Prediction:
        assert isinstance(method, Method)
        if method.is_ceiling:
            observation.mixture = to_tensor(images.transmission)
        prediction = separate(method, observation, method.trainer.precision, tile)  # type: ignore[arg-type]
        with no_autocast(method.device):
            self.records.append(self._scorer.score(*key, images, prediction))
        return prediction


class ValidationScoring(_Scoring):
    """Logs the metrics of the held-out split, and a panel with a row a sample: mixture, output, truth, reflection."""

    def __init__(self, options: ScoringOptions, folder: Path, pictures: int) -> None:
        super().__init__(options)
        self.folder, self.pictures = folder, pictures
        self._rows: list[Tensor] = []

    def on_validation_batch_end(
        self, trainer: Trainer, pl_module: LightningModule, outputs: Any, batch: Batch, *_: Any, **__: Any
    ) -> None:
        images = SampleImages.from_tensors(batch.mixture, batch.transmission)
        prediction = self._run(pl_module, ("validation", str(batch.seeds[0])), images, batch.observation())
        if len(self._rows) < self.pictures:
            reflection = prediction.reflection_of(batch.mixture)
            self._rows.append(torch.cat([batch.mixture, prediction.transmission, batch.transmission, reflection], -1))

    def on_validation_epoch_end(self, trainer: Trainer, pl_module: LightningModule) -> None:
        summaries = summarise(_from_all_ranks(self.records))
        scores = {f"val/{name}": mean for name, mean in summaries.average.means.items()}
        if summaries.input_average:
            scores |= {f"val_input/{name}": mean for name, mean in summaries.input_average.means.items()}
        # Every rank has the same scores, so taking their maximum changes nothing. Lightning warns if none is taken.
        pl_module.log_dict(scores, sync_dist=True, reduce_fx="max")
        if self._rows and trainer.is_global_zero:
            path = self.folder / f"{trainer.global_step:07d}.png"
            write_pixels(path, to_pixels(torch.cat(self._rows, -2)))
            for logger in trainer.loggers:
                if isinstance(logger, WandbLogger):
                    caption = ["mixture, output, truth, estimated reflection"]
                    logger.log_image("val/panel", [str(path)], step=trainer.global_step - 1, caption=caption)
        self.records, self._rows = [], []


class TestScoring(_Scoring):
    """Scores every image of the test sets. When the loop ends, each rank's `records` hold those of all ranks."""

    def __init__(
        self, options: ScoringOptions, sets: list[ImageSet], seed: int, tile: int | None, save_to: Path | None
    ) -> None:
        super().__init__(options)
        self.sets, self.seed, self.tile, self.save_to = sets, seed, tile, save_to
        self._faults: list[str] = []

    def on_test_batch_end(
        self, trainer: Trainer, pl_module: LightningModule, outputs: Any, batch: tuple[int, int], *_: Any, **__: Any
    ) -> None:
        try:
            if not self._faults:
                self._score(pl_module, self.sets[batch[0]].name, self.sets[batch[0]].samples[batch[1]])
        except UserError as error:  # raised here, it would leave the other ranks to fail with a lost connection
            self._faults.append(str(error))

    def _score(self, pl_module: LightningModule, name: str, sample: Sample) -> None:
        images = load_sample(sample, self.options.protocol, self.options.needs_photographed_reflection)
        observation = observe(to_tensor(images.mixture), sample.id, self.seed, sample.prompt, sample.negative_prompt)
        prediction = self._run(pl_module, (name, sample.id), images, observation, self.tile)
        if self.save_to:
            write_pixels(saved_output(self.save_to, name, sample.id), to_pixels(prediction.transmission))
            for label, picture in prediction.intermediates.items():
                write_pixels(self.save_to / "intermediates" / name / sample.id / f"{label}.png", to_pixels(picture))

    def on_test_epoch_end(self, trainer: Trainer, pl_module: LightningModule) -> None:
        faults = _from_all_ranks(self._faults)
        require(not faults, "\n".join(dict.fromkeys(faults)))
        self.records = _from_all_ranks(self.records)


def _from_all_ranks(items: list[_Item]) -> list[_Item]:
    if not torch.distributed.is_initialized():
        return items
    gathered: list[Any] = [None] * torch.distributed.get_world_size()
    with torch.inference_mode(False):  # gloo cannot write into inference tensors
        torch.distributed.all_gather_object(gathered, items)
    return [item for share in gathered for item in share]
