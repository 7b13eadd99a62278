"""Running commands as users do."""

import csv
import json
import os
import subprocess
import sys
from pathlib import Path

import torch

from sirr_bench.cli.main import main
from sirr_bench.config.sections import FIT
from sirr_bench.config.settings import Settings
from sirr_bench.images import to_pixels, write_pixels
from tests.seeded import uniform

FAST_METRICS = ("--metrics", "[psnr, ssim]")
STORED_CHECKPOINT = Path(__file__).parent / "fixtures" / "version1" / "last.ckpt"
TINY = {"model.multipliers": [1], "model.reflection_branch": False, "data.crop_size": 16}
TINY_FIT = (
    "fit",
    "--config",
    "rddm/debug.yaml",
    *(f"--{key}={json.dumps(value)}" for key, value in TINY.items()),
)


def run(*words):
    assert main([str(word) for word in words]) == 0


def refusal(capsys, *words):
    """The message of a command that must fail."""
    capsys.readouterr()
    assert main([str(word) for word in words]) == 1
    return capsys.readouterr().err


def start(*words, **environment):
    """A command in a process of its own, which DDP and signals need."""
    paths = {"PYTHONPATH": str(Path(__file__).parents[1]), "OMP_NUM_THREADS": "1"}
    return subprocess.Popen(
        [sys.executable, "-m", "sirr_bench", *map(str, words)],
        env={key: value for key, value in (os.environ | paths | environment).items() if value is not None},
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        text=True,
        start_new_session=True,
    )


def run_in_process(*words, **environment):
    process = start(*words, **environment)
    try:
        output, _ = process.communicate(timeout=300)
    finally:
        process.kill()
    assert process.returncode == 0, output
    return output


def settings(*configs):
    return Settings.read(FIT, configs)


def built(*configs):
    """The method of these configs, seeded as `fit` seeds it."""
    torch.manual_seed(0)
    return settings(*configs).build("model")


def write_pairs(folder, count, size=(37, 45)):
    for index in range(count):
        truth = 0.7 * uniform(3, *size, seed=index)
        write_pixels(folder / "transmission_layer" / f"{index}.png", to_pixels(truth))
        write_pixels(folder / "blended" / f"{index}.png", to_pixels(truth + 0.3 * uniform(3, *size, seed=-1 - index)))
    return folder


def last(folder):
    return folder / "checkpoints" / "last.ckpt"


def saved(folder):
    return torch.load(last(folder), weights_only=True)


def assert_same_weights(first, second):
    first, second = saved(first), saved(second)
    assert first["global_step"] == second["global_step"]
    for part in ("state_dict", "current_model_state"):
        torch.testing.assert_close(first.get(part, {}), second.get(part, {}), rtol=0, atol=0)


def files(folder):
    return {path.relative_to(folder): path.read_bytes() for path in folder.rglob("*") if path.is_file()}


def rows(path):
    return list(csv.DictReader(path.read_text(encoding="utf-8").splitlines()))
