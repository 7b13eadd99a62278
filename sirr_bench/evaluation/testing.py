"""Scoring a method on test sets."""

import os
import shutil
from collections.abc import Iterator
from contextlib import contextmanager, nullcontext
from dataclasses import dataclass
from functools import partial
from pathlib import Path

import torch
from lightning.pytorch.accelerators import CPUAccelerator

from sirr_bench._system.files import content_hash, sole_use
from sirr_bench.checkpoints.format import BUNDLED, Checkpoint, Weights
from sirr_bench.config.files import Config, write_config
from sirr_bench.config.settings import build, resolve
from sirr_bench.data.sets.samples import ImageSet
from sirr_bench.errors import require
from sirr_bench.evaluation.options import ScoringOptions
from sirr_bench.evaluation.results import RESULTS_FILE, Provenance, Results, require_no_results, saved_output
from sirr_bench.evaluation.summary import collect_results, require_distinct_names
from sirr_bench.metrics.weights import fetch_weights
from sirr_bench.training import run_folder
from sirr_bench.training.scoring import TestScoring
from sirr_bench.training.trainer import add_callbacks, is_first_rank, launched_externally, make_ready, make_trainer

# Outputs wait here until every image is scored, so that a test that fails leaves the folder as it was.
_WAITING = ".unfinished-outputs"
TRAINING_CONFIG = "training-config.yaml"


@dataclass
class Testing:
    """How the method is run.

    Args:
        weights: Which of the checkpoint's weights to score. By default the EMA, if it has one.
        tile: Separate larger images in tiles of this side. It changes the scores, so it is never switched on unasked.
        save_images: Keep the outputs, which the HTML report shows.
        overwrite: Replace results that are already in --out.
    """

    weights: Weights | None = None
    tile: int | None = None
    save_images: bool = True
    overwrite: bool = False


def run_test(
    config: Config, checkpoint: Checkpoint | None, scoring: ScoringOptions, testing: Testing, out: Path | None = None
) -> tuple[Results, Path] | None:
    """Score, and write the results. The first rank returns them with their folder, and the others None."""
    config = resolve(config)
    run = build(config)
    method, sets = run.model, run.data.test_sets
    require_distinct_names(sets)
    fetch_weights(scoring.metrics, scoring.weights_folder)
    trainer = make_trainer(run.trainer)
    out = out or run_folder.new_folder("results", run.name, launched_externally=launched_externally(trainer))
    if trainer.num_devices > 1 and isinstance(trainer.accelerator, CPUAccelerator):
        # Lightning would share the threads out among the ranks, and a CPU kernel's rounding depends on their number.
        os.environ.setdefault("OMP_NUM_THREADS", str(torch.get_num_threads()))
        os.environ.setdefault("OMP_WAIT_POLICY", "PASSIVE")
    make_ready(method, checkpoint, testing.weights)
    require(
        checkpoint or not any(tensor.requires_grad for tensor in method.parameters()),
        f"{run.name} needs trained weights: give --ckpt_path.",
    )
    provenance = Provenance(
        run.name,
        config["model"]["class_path"],
        method.is_ceiling,
        method.caveats(),
        precision=str(trainer.precision),
        inference=config["model"].get("init_args", {}) | {"tile": testing.tile},
        evaluation_seed=run.seed,
    )
    if checkpoint:
        provenance.checkpoint_hash = content_hash(checkpoint.path)
        provenance.weights = testing.weights or checkpoint.default_weights
        provenance.training_data = checkpoint.origin.training_data
        provenance.training_seed = checkpoint.origin.config.get("seed") if checkpoint.step else None
        trained_on = {line.partition(": ")[0] for line in checkpoint.origin.training_data}
        provenance.caveats += [f"It was trained on {each.name}." for each in sets if each.name in trained_on]
        if checkpoint.path == BUNDLED:
            provenance.caveats.append("Real20 and Nature guided the bundled model's design: they are development sets.")
    callback = TestScoring(scoring, sets, run.seed, testing.tile, out / _WAITING if testing.save_images else None)
    add_callbacks(trainer, callback)
    first = is_first_rank(trainer)
    with _claim(out, sets, testing) if first else nullcontext():
        trainer.test(method, datamodule=run.data, verbose=False)
        if not first:
            return None
        output_of = partial(saved_output, out) if testing.save_images else None
        results = collect_results(sets, callback.records, scoring, provenance, output_of)
        _publish(results, checkpoint, out)
    return results, out


@contextmanager
def _claim(out: Path, sets: list[ImageSet], testing: Testing) -> Iterator[None]:
    with sole_use(out, ".test.lock"):  # not `fit`'s lock: a run's folder may take results while it trains
        if not testing.overwrite:
            require_no_results(out)
            pictures = [saved_output(out, images.name, sample.id) for images in sets for sample in images.samples]
            for path in (out / TRAINING_CONFIG, *(pictures if testing.save_images else ())):
                require(not path.exists(), f"{path} exists. Choose another --out, or add --overwrite.")
        shutil.rmtree(out / _WAITING, ignore_errors=True)
        try:
            yield
        finally:
            shutil.rmtree(out / _WAITING, ignore_errors=True)


def _publish(results: Results, checkpoint: Checkpoint | None, out: Path) -> None:
    for earlier in (RESULTS_FILE, TRAINING_CONFIG):  # they must never be seen beside these pictures
        (out / earlier).unlink(missing_ok=True)
    if checkpoint:
        write_config(out / TRAINING_CONFIG, checkpoint.origin.config)
    for waiting in list((out / _WAITING).rglob("*.png")):
        path = out / waiting.relative_to(out / _WAITING)
        path.parent.mkdir(parents=True, exist_ok=True)
        waiting.replace(path)
    results.write(out)
