"""kill -9 at random moments, and a full disk. Set SIRR_BENCH_KILLS for more than three kills of each command."""

import os
import random
import resource
import signal
import sys
import threading
from contextlib import chdir
from dataclasses import dataclass
from functools import partial
from pathlib import Path

import pytest
import torch
import yaml

from sirr_bench.data.sets.layouts import read_folder
from sirr_bench.errors import UserError
from sirr_bench.training.run_folder import newest_checkpoint
from tests.forking import Forked, run_forked
from tests.running import TINY, TINY_FIT, files, last, saved, write_pairs

KILLS = int(os.environ.get("SIRR_BENCH_KILLS", "3"))
FILE_EVENTS = {"open", "os.mkdir", "os.rename", "os.remove"}


@dataclass
class Killer:
    """Lists what a command does to the files under out/, and kills it `delay` seconds after event `at` of a kind."""

    listing: Path
    kind: str = ""
    at: int = -1
    delay: float = 0

    def __call__(self):
        self._file, self._count, self._lock = self.listing.open("w", buffering=1), 0, threading.Lock()
        sys.addaudithook(self._note)

    def _note(self, event, arguments):
        if event not in FILE_EVENTS or "out" not in Path(str(arguments[0])).parts:
            return
        event += Path(str(arguments[0])).suffix
        if not event.startswith(self.kind):
            return
        with self._lock:
            print(event, file=self._file)
            if self._count == self.at:
                kill = partial(os.kill, os.getpid(), signal.SIGKILL)
                threading.Timer(self.delay, kill).start() if self.delay else kill()
            self._count += 1


def moments(events):
    """In turn: just before a written file gets its name; as one is being written; at any time."""
    draw = random.Random(0)
    while True:
        for kind, longest_delay in (("os.rename.partial", 0), ("open.partial", 0.002), ("", 0.1)):
            yield kind, draw.randrange(sum(event.startswith(kind) for event in events)), draw.uniform(0, longest_delay)


def assert_survives_kills(tmp_path, command, outcome):
    """`command()` writes under out/. After each kill it is run again, and must reach the unbroken run's `outcome`."""
    listing = tmp_path / "events"

    def folder(name):
        (tmp_path / name).mkdir()
        return chdir(tmp_path / name)

    with folder("unbroken"):
        run_forked(*command(), prepare=Killer(listing))
        expected = outcome()
    kills = during_a_write = 0
    for trial, moment in enumerate(moments(listing.read_text().split())):
        assert trial < 3 * KILLS, "The kills keep coming too late."
        with folder(str(trial)):
            with Forked(*command(), prepare=Killer(listing, *moment)) as process:
                assert process.status() in (0, -signal.SIGKILL), process.output
            kills += process.status() != 0
            during_a_write += any(Path().rglob(".*.partial"))
            run_forked(*command())
            assert outcome() == expected, moment
        if kills == KILLS:
            break
    print(f"{kills} kills, {during_a_write} during a write")
    assert during_a_write


def state(path):
    """All of a checkpoint that training or inference reads, in a form that compares exactly."""
    content = torch.load(path, weights_only=True, map_location="cpu")
    moments = content["optimizer_states"][0]["state"].values()
    tensors = [
        tensor for part in (content["state_dict"], content["current_model_state"], *moments) for tensor in part.values()
    ]
    return content["global_step"], hash(tuple(tensor.numpy().tobytes() for tensor in tensors))


def test_fit(tmp_path):
    settings = ("--trainer.max_steps=7", "--trainer.accumulate_grad_batches=2", "--schedule.cosine=true")
    out = Path("out")

    def command():
        resume = ("--ckpt_path", newest_checkpoint(out)) if newest_checkpoint(out) else ()
        return *TINY_FIT, *settings, "--save_every=3", "--out", out, *resume

    def outcome():
        return {path: state(path) for path in out.glob("checkpoints/*")}, files(out / "pictures")

    assert_survives_kills(tmp_path, command, outcome)


def test_study(tmp_path):
    data = {"data.pairs": [{"dataset": str(write_pairs(tmp_path / "train", 3))}], "data.photos": None}
    study = {
        "base": "rddm/debug.yaml",
        "overrides": TINY | data | {"trainer.max_steps": 3, "save_every": 1},
        "test": [str(write_pairs(tmp_path / "held", 2, (16, 16)))],
        "metrics": ["psnr"],
        "variants": {"Full": {}, "One step": {"overrides": {"model.sampling_steps": 1}}},
    }
    (tmp_path / "study.yaml").write_text(yaml.safe_dump(study))
    out = Path("out")

    def outcome():
        kept = [out / "table.csv", *out.rglob("per_image.csv"), *out.rglob("*.png")]
        return {path: state(path) for path in out.rglob("*.ckpt")}, {path: path.read_bytes() for path in kept}

    command = ("study", "--config", tmp_path / "study.yaml", "--out", out, "--store", out / "store")
    assert_survives_kills(tmp_path, lambda: command, outcome)


def test_data_synth(tmp_path):
    photos = write_pairs(tmp_path / "photos", 3)
    command = ("data", "synth", "--photos", photos, "--size=32", "--count=20", "--workers=2", "--out=out")
    assert_survives_kills(tmp_path, lambda: command, lambda: files(Path("out")))


def limit_files(size):
    """The system refuses to write beyond this size, part of the way through a file, as it does on a full disk."""
    return partial(resource.setrlimit, resource.RLIMIT_FSIZE, (size, size))


def test_a_full_disk_leaves_the_checkpoints_whole(tmp_path):
    run_forked(*TINY_FIT, "--out", tmp_path, "--trainer.max_steps=1", "--data.validation_share=0")
    before, resume = files(tmp_path / "checkpoints"), ("fit", "--ckpt_path", last(tmp_path), "--trainer.max_steps=2")
    for room in (0.3, 0.999):
        output = run_forked(*resume, status=1, prepare=limit_files(int(room * last(tmp_path).stat().st_size)))
        assert f"Could not write {last(tmp_path)}" in output and "Traceback" not in output
        assert files(tmp_path / "checkpoints") == before
    run_forked(*resume)
    assert saved(tmp_path)["global_step"] == 2


def test_a_set_that_filled_the_disk_is_finished_later(tmp_path):
    command = ("data", "synth", "--photos=demo-test", "--recipe=linear", "--size=16", "--count=12", "--out")
    assert "Traceback" not in run_forked(*command, tmp_path / "cut", status=1, prepare=limit_files(2000))
    assert (tmp_path / "cut/samples.jsonl").stat().st_size == 2000
    with pytest.raises(UserError, match="data synth"):
        read_folder(tmp_path / "cut")
    run_forked(*command, tmp_path / "cut")
    run_forked(*command, tmp_path / "whole")
    assert files(tmp_path / "cut") == files(tmp_path / "whole")
