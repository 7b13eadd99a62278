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

Mode = Literal["online", "offline", "shared", "disabled"]

UPLOAD_SECONDS = 120


@dataclass
class Tracking:
    """Weights & Biases.

    Args:
        project: The W&B project. By default that of W&B's own settings, else sirr-bench.
        entity: The team or user; by default the login's own.
        group: Runs of one group are shown together.
        mode: By default that of W&B's own settings. Without a login, the run is offline.
    """

    project: str | None = None
    entity: str | None = None
    group: str | None = None
    mode: Mode | None = None

    def loggers(self, folder: Path) -> list[WandbLogger]:
        """A logger for the run that `running` starts, unless W&B is off."""
        return [] if self._is_off else [_ExpendableLogger(save_dir=folder, mode="disabled")]

    @property
    def _is_off(self) -> bool:
        """Where that is certain without importing wandb, which takes a second."""
        return (self.mode or os.environ.get("WANDB_MODE")) == "disabled"

    @contextmanager
    def running(self, folder: Path, name: str, origin: Origin) -> Iterator[None]:
        """Start the W&B run, or continue the checkpoint's. Call it on the first rank alone."""
        with _environment_defaults():
            run = None if self._is_off else self._start(folder, name, origin)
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
        import wandb

        with _surviving("W&B cannot be reached, so the run is logged offline. `wandb sync` uploads it later"):
            mode = self.mode or wandb.setup().settings.mode  # from the environment, and from `wandb offline`'s file
            if mode == "disabled":
                return None
            if mode not in {"offline", "dryrun"} and not environment.offline() and _has_login(mode):
                return self._init(folder, name, origin, mode)
        with _surviving("W&B did not start, so the run is logged in logs/ alone"):
            return self._init(folder, name, origin, "offline")
        return None

    def _init(self, folder: Path, name: str, origin: Origin, mode: Any) -> Any:
        """The config's settings win over W&B's own, and those over what a run would choose."""
        import wandb

        own = wandb.setup().settings
        run = wandb.init(
            project=self.project or own.project or "sirr-bench",
            entity=self.entity,
            group=self.group,
            name=own.run_name or name,
            id=own.run_id or origin.run_id,
            dir=None if "root_dir" in own.model_fields_set else folder,
            mode=mode,
            resume=own.resume or ("allow" if mode in {"online", "run"} else None),
            reinit="finish_previous",
            settings=wandb.Settings(
                console="off",
                finish_timeout=own.finish_timeout or UPLOAD_SECONDS,  # W&B's own default is to wait for ever
                finish_timeout_raises=True,
            ),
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


def _has_login(mode: Any) -> bool:
    import wandb

    own = wandb.setup().settings.mode
    wandb.setup(wandb.Settings(mode=mode))  # `login` finds none while W&B's own mode is offline
    try:
        return wandb.run is not None or wandb.login(prompt=False, verify=False)
    finally:
        wandb.setup(wandb.Settings(mode=own))


@contextmanager
def _environment_defaults() -> Iterator[None]:
    """W&B reads these as it starts, before it knows its mode. Its error reports would go out even when offline."""
    added = {"WANDB_SILENT": "true", "WANDB_ERROR_REPORTING": "false"}
    added = {name: value for name, value in added.items() if name not in os.environ}
    os.environ.update(added)
    try:
        yield
    finally:
        for name in added:
            del os.environ[name]
