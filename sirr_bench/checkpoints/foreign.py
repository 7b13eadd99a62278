"""Reading weight files that are not our checkpoints, without running any code that they hold."""

import pickle
from pathlib import Path
from typing import Any

import torch

from sirr_bench.checkpoints.old_pickles import NUMPY_NUMBERS, respelt
from sirr_bench.errors import UserError, require


def read_foreign(path: Path) -> dict[str, Any]:
    """The dictionary that `torch.save` wrote to `path`, in its present or its pre-1.6 format."""
    require(path.is_file(), f"There is no weight file {path}.")
    try:
        content = _load(path)
    except Exception as error:  # a damaged pickle raises a dozen kinds
        raise UserError(
            f"{path} is not a whole PyTorch file of tensors and plain values ({type(error).__name__}), and nothing "
            "else is ever unpickled. Unpack it if it is an archive, or download it again."
        ) from error
    require(isinstance(content, dict), f"{path} holds a {type(content).__name__}, not weights by name.")
    return content


def _load(path: Path) -> Any:
    with torch.serialization.safe_globals(NUMPY_NUMBERS):
        try:
            return torch.load(path, map_location="cpu", weights_only=True)
        except (pickle.UnpicklingError, UnicodeDecodeError):
            return torch.load(respelt(path.read_bytes()), map_location="cpu", weights_only=True)
