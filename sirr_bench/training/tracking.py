"""Logging to Weights & Biases, without ever asking for a login or waiting on the network."""

import os
from dataclasses import dataclass
from pathlib import Path
from typing import Literal

from lightning.pytorch.loggers import WandbLogger

from sirr_bench import environment

Mode = Literal["online", "offline", "disabled"]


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

    def logger(self, folder: Path, name: str, run_id: str) -> WandbLogger | None:
        """A started logger, which continues the W&B run `run_id` if there is one. Call it on the first rank alone."""
        mode = self.mode or os.environ.get("WANDB_MODE") or "online"
        if mode == "disabled":
            return None
        os.environ.setdefault("WANDB_SILENT", "true")
        if mode == "online" and not environment.offline() and _has_login():
            import wandb

            try:
                return self._start(folder, name, run_id, "online")
            except wandb.Error as error:
                print(f"W&B cannot be reached ({error}). Logging offline; `wandb sync` uploads it later.")
                wandb.teardown()
        os.environ["WANDB_ERROR_REPORTING"] = "false"
        return self._start(folder, name, run_id, "offline")

    def _start(self, folder: Path, name: str, run_id: str, mode: Mode) -> WandbLogger:
        import wandb

        run = wandb.init(
            project=self.project,
            entity=self.entity,
            group=self.group,
            name=name,
            id=run_id,
            dir=folder,
            mode=mode,
            resume="allow" if mode == "online" else None,
            reinit="finish_previous",
            settings=wandb.Settings(console="off"),
        )
        run.define_metric("*", step_metric="trainer/global_step")
        return WandbLogger(experiment=run, save_dir=folder)


def _has_login() -> bool:
    from requests.utils import get_netrc_auth

    keys = ("WANDB_API_KEY", "WANDB_IDENTITY_TOKEN_FILE")
    return any(map(os.environ.get, keys)) or bool(
        get_netrc_auth(os.environ.get("WANDB_BASE_URL", "https://api.wandb.ai"))
    )
