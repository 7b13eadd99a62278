"""From a checkpoint to its method."""

import inspect
import os
import pkgutil
import shutil
import tempfile
import warnings
from functools import partial
from pathlib import Path
from typing import IO, Any, NoReturn

import fsspec
import torch
from lightning.pytorch.core.saving import load_hparams_from_yaml

from sirr_bench.checkpoints.format import Checkpoint, Weights
from sirr_bench.checkpoints.module import RUN_ARGUMENTS
from sirr_bench.checkpoints.trust import require_trusted
from sirr_bench.config.code import dotted_names
from sirr_bench.config.layering import Layering
from sirr_bench.config.parser import Parser
from sirr_bench.config.recording import class_path, is_unrecorded, leaves
from sirr_bench.errors import UserError, require
from sirr_bench.evaluation.options import ScoringOptions
from sirr_bench.methods.base import PLAIN_METRICS, Method
from sirr_bench.training.schedule import Schedule

_ATTRIBUTES = {"optimizer": "optimizer_factory", "lr_scheduler": "scheduler_factory", "metrics": "chosen_metrics"}


def load_model(
    name: str | os.PathLike[str] = "bundled",
    *,
    weights: Weights | None = None,
    device: torch.device | str | None = None,
    compile: bool = False,
    **settings: Any,
) -> Method:
    """A trained method in evaluation mode, to call on images or to hand to a Trainer.

    Args:
        name: A checkpoint, an exported file, or a released model's name, such as `bundled` or `rdnet`.
        weights: `raw` in place of the average, which `test` uses if there is one.
        device: Where to put it. By default on the CPU.
        compile: Run its networks through `torch.compile`.
        settings: Arguments of the method that replace the stored ones, such as `sampling_steps=5`.
    """
    method = _loaded(Method, Checkpoint.read(name), weights, settings)
    for caveat in method.caveats():
        warnings.warn(caveat, stacklevel=2)
    if compile:
        method.compile()
    return method.to(device or "cpu").eval()


def load_as(
    kind: Any,
    source: str | Path | IO[bytes],
    map_location: Any,
    hparams_file: str | Path | None,
    strict: bool | None,
    weights_only: bool,
    settings: dict[str, Any],
) -> Any:
    """`load_from_checkpoint`."""
    if hparams_file:
        settings = dict(load_hparams_from_yaml(hparams_file, use_omegaconf=False)) | settings
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as folder:
        if isinstance(source, str) and "://" in source:
            fsspec.url_to_fs(source)[0].get_file(source, source := str(Path(folder, "given" + Path(source).suffix)))
        elif not isinstance(source, str | os.PathLike):
            with Path(folder, "given.ckpt").open("wb") as copy:
                shutil.copyfileobj(source, copy)
            source = copy.name
        method = _loaded(kind, Checkpoint.read(source, weights_only=weights_only), None, settings, strict)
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
    model = checkpoint.origin.config["model"]
    if kind is not Method and model["class_path"].rpartition(".")[2] == kind.__name__:
        model = model | {"class_path": class_path(kind)}  # it may have been `__main__.Mine` when it trained
    given = {name: settings.pop(name) for name in RUN_ARGUMENTS if name in settings}
    layering = Layering({}, {"model": {"init_args": settings}}, [class_path(kind)])
    model = layering.over(layering.admit(checkpoint, {"model": model}), has_optimizer=False)["model"]
    kind = _class_to_build(kind, model["class_path"], checkpoint)
    arguments = model.get("init_args", {}) | {name: given.pop(name) for name in given.keys() - kind.run_arguments()}
    with torch.random.fork_rng(devices=[]):  # the caller's random numbers are not ours to use up
        method: Method = _built(kind, arguments)
        restore(method, checkpoint, weights, strict)
    hyperparameters = checkpoint.content.get(Method.CHECKPOINT_HYPER_PARAMS_KEY, {})
    stored = {name: hyperparameters[name] for name in kind.run_arguments() if hyperparameters.get(name) is not None}
    method.note_settings(arguments | stored | given)
    for name, value in (_run_arguments(stored, checkpoint) | given).items():
        setattr(method, _ATTRIBUTES.get(name, name), value)
    return method


def _built(kind: Any, arguments: dict[str, Any]) -> Any:
    """A user's class gets its numbers and its untyped text as they were stored, which the parser might not allow."""
    parameters = inspect.signature(kind).parameters

    def is_literal(name: str, value: Any) -> bool:
        is_typed = name in parameters and parameters[name].annotation is not inspect.Parameter.empty
        is_text = isinstance(value, str) and not (is_typed or dotted_names(value))
        return not kind.__module__.startswith("sirr_bench.") and (is_text or isinstance(value, int | float | None))

    literal = {name: value for name, value in arguments.items() if is_literal(name, value)}
    parsed = {name: value for name, value in arguments.items() if name not in literal}
    if not parsed:
        return kind(**literal)
    parser = Parser()
    unused = {*literal, *RUN_ARGUMENTS} - parsed.keys()
    parser.add_class_arguments(kind, "model", skip=unused, instantiate=False, fail_untyped=False)
    return kind(**vars(parser.instantiate(parser.parse_object({"model": parsed})).model), **literal)


def _class_to_build(kind: Any, stored_name: str, checkpoint: Checkpoint) -> Any:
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


def _run_arguments(stored_arguments: dict[str, Any], checkpoint: Checkpoint) -> dict[str, Any]:
    """The optimiser, scheduler and metrics that it was built with. Inference needs none, so none stops it."""
    arguments = dict(stored_arguments)
    for name in arguments.keys() & {"optimizer", "lr_scheduler"}:
        stored = arguments[name]
        section: Any = {"class_path": stored} if isinstance(stored, str) else stored
        if "class_path" not in section:
            arguments[name] = Schedule(**section)
        elif not _can_be_built({name: section}, checkpoint):
            arguments[name] = partial(_give_again, name)
        else:
            arguments[name] = partial(pkgutil.resolve_name(section["class_path"]), **section.get("init_args", {}))
    if stored := arguments.get("metrics"):
        options: Any = stored if isinstance(stored, dict) else {"metrics": stored}
        if not _can_be_built({"validation": options}, checkpoint):
            warnings.warn(f"{checkpoint.path} cannot build its metrics. Give them again as `metrics`.", stacklevel=4)
            options = options | {"metrics": PLAIN_METRICS}
        arguments["metrics"] = ScoringOptions(**options)
    return arguments


def _can_be_built(config: dict[str, Any], checkpoint: Checkpoint) -> bool:
    try:
        require_trusted(checkpoint, config)
    except UserError:
        return False
    return not any(map(is_unrecorded, leaves(config)))


def _give_again(name: str, _: object) -> NoReturn:
    raise UserError(f"The checkpoint cannot build its {name}. To train it, give `{name}` again when loading it.")
