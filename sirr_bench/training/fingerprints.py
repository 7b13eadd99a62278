"""The callback that gives a method's checkpoints the fingerprints of its training images."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from lightning.pytorch import Callback, Trainer
from lightning.pytorch.utilities import rank_zero_warn

from sirr_bench.data.fingerprinting import Fingerprinted, Fingerprinting, count_fingerprints, start_fingerprinting
from sirr_bench.data.overlap import FINGERPRINT_BYTES
from sirr_bench.data.sets.samples import ImageSet, listing
from sirr_bench.data.training_images import SourceRecord, TrainingSource, find_among, merged, record
from sirr_bench.errors import require

_CHECK_EVERY = 20  # batches


class TrainingFingerprints(Callback):
    """Every method brings one to its Trainer. It also stops a run that has a damaged image ahead of it."""

    def __init__(self) -> None:
        self._pass: Fingerprinted | Fingerprinting | None = None
        self._sources: list[TrainingSource] = []
        self._validation: Sequence[ImageSet] = ()

    def on_train_start(self, trainer: Any, pl_module: Any) -> None:
        data = trainer.datamodule
        if trainer.is_global_zero and hasattr(data, "training_sources") and not trainer.fast_dev_run:
            self._sources, self._validation = data.training_sources(), data.val_sets
            self._pass = start_fingerprinting([files for source in self._sources for files in source.files])

    def on_train_batch_end(self, trainer: Trainer, pl_module: Any, outputs: Any, batch: Any, batch_idx: int) -> None:
        if batch_idx % _CHECK_EVERY == 0:
            self._require_undamaged(trainer)
            if self._pass and self._pass.has_ended and not self._pass.fault:
                self._note(trainer, pl_module)

    def on_save_checkpoint(self, trainer: Trainer, pl_module: Any, checkpoint: dict[str, Any]) -> None:
        self._note(trainer, pl_module)

    def on_train_end(self, trainer: Trainer, pl_module: Any) -> None:
        self._note(trainer, pl_module)

    def on_fit_end(self, trainer: Trainer, pl_module: Any) -> None:
        self._require_undamaged(trainer)
        self._stop()

    def on_exception(self, trainer: Trainer, pl_module: Any, exception: BaseException) -> None:
        if self._pass and pl_module.origin:  # for a checkpoint that is saved afterwards
            self._record(pl_module, self._pass.fingerprints())
        self._stop()

    def _note(self, trainer: Any, method: Any) -> None:
        if not (self._pass and method.origin):
            return
        self._pass.wait_briefly(
            lambda: trainer.received_sigterm or any(getattr(each, "is_stopping", False) for each in trainer.callbacks)
        )
        is_last = self._pass.has_ended
        self._record(method, self._pass.fingerprints())
        if is_last and not self._pass.fault:
            self._stop()
            self._report_validation(method.origin.training_images)

    def _record(self, method: Any, fingerprints: bytes) -> None:
        records, start = [], 0
        for source in self._sources:
            count = count_fingerprints(source.files)
            records.append(record(source, count, fingerprints[start : (start := start + count * FINGERPRINT_BYTES)]))
            if source.mixed_from:
                records.append(record(source, len(source.mixed_from) // FINGERPRINT_BYTES, source.mixed_from))
        method.origin = replace(method.origin, training_images=merged(method.origin.training_images, records))

    def _report_validation(self, records: list[SourceRecord]) -> None:
        for images in self._validation:
            if found := find_among(records, images.samples):
                rank_zero_warn(
                    f"{len(found)} of the {len(images.samples)} images of the validation set {images.name} are in the "
                    f"training data, which flatters its scores: {listing(sample.id for sample, _, _ in found)}."
                )

    def _require_undamaged(self, trainer: Trainer) -> None:
        fault = trainer.strategy.broadcast(self._pass.fault if self._pass else "")
        require(not fault, f"{fault} `sirr-bench data check`, with --photos or --dataset, lists all such files.")

    def _stop(self) -> None:
        if self._pass:
            self._pass.stop()
        self._pass = None
