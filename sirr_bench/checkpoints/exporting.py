"""Turning a checkpoint into a safetensors file to publish."""

from dataclasses import replace
from pathlib import Path, PureWindowsPath
from typing import Any

from torch import Tensor

from sirr_bench._system.files import require_free_output
from sirr_bench.checkpoints.format import EXPORT_SUFFIX, Checkpoint, Weights, write_export
from sirr_bench.errors import require


def export_checkpoint(
    checkpoint: Checkpoint, out: Path, weights: Weights | None = None, *, float16: bool = False, overwrite: bool = False
) -> None:
    """Write one set of weights, with all that says how they were made but the places of files."""
    require_free_output(out, checkpoint.path, overwrite=overwrite)
    require(out.suffix == EXPORT_SUFFIX, f"--out must end in {EXPORT_SUFFIX}, and {out} does not.")
    weights = weights or checkpoint.default_weights
    state = checkpoint.state(weights)
    if float16:
        state = {name: _halved(name, tensor) for name, tensor in state.items()}
    origin = replace(checkpoint.origin, config=without_places(checkpoint.origin.config))
    write_export(out, state, origin, checkpoint.step, weights)


def without_places(settings: Any) -> Any:
    """`/home/me/sd15` becomes `.../sd15`, which cannot be taken for a named set or backbone, as `sd15` could."""
    if isinstance(settings, dict):
        return {key: without_places(value) for key, value in settings.items()}
    if isinstance(settings, list):
        return [without_places(value) for value in settings]
    if isinstance(settings, str):
        path = PureWindowsPath(settings)  # which reads both kinds of slash
        if path.root or settings.startswith("~") or ".." in path.parts:
            return f".../{path.name}"
    return settings


def _halved(name: str, tensor: Tensor) -> Tensor:
    halved = tensor.half() if tensor.is_floating_point() else tensor
    require(halved.isfinite().equal(tensor.isfinite()), f"{name} holds values beyond float16. Leave out --float16.")
    return halved
