"""One folder a run: choosing it, and keeping other runs out of it."""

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


def how_to_resume(folder: Path) -> str:
    return f"Go on with --ckpt_path {last_checkpoint(folder)}" if last_checkpoint(folder).exists() else ""


def new_folder(parent: str | Path, name: str) -> Path:
    """A fresh folder under `parent`. Each rank makes up its own, and the first rank's is the one that is used."""
    plain_name = re.sub(r"[^\w.-]+", "-", name).strip("-").lower()
    return Path(parent, f"{plain_name}-{datetime.now():%Y%m%d-%H%M%S}-{uuid.uuid4().hex[:4]}")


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
