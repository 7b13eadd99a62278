"""The checkpoint format: Lightning's, plus the run's config, what it was trained on, and the EMA weights."""

import os
import pickle
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Any, Literal, Self

import torch
from lightning.pytorch.plugins.io import TorchCheckpointIO
from torch import Tensor

from sirr_bench.configs import Config
from sirr_bench.errors import UserError, require
from sirr_bench.files import atomic_path

FORMAT_VERSION = 1

Weights = Literal["ema", "raw"]


@dataclass(frozen=True)
class Origin:
    """How a checkpoint's weights were made."""

    config: Config
    training_data: list[str] = field(default_factory=list)  # one line a source, those of earlier stages first
    run_id: str = ""

    def entry(self) -> dict[str, Any]:
        return {"sirr_bench": {"format_version": FORMAT_VERSION, **asdict(self)}}


@dataclass(frozen=True)
class Checkpoint:
    path: Path
    origin: Origin
    content: dict[str, Any]

    @classmethod
    def read(cls, path: Path) -> Self:
        """Nothing but tensors and plain values is unpickled, and tensors stay on disk until they are used."""
        require(path.is_file(), f"There is no checkpoint file {path}.")
        foreign = f"{path} is not a whole sirr-bench checkpoint. `weights import` converts those of the baselines."
        try:
            content = torch.load(path, map_location="cpu", weights_only=True, mmap=True)
        except (RuntimeError, OSError, pickle.UnpicklingError) as error:
            raise UserError(foreign) from error
        require(isinstance(content, dict) and "sirr_bench" in content, foreign)
        origin = dict(content["sirr_bench"])
        version = origin.pop("format_version")
        require(
            version <= FORMAT_VERSION,
            f"{path} has format version {version}, and this sirr-bench reads up to {FORMAT_VERSION}. Upgrade it.",
        )
        return cls(path, Origin(**origin), content)

    @property
    def step(self) -> int:
        return self.content.get("global_step", 0)

    @property
    def default_weights(self) -> Weights:
        """The set that validation scored."""
        return "ema" if "ema" in self.content else "raw"

    def state(self, weights: Weights | None = None) -> dict[str, Tensor]:
        if (weights or self.default_weights) == "raw":
            return self.content["state_dict"]
        require("ema" in self.content, f"{self.path} holds no EMA weights.")
        return self.content["state_dict"] | self.content["ema"]


def write_checkpoint(path: Path, content: dict[str, Any]) -> None:
    """Replace `path` only once the new file is whole and on the disk."""
    with atomic_path(path) as partial, partial.open("wb") as file:
        try:
            torch.save(content, file)
        except RuntimeError as error:
            raise UserError(f"Could not write {path}, so the earlier one is kept. Is the disk full?") from error
        file.flush()
        os.fsync(file.fileno())


def write_weights(path: Path, state: dict[str, Tensor], origin: Origin) -> None:
    """A checkpoint with no training state: enough for `test`, `predict` and `--init_weights`."""
    write_checkpoint(path, {"state_dict": state} | origin.entry())


class AtomicCheckpointIO(TorchCheckpointIO):
    """Lightning's own writer goes through the system's temporary folder, so its last move may be a copy."""

    def save_checkpoint(self, checkpoint: dict[str, Any], path: Any, storage_options: Any = None) -> None:
        write_checkpoint(Path(path), checkpoint)
