"""Logging to Weights & Biases, which never asks for a login, and whose failures never stop a run."""

import os
import sys
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Literal

from lightning.pytorch.loggers import WandbLogger

from sirr_bench._system import environment
from sirr_bench.checkpoints.format import Origin

Mode = Literal["online", "offline", "disabled"]

UPLOAD_SECONDS = 120


@dataclass
class Tracking:
    """Weights & Biases.

    Args:
        project: The W&B project.
        entity: The team or user; by default the login's own.
        group: Runs of one group are shown together.
        mode: By default WANDB_MODE; failing that, online if there is a login and offline if not.
    """

    project: str = "sirr-bench"
    entity: str | None = None
    group: str | None = None
    mode: Mode | None = None

    def loggers(self, folder: Path) -> list[WandbLogger]:
        """A logger for the run that `running` starts, unless W&B is off."""
        return [] if self._mode == "disabled" else [_ExpendableLogger(save_dir=folder, mode="disabled")]

    @property
    def _mode(self) -> str:
        return self.mode or os.environ.get("WANDB_MODE") or "online"

    @contextmanager
    def running(self, folder: Path, name: str, origin: Origin) -> Iterator[None]:
        """Start the W&B run, or continue the checkpoint's. Call it on the first rank alone."""
        run = self._start(folder, name, origin)
        if run is None:
            yield
            return
        exit_code = 1
        try:
            yield
            exit_code = 0
        finally:
            with _surviving(f"W&B has not got all of the run. `wandb sync {Path(run.dir).parent}` uploads the rest"):
                run.finish(exit_code)

    def _start(self, folder: Path, name: str, origin: Origin) -> Any:
        mode = self._mode
        if mode == "disabled":
            return None
        os.environ.setdefault("WANDB_SILENT", "true")
        os.environ.setdefault("WANDB_FINISH_TIMEOUT", str(UPLOAD_SECONDS))  # W&B's own default is to wait for ever
        if mode == "online" and not environment.offline() and _has_login():
            with _surviving("W&B cannot be reached, so the run is logged offline. `wandb sync` uploads it later"):
                return self._init(folder, name, origin, "online")
        os.environ["WANDB_ERROR_REPORTING"] = "false"
        with _surviving("W&B did not start, so the run is logged in logs/ alone"):
            return self._init(folder, name, origin, "offline")
        return None

    def _init(self, folder: Path, name: str, origin: Origin, mode: Mode) -> Any:
        import wandb

        run = wandb.init(
            project=self.project,
            entity=self.entity,
            group=self.group,
            name=name,
            id=origin.run_id,
            dir=folder,
            mode=mode,
            resume="allow" if mode == "online" else None,
            reinit="finish_previous",
            settings=wandb.Settings(console="off", finish_timeout_raises=True),
        )
        run.define_metric("*", step_metric="trainer/global_step")
        run.config.update(origin.config, allow_val_change=True)
        return run


class _ExpendableLogger(WandbLogger):
    """Stops logging, and not the training, if W&B's own process dies."""

    _working = True

    def log_metrics(self, metrics: Mapping[str, float], step: int | None = None) -> None:
        if self._working:
            self._working = False
            with _surviving("W&B has failed, so the rest of the run is logged in logs/ alone"):
                super().log_metrics(metrics, step)
                self._working = True


@contextmanager
def _surviving(consequence: str) -> Iterator[None]:
    """Report a failure of W&B, and drop its process, so that the next run starts a new one."""
    import wandb

    try:
        yield
    except Exception as error:  # its errors, its sockets' and its mailbox's share no narrower class
        print(f"{consequence} ({type(error).__name__}: {error}).", file=sys.stderr)
        with suppress(Exception, SystemExit):  # it exits with the status of a process that was killed
            wandb.teardown()


def _has_login() -> bool:
    from requests.utils import get_netrc_auth

    keys = ("WANDB_API_KEY", "WANDB_IDENTITY_TOKEN_FILE")
    return any(map(os.environ.get, keys)) or bool(
        get_netrc_auth(os.environ.get("WANDB_BASE_URL", "https://api.wandb.ai"))
    )
