"""Lightning's Trainer with this project's defaults, and a method made ready to run."""

import logging
import tempfile
import uuid
import warnings
from pathlib import Path
from typing import Any

import torch
from jsonargparse import Namespace
from lightning.pytorch import Callback, Trainer
from lightning.pytorch.plugins.environments import ClusterEnvironment, LightningEnvironment, TorchElasticEnvironment
from lightning.pytorch.utilities.exceptions import MisconfigurationException
from lightning.pytorch.utilities.warnings import PossibleUserWarning

from sirr_bench._system.hardware import default_device, default_precision, reuse_freed_memory
from sirr_bench.checkpoints.format import AtomicCheckpointIO, Checkpoint, Weights
from sirr_bench.config.files import as_list
from sirr_bench.errors import UserError, require
from sirr_bench.methods.base import Method
from sirr_bench.training.progress import Progress
from sirr_bench.training.signals import DefaultSignals

_PRECISIONS = {"32-true", "bf16-mixed", "16-mixed"}


def make_trainer(section: Namespace, **managed: Any) -> Trainer:
    """A Trainer from the config's `trainer` section. Ranks are not started until it runs."""
    _quieten_lightning()
    arguments = dict(vars(section))
    if arguments["accelerator"] == "auto":
        arguments["accelerator"] = default_device().type
    device = torch.device("cpu") if arguments["accelerator"] == "cpu" else default_device()
    arguments["precision"] = arguments["precision"] or default_precision(device)
    arguments["num_sanity_val_steps"] = arguments["num_sanity_val_steps"] or 0
    arguments["enable_model_summary"] = bool(arguments["enable_model_summary"])
    arguments["plugins"] = [*as_list(arguments["plugins"]), AtomicCheckpointIO()]
    progress = [] if arguments["enable_progress_bar"] is False else [Progress()]
    arguments["callbacks"] = [*as_list(arguments["callbacks"]), DefaultSignals(), *progress]
    fixed: dict[str, Any] = {"logger": False, "enable_checkpointing": False, "use_distributed_sampler": False}
    # Under SLURM, Lightning silently loads any hpc_ckpt_*.ckpt that it finds in its root folder. This one never exists.
    fixed["default_root_dir"] = Path(tempfile.gettempdir(), uuid.uuid4().hex)
    try:
        trainer = Trainer(**arguments | fixed | managed)
    except (MisconfigurationException, TypeError, ValueError) as error:
        raise UserError(f"The trainer's settings cannot be used here: {error}") from error
    require(trainer.precision in _PRECISIONS, f"trainer.precision must be one of {', '.join(sorted(_PRECISIONS))}.")
    cluster, wanted = _cluster(trainer), trainer.num_devices * trainer.num_nodes
    if cluster and not isinstance(cluster, LightningEnvironment):
        require(
            cluster.world_size() == wanted,
            f"--trainer.devices × --trainer.num_nodes is {wanted}, but {cluster.world_size()} were started. "
            "Start one rank a device: srun --ntasks-per-node, or torchrun --nproc-per-node.",
        )
    return trainer


def add_callbacks(trainer: Trainer, *callbacks: Callback) -> None:
    """They run in the order given, after the user's own."""
    trainer.callbacks.extend(callbacks)  # type: ignore[attr-defined]


def is_first_rank(trainer: Trainer) -> bool:
    """Unlike `trainer.is_global_zero`, this is right before the ranks have met."""
    cluster = _cluster(trainer)
    if isinstance(cluster, LightningEnvironment):
        return cluster.node_rank() == 0 and cluster.local_rank() == 0
    return cluster is None or cluster.global_rank() == 0


def launched_externally(trainer: Trainer) -> bool:
    """Whether torchrun, SLURM or the user starts the ranks, and not Lightning."""
    cluster = _cluster(trainer)
    external = cluster is not None and (trainer.num_nodes > 1 or cluster.creates_processes_externally)
    return external and trainer.num_devices * trainer.num_nodes > 1


def make_ready(method: Method, checkpoint: Checkpoint | None, weights: Weights | None = None) -> None:
    """Load the method's frozen parts and, if given, the checkpoint's weights."""
    reuse_freed_memory()
    method.configure_model()
    if checkpoint:
        method.load_state_dict(checkpoint.state(weights))
    method.to(memory_format=torch.channels_last)


def _cluster(trainer: Trainer) -> ClusterEnvironment | None:
    """Lightning ignores the launcher when it is told of one device, though torchrun may have started several ranks."""
    launcher = TorchElasticEnvironment() if TorchElasticEnvironment.detect() else None
    return getattr(trainer.strategy, "cluster_environment", launcher)


def _quieten_lightning() -> None:
    """Its hints are about choices that are deliberate here: frozen modules, no workers on a CPU, no epochs."""
    for name in ("lightning.pytorch", "lightning.fabric"):
        logging.getLogger(name).setLevel(logging.WARNING)
    warnings.filterwarnings("ignore", category=PossibleUserWarning)
    warnings.filterwarnings("ignore", category=FutureWarning, module="lightning")
