"""A resumed run, on one rank and on two, against the same run in one go."""

import os
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import Any

import torch
from torch import Tensor

from sirr_bench._system.float32 import full_float32
from sirr_bench._system.hardware import default_device
from sirr_bench.checkpoints.loading import load_model
from sirr_bench.config.sections import FIT
from sirr_bench.config.settings import Settings
from sirr_bench.diagnosis.methods import prepared
from sirr_bench.diagnosis.report import Finding
from sirr_bench.training.fit import fit

UPDATES, BATCH = 6, 4
#: Of the weights' movement. Another order of summing gives far less, and a lost state or a lone rank far more.
TOLERANCE = 0.01
_CONFIG = {
    "model": {"multipliers": [1, 1], "distance": "squared"},
    "model.loss_weights": {"residual_gradient": 0, "reflection_gradient": 0},  # which have kinks for rounding to cross
    "optimizer.init_args.eps": 1e-2,  # or Adam would blow a gradient that is all rounding up to a full step
    "data": {"batch_size": BATCH, "workers": 0},
    "validation.every": UPDATES // 2,
    "trainer": {"max_steps": UPDATES, "precision": "32-true", "enable_progress_bar": False},
}


def check_resume(name: str) -> list[Finding]:
    return [_resumed(name, default_device().type, ranks=1)]


def check_ranks(name: str) -> list[Finding]:
    return [_resumed(name, "cuda" if torch.cuda.device_count() > 1 else "cpu", ranks=2)]


@full_float32()
def _resumed(name: str, accelerator: str, ranks: int) -> Finding:
    config: list[Any] = ["rddm/debug.yaml", _CONFIG, {"trainer.accelerator": accelerator}]
    with tempfile.TemporaryDirectory() as folder:
        whole = fit(config, out=Path(folder, "whole")).last_checkpoint
        halted = fit(config, out=Path(folder, "halted"), trainer={"max_steps": UPDATES // 2}).last_checkpoint
        if ranks == 1:
            fit(ckpt_path=halted, trainer={"max_steps": UPDATES})
        else:  # Lightning starts the other rank by repeating the command
            options = {"ckpt_path": halted, "data.batch_size": BATCH // ranks}
            options |= {"trainer.max_steps": UPDATES, "trainer.devices": ranks}
            command = [sys.executable, "-m", "sirr_bench", "fit", *(f"--{x}={y}" for x, y in options.items())]
            if status := subprocess.call(command, cwd=folder, env=os.environ | {"NVIDIA_TF32_OVERRIDE": "0"}):
                raise SystemExit(status)  # and so its output is reported
        wanted, found = (_weights(load_model(path, device="cpu")) for path in (whole, halted))
    error = (found - wanted).norm() / (wanted - _weights(prepared(Settings.read(FIT, config)))).norm()
    text = f"on {accelerator}, resumed at update {UPDATES // 2} of {UPDATES}: {error:.0e} from one rank's unbroken run"
    return Finding(name, text, "ok" if error < TOLERANCE else "FAULT")


def _weights(method: torch.nn.Module) -> Tensor:
    return torch.cat([parameter.detach().flatten() for parameter in method.parameters()])
