"""Training a method from its config."""

import math
import signal
import uuid
from collections.abc import Iterator
from contextlib import contextmanager, nullcontext
from functools import partial
from pathlib import Path
from typing import NamedTuple

from jsonargparse import Namespace
from lightning.pytorch import Trainer
from lightning.pytorch.cli import instantiate_class
from lightning.pytorch.loggers import CSVLogger
from torch.optim import Optimizer

from sirr_bench.checkpoints.format import Checkpoint, Origin, checkpoint_path
from sirr_bench.config.files import Config, merge
from sirr_bench.config.settings import build, resolve
from sirr_bench.errors import UserError, require
from sirr_bench.methods.base import Method
from sirr_bench.training import run_folder
from sirr_bench.training.saving import Saving
from sirr_bench.training.scoring import ValidationScoring
from sirr_bench.training.signals import WARNING_SIGNALS, handling
from sirr_bench.training.trainer import add_callbacks, is_first_rank, launched_externally, make_ready, make_trainer


def fit(config: Config, out: Path | None = None, resume: Checkpoint | None = None) -> Path | None:
    """Train, or go on from `resume`. The first rank returns the run's folder, if there was anything to do."""
    run, trainer, origin = prepare_fit(resolve(config), resume)
    if out is None and resume and resume.path.parent.name == "checkpoints":
        out = resume.path.parent.parent
    out = out or run_folder.new_folder("runs", run.name, launched_externally=launched_externally(trainer))
    if resume and resume.step >= trainer.max_steps:
        print(f"{resume.path} has had its {trainer.max_steps} updates. Raise --trainer.max_steps to train it further.")
        return None
    validation = run.validation
    scoring = ValidationScoring(validation.scoring, out / "pictures", validation.pictures)
    direction = validation.scoring.catalog[validation.select_by].higher_is_better
    saving = Saving(out, origin, run.save_every, validation.select_by, direction)
    add_callbacks(trainer, run.schedule, run.ema, *([scoring] if run.data.validation_share else []), saving)
    first = is_first_rank(trainer)
    with (
        handling(WARNING_SIGNALS, signal.SIG_IGN),  # loader workers inherit this, and so outlive a warning to the job
        _recording(trainer, run, origin, out, resume) if first else nullcontext(),
    ):
        try:
            trainer.fit(run.model, datamodule=run.data, ckpt_path=resume.path if resume else None, weights_only=True)
        finally:  # Lightning omits this if the run ends in a validation, and Python then waits for the loader's workers
            trainer.fit_loop.teardown()
    return out if first else None


class Prepared(NamedTuple):
    run: Namespace
    trainer: Trainer
    origin: Origin


def prepare_fit(config: Config, resume: Checkpoint | None = None) -> Prepared:
    """Build all that a resolved config describes. A mistake in its settings, data or weights stops here."""
    if resume:
        _require_resumable(resume, config)
    run = build(config)
    trainer = _prepare_trainer(run)
    run.model.make_optimizer = partial(make_optimizer, config["optimizer"], str(trainer.precision))
    if run.data.validation_share:
        scoring, select_by = run.validation.scoring, run.validation.select_by
        require(
            resume or scoring.catalog[select_by].per_image,
            f"{select_by} is too noisy on so few samples to choose best.ckpt. Give another --validation.select_by.",
        )
        scoring.fetch_weights(option="--validation.metrics")
    return Prepared(run, trainer, _prepare_method(run, config, resume))


def _require_resumable(resume: Checkpoint, config: Config) -> None:
    require("optimizer_states" in resume.content, f"{resume.path} holds weights alone. Give it as --init_weights.")
    saved = resume.origin.config["optimizer"]["class_path"]
    require(
        config["optimizer"]["class_path"] == saved,
        f"{resume.path} holds the state of {saved}. To change the optimiser, give it as --init_weights.",
    )


def _prepare_trainer(run: Namespace) -> Trainer:
    section, data, multiple = run.trainer, run.data, run.model.size_multiple
    require(run.save_every > 0, "save_every must be positive.")
    require(
        max(section.max_steps, section.max_epochs or 0) > 0, "Say how long to train: trainer.max_steps or max_epochs."
    )
    require(data.crop_size % multiple == 0, f"{run.name} needs a data.crop_size that is a multiple of {multiple}.")
    data.stream(held_out=False)
    trainer = make_trainer(
        section,
        max_epochs=-1,  # the stream of samples is one endless epoch
        val_check_interval=run.validation.every * section.accumulate_grad_batches,
        check_val_every_n_epoch=None,
        **({} if data.validation_share else {"limit_val_batches": 0}),
    )
    if section.max_epochs and section.max_epochs > 0:
        per_update = data.batch_size * trainer.num_devices * trainer.num_nodes * section.accumulate_grad_batches
        steps = math.ceil(section.max_epochs * data.epoch_size / per_update)
        trainer.fit_loop.epoch_loop.max_steps = min(steps, section.max_steps) if section.max_steps > 0 else steps
    return trainer


def _prepare_method(run: Namespace, config: Config, resume: Checkpoint | None) -> Origin:
    method: Method = run.model
    initial = Checkpoint.read(checkpoint_path(run.init_weights)) if run.init_weights and not resume else None
    method.configure_model()
    method.prepare_training()
    make_ready(method, initial)
    require(any(tensor.requires_grad for tensor in method.parameters()), f"{run.name} has nothing to train.")
    earlier = resume or initial
    sources = [*(earlier.origin.training_data if earlier else []), *run.data.describe_training()]
    return Origin(config, list(dict.fromkeys(sources)), resume.origin.run_id if resume else uuid.uuid4().hex[:12])


def make_optimizer(section: Config, precision: str, method: Method) -> Optimizer:
    """Adam runs fused unless told otherwise. In fp16 it does not, since Lightning could not then clip gradients."""
    given = section.get("init_args", {})
    undecided = given.get("fused") is None and given.get("foreach") is None
    if section["class_path"] in {"torch.optim.Adam", "torch.optim.AdamW"} and undecided and precision != "16-mixed":
        section = merge(section, {"init_args.fused": True})
    try:
        return instantiate_class(method.parameter_groups(), section)
    except ValueError as error:
        raise UserError(f"The optimizer's settings are wrong: {error}") from error


@contextmanager
def _recording(
    trainer: Trainer, run: Namespace, origin: Origin, out: Path, resume: Checkpoint | None
) -> Iterator[None]:
    """The first rank's part: it holds the run's folder, and writes the logs."""
    with run_folder.claim(out, resume), run.wandb.loggers(out, run.name, origin) as tracking:
        trainer.loggers = [CSVLogger(out, name="logs"), *tracking]
        yield
