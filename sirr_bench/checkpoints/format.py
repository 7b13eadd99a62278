"""The checkpoint format: Lightning's, plus the run's config, what it was trained on, and the EMA weights.

An export is a safetensors file with one set of weights. Its metadata holds the same entry, as JSON.
"""

import json
import pickle
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Any, Literal, Self

import torch
from lightning.pytorch.plugins.io import TorchCheckpointIO
from safetensors import SafetensorError, safe_open
from safetensors.torch import save
from torch import Tensor

import sirr_bench
from sirr_bench._system.files import durable_file
from sirr_bench.config.files import Config
from sirr_bench.config.migration import migrated
from sirr_bench.errors import UserError, require

FORMAT_VERSION = 1
EXPORT_SUFFIX = ".safetensors"
#: The trained model that comes with the package.
BUNDLED = Path(sirr_bench.__file__).parent / "bundled" / "rddm.safetensors"

Weights = Literal["ema", "raw"]

_SECTIONS: dict[Weights, str] = {"ema": "ema", "raw": "state_dict"}


def checkpoint_path(name: str) -> Path:
    """The file that a user means. `bundled` is the package's own model, and `./bundled` a file of that name."""
    return BUNDLED if name == "bundled" else Path(name).expanduser()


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
            content = (_load_export if path.suffix == EXPORT_SUFFIX else _load_pickled)(path)
        except (RuntimeError, OSError, ValueError, KeyError, pickle.UnpicklingError, SafetensorError) as error:
            raise UserError(foreign) from error
        require(isinstance(content, dict) and "sirr_bench" in content, foreign)
        entry = content["sirr_bench"]
        _require_known_version(entry, path)
        return cls(path, Origin(migrated(entry["config"]), entry["training_data"], entry["run_id"]), content)

    @property
    def step(self) -> int:
        return self.content.get("global_step", 0)

    @property
    def default_weights(self) -> Weights:
        """The set that validation scored."""
        return "ema" if "ema" in self.content else "raw"

    def state(self, weights: Weights | None = None) -> dict[str, Tensor]:
        weights = weights or self.default_weights
        require(_SECTIONS[weights] in self.content, f"{self.path} holds no {weights} weights. Leave out --weights.")
        return self.content.get("state_dict", {}) | self.content[_SECTIONS[weights]]  # buffers are not averaged


def _load_pickled(path: Path) -> Any:
    return torch.load(path, map_location="cpu", weights_only=True, mmap=True)


def _load_export(path: Path) -> dict[str, Any]:
    """An export's content, arranged like a checkpoint's."""
    with safe_open(path, "pt") as file:
        entry = json.loads((file.metadata() or {})["sirr_bench"])
        _require_known_version(entry, path)
        state = {name: file.get_tensor(name) for name in file.keys()}  # noqa: SIM118 (it is no dict)
    return {_SECTIONS[entry.pop("weights")]: state, "global_step": entry.pop("step"), "sirr_bench": entry}


def _require_known_version(entry: dict[str, Any], path: Path) -> None:
    version = entry["format_version"]
    require(
        version <= FORMAT_VERSION,
        f"{path} has format version {version}, and this sirr-bench reads up to {FORMAT_VERSION}. Upgrade it.",
    )


def write_checkpoint(path: Path, content: dict[str, Any]) -> None:
    with durable_file(path) as file:
        try:
            torch.save(content, file)
        except RuntimeError as error:  # torch fails again when it closes the archive, which hides the cause
            raise error.__context__ or error from None


def write_weights(path: Path, state: dict[str, Tensor], origin: Origin) -> None:
    """A checkpoint with no training state: enough for `test`, `predict` and `--init_weights`."""
    write_checkpoint(path, {"state_dict": state} | origin.entry())


def write_export(path: Path, state: dict[str, Tensor], origin: Origin, step: int, weights: Weights) -> None:
    entry = origin.entry()["sirr_bench"] | {"step": step, "weights": weights}
    # safetensors refuses tensors that share memory or are channels-last.
    plain = {name: tensor.clone(memory_format=torch.contiguous_format) for name, tensor in state.items()}
    with durable_file(path) as file:
        file.write(save(plain, {"sirr_bench": json.dumps(entry)}))


class AtomicCheckpointIO(TorchCheckpointIO):
    """Lightning's own writer goes through the system's temporary folder, so its last move may be a copy."""

    def save_checkpoint(self, checkpoint: dict[str, Any], path: Any, storage_options: Any = None) -> None:
        write_checkpoint(Path(path), checkpoint)
