"""Turning a checkpoint into a safetensors file to publish."""

from dataclasses import replace
from pathlib import Path, PureWindowsPath
from typing import Any

from torch import Tensor

from sirr_bench._system.files import require_free_output
from sirr_bench.checkpoints.format import EXPORT_SUFFIX, Checkpoint, Weights, write_export
from sirr_bench.checkpoints.trust import remember_copy
from sirr_bench.config.files import flattened
from sirr_bench.errors import require


def export(
    ckpt_path: str | Path,
    out: str | Path,
    *,
    weights: Weights | None = None,
    float16: bool = False,
    overwrite: bool = False,
) -> list[str]:
    """Write one set of weights as a safetensors file, with all that says how they were made but the places of files.

    Args:
        ckpt_path: The checkpoint.
        out: The .safetensors file to write.
        weights: Which set. By default the EMA, if there is one.
        float16: Store the weights rounded, in half the space.
        overwrite: Replace --out if it exists.

    Returns:
        The method's settings whose places were left out. If inference reads one, it must be given again.
    """
    checkpoint, out = Checkpoint.read(ckpt_path), Path(out).expanduser()
    require_free_output(out, checkpoint.path, overwrite=overwrite)
    require(out.suffix == EXPORT_SUFFIX, f"--out must end in {EXPORT_SUFFIX}, and {out} does not.")
    weights = weights or checkpoint.default_weights
    state, config = checkpoint.state(weights), checkpoint.origin.config
    if float16:
        state = {name: _halved(name, tensor) for name, tensor in state.items()}
    origin = replace(checkpoint.origin, config=without_places(config))
    write_export(out, state, origin, checkpoint.step, weights)
    remember_copy(origin, checkpoint)
    return [key for key, value in flattened(config["model"], "model.") if without_places(value) != value]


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
