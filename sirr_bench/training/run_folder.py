"""One folder a run: choosing it, and keeping other runs out of it."""

import os
import re
import uuid
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import datetime
from pathlib import Path

from sirr_bench._system.files import remove_partials, sole_use
from sirr_bench.checkpoints.format import Checkpoint
from sirr_bench.config.yaml_files import read_yaml
from sirr_bench.errors import UserError, require

# Lightning starts the other local ranks by running the command again. They learn the folder from here.
_INHERITED = "SIRR_BENCH_RUN_FOLDER"
# A config that `fit` wrote has every section, even those that a person would leave to their defaults.
_RESOLVED = {"name", "seed", "optimizer", "schedule", "ema", "validation", "wandb", "save_every", "init_weights"}


def last_checkpoint(folder: Path) -> Path:
    return folder / "checkpoints" / "last.ckpt"


def best_checkpoint(folder: Path) -> Path:
    return folder / "checkpoints" / "best.ckpt"


def newest_checkpoint(folder: Path) -> Path | None:
    """best.ckpt is alone if last.ckpt was deleted, or if a kill fell between the first saves of the two."""
    return next((path for path in (last_checkpoint(folder), best_checkpoint(folder)) if path.exists()), None)


def config_file(folder: Path) -> Path:
    return folder / "config.yaml"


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
    """Hold `folder` for this run, unless that would cost another run its checkpoints, or the user a config."""
    with sole_use(folder):
        _require_no_other_run(folder, resumed)
        config = config_file(folder)
        require(
            not config.exists() or read_yaml(config).keys() >= _RESOLVED,
            f"The run's own config would replace {config}. Rename that file, or choose another --out.",
        )
        remove_partials(folder, folder / "checkpoints", folder / "pictures")
        yield


def _require_no_other_run(folder: Path, resumed: Checkpoint | None) -> None:
    newest = newest_checkpoint(folder)
    if newest is None:
        return
    advice = f"Go on with it by --ckpt_path {newest}, or choose another --out."
    if resumed is None:
        raise UserError(f"{folder} already holds a run. {advice}")
    present = Checkpoint.read(newest)
    require(present.origin.run_id == resumed.origin.run_id, f"{folder} holds another run. {advice}")
    require(present.step <= resumed.step, f"The run in {folder} is further on than {resumed.path}. {advice}")
