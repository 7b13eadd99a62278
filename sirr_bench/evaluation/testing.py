"""Scoring a method on test sets."""

import os
from contextlib import nullcontext
from dataclasses import dataclass
from functools import partial
from pathlib import Path

import torch
from lightning.pytorch.accelerators import CPUAccelerator

from sirr_bench._system.files import content_hash
from sirr_bench.checkpoints.format import BUNDLED, Checkpoint, Weights
from sirr_bench.config.files import Config
from sirr_bench.config.settings import build, resolve
from sirr_bench.errors import require
from sirr_bench.evaluation.options import ScoringOptions
from sirr_bench.evaluation.results import Provenance, Results, saved_output
from sirr_bench.evaluation.results_folder import claim_results, waiting_folder
from sirr_bench.evaluation.summary import collect_results, require_distinct_names
from sirr_bench.training import run_folder
from sirr_bench.training.scoring import TestScoring
from sirr_bench.training.trainer import add_callbacks, is_first_rank, launched_externally, make_ready, make_trainer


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
    scoring.fetch_weights()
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
        provenance.training_config = checkpoint.origin.config
        provenance.training_data = checkpoint.origin.training_data
        provenance.training_seed = checkpoint.origin.config.get("seed") if checkpoint.step else None
        trained_on = {line.partition(": ")[0] for line in checkpoint.origin.training_data}
        provenance.caveats += [f"It was trained on {each.name}." for each in sets if each.name in trained_on]
        if checkpoint.path == BUNDLED:
            provenance.caveats.append("Real20 and Nature guided the bundled model's design: they are development sets.")
    callback = TestScoring(scoring, sets, run.seed, testing.tile, waiting_folder(out) if testing.save_images else None)
    add_callbacks(trainer, callback)
    first = is_first_rank(trainer)
    samples = [(images.name, sample) for images in sets for sample in images.samples]
    reads = [path for _, sample in samples for path in (sample.mixture, sample.transmission, sample.reflection)]
    writes = [saved_output(out, name, sample.id) for name, sample in samples if testing.save_images]
    claim = claim_results(out, overwrite=testing.overwrite, reads=reads, writes=writes)
    with claim if first else nullcontext() as publish:
        trainer.test(method, datamodule=run.data, verbose=False)
        if not publish:
            return None
        output_of = partial(saved_output, out) if testing.save_images else None
        results = collect_results(sets, callback.records, scoring, provenance, output_of)
        publish(results)
    return results, out
