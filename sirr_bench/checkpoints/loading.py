"""From a checkpoint to its method."""

import os
import pkgutil
import shutil
import tempfile
import warnings
from functools import partial
from pathlib import Path
from typing import IO, Any, NoReturn

import torch
from lightning.pytorch.core.saving import load_hparams_from_yaml

from sirr_bench.checkpoints.format import Checkpoint, Weights
from sirr_bench.checkpoints.module import RUN_ARGUMENTS
from sirr_bench.config.layering import Layering
from sirr_bench.config.parser import Parser
from sirr_bench.config.recording import class_path, is_unrecorded, leaves, plain
from sirr_bench.config.vetting import foreign_names
from sirr_bench.errors import UserError, require
from sirr_bench.evaluation.options import ScoringOptions
from sirr_bench.methods.base import PLAIN_METRICS, Method
from sirr_bench.training.schedule import Schedule


def load_model(
    name: str | os.PathLike[str] = "bundled",
    *,
    weights: Weights | None = None,
    device: torch.device | str | None = None,
    **settings: Any,
) -> Method:
    """A trained method in evaluation mode, to call on images or to hand to a Trainer.

    Args:
        name: A checkpoint, an exported file, or `bundled`.
        weights: `raw` in place of the average, which `test` uses if there is one.
        device: Where to put it. By default on the CPU.
        settings: Arguments of the method that replace the stored ones, such as `sampling_steps=5`.
    """
    method = _loaded(Method, Checkpoint.read(name), weights, settings)
    for caveat in method.caveats():
        warnings.warn(caveat, stacklevel=2)
    return method.to(device or "cpu").eval()


def load_as(
    kind: Any,
    source: str | Path | IO[bytes],
    map_location: Any,
    hparams_file: str | Path | None,
    strict: bool | None,
    settings: dict[str, Any],
) -> Any:
    """`load_from_checkpoint`."""
    if hparams_file:
        settings = dict(load_hparams_from_yaml(hparams_file, use_omegaconf=False)) | settings
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as folder:
        if not isinstance(source, str | os.PathLike):
            with Path(folder, "given.ckpt").open("wb") as copy:
                shutil.copyfileobj(source, copy)
            source = copy.name
        method = _loaded(kind, Checkpoint.read(source), None, settings, strict)
    return method.to(map_location) if isinstance(map_location, str | torch.device) else method


def restore(method: Method, checkpoint: Checkpoint, weights: Weights | None = None, strict: bool | None = None) -> None:
    """Give a method that is already built a checkpoint's weights, through the hooks that Lightning would call."""
    content = checkpoint.content | {"state_dict": checkpoint.state(weights)}
    method.prepare()
    method.on_load_checkpoint(content)
    method.load_state_dict(content["state_dict"], method.strict_loading if strict is None else strict)


def _loaded(
    kind: Any, checkpoint: Checkpoint, weights: Weights | None, settings: dict[str, Any], strict: bool | None = None
) -> Method:
    given = {name: settings.pop(name) for name in RUN_ARGUMENTS if name in settings}
    model = checkpoint.origin.config["model"]
    if kind is not Method and model["class_path"].rpartition(".")[2] == kind.__name__:
        model = model | {"class_path": class_path(kind)}  # it may have been `__main__.Mine` when it trained
    layering = Layering({}, {"model": {"init_args": settings}}, [class_path(kind)])
    model = layering.over(layering.admit(checkpoint, {"model": model}), has_optimizer=False)["model"]
    parser = Parser()
    parser.add_class_arguments(
        _class_to_build(kind, model["class_path"], checkpoint), "model", skip={*RUN_ARGUMENTS}, fail_untyped=False
    )
    parsed = parser.parse_object({"model": model.get("init_args", {})} if model.get("init_args") else {})
    with torch.random.fork_rng(devices=[]):  # the caller's random numbers are not ours to use up
        method: Method = parser.instantiate(parsed).model
        restore(method, checkpoint, weights, strict)
    method.note_settings(model.get("init_args", {}) | _stored_run_arguments(checkpoint) | plain(given))
    for name, value in (_run_arguments(checkpoint) | given).items():
        setattr(method, name, value)
    return method


def _class_to_build(kind: Any, stored_name: str, checkpoint: Checkpoint) -> type:
    """As in Lightning, a subclass can load its parent's checkpoint."""
    if stored_name == class_path(kind):
        return kind
    try:
        stored = pkgutil.resolve_name(stored_name)
    except (ImportError, AttributeError, ValueError) as error:
        raise UserError(f"{checkpoint.path} needs {stored_name}: {error}. Check PYTHONPATH.") from error
    require(
        issubclass(stored, kind) or issubclass(kind, stored),
        f"{checkpoint.path} holds a {stored.__name__}, not a {kind.__name__}. `load_model` opens any method.",
    )
    return stored if issubclass(stored, kind) else kind


def _stored_run_arguments(checkpoint: Checkpoint) -> dict[str, Any]:
    stored = checkpoint.content.get(Method.CHECKPOINT_HYPER_PARAMS_KEY, {})
    return {name: stored[name] for name in RUN_ARGUMENTS if stored.get(name) is not None}


def _run_arguments(checkpoint: Checkpoint) -> dict[str, Any]:
    """The optimiser, scheduler and metrics that it was built with. Inference needs none, so none stops it."""
    arguments = _stored_run_arguments(checkpoint)
    for name in arguments.keys() & {"optimizer", "lr_scheduler"}:
        stored = arguments[name]
        section: Any = {"class_path": stored} if isinstance(stored, str) else stored
        if "class_path" not in section:
            arguments[name] = Schedule(**section)
        elif any(map(is_unrecorded, leaves(section))) or foreign_names({name: section}):
            arguments[name] = partial(_give_again, name)
        else:
            arguments[name] = partial(pkgutil.resolve_name(section["class_path"]), **section.get("init_args", {}))
    if stored := arguments.get("metrics"):
        options: Any = stored if isinstance(stored, dict) else {"metrics": stored}
        is_lost = any(map(is_unrecorded, leaves(options))) or foreign_names({"validation": options})
        arguments["metrics"] = ScoringOptions(**options | {"metrics": PLAIN_METRICS} if is_lost else options)
    return arguments


def _give_again(name: str, _: object) -> NoReturn:
    raise UserError(f"The checkpoint cannot build its {name}. To train it, give `{name}` again when loading it.")
