"""One folder a run: choosing it, and keeping other runs out of it."""

import os
import re
import uuid
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import datetime
from pathlib import Path

from filelock import FileLock, Timeout

from sirr_bench.errors import UserError, require
from sirr_bench.training.checkpoints import Checkpoint

# Lightning starts the other local ranks by running the command again. They learn the folder from here.
_INHERITED = "SIRR_BENCH_RUN_FOLDER"


def last_checkpoint(folder: Path) -> Path:
    return folder / "checkpoints" / "last.ckpt"


def new_folder(parent: str, name: str, *, launched_externally: bool) -> Path:
    """A fresh folder under `parent` that every rank agrees on."""
    if os.environ.get("LOCAL_RANK", "0") != "0" and _INHERITED in os.environ:
        return Path(os.environ[_INHERITED])
    require(not launched_externally, "Ranks that are started separately cannot agree on a new folder: pass --out.")
    plain_name = re.sub(r"[^\w.-]+", "-", name).strip("-").lower()
    folder = Path(parent, f"{plain_name}-{datetime.now():%Y%m%d-%H%M%S}-{uuid.uuid4().hex[:4]}")
    os.environ[_INHERITED] = str(folder)
    return folder


@contextmanager
def claim(folder: Path, resumed: Checkpoint | None) -> Iterator[None]:
    """Hold `folder` for this run, unless another is running there or has left its checkpoints there."""
    folder.mkdir(parents=True, exist_ok=True)
    try:
        with FileLock(folder / ".lock", blocking=False):
            _refuse_to_overwrite(folder, resumed)
            for partial in folder.glob("checkpoints/.*.partial"):  # left by a kill during a write
                partial.unlink()
            yield
    except Timeout as error:
        raise UserError(f"Another run is training in {folder}. Choose another --out.") from error


def _refuse_to_overwrite(folder: Path, resumed: Checkpoint | None) -> None:
    last = last_checkpoint(folder)
    if not last.exists():
        return
    advice = f"Go on with it by --ckpt_path {last}, or choose another --out."
    if resumed is None:
        raise UserError(f"{folder} already holds a run. {advice}")
    present = Checkpoint.read(last)
    require(present.origin.run_id == resumed.origin.run_id, f"{folder} holds another run. {advice}")
    require(present.step <= resumed.step, f"The run in {folder} is further on than {resumed.path}. {advice}")
