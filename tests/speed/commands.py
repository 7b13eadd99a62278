"""Each command as a whole process, on a small and a tenfold job: `python -m tests.speed.commands [start_up jobs]`."""

import argparse
import json
import os
import subprocess
import sys
import tempfile
import time
from functools import partial
from pathlib import Path

from PIL import Image
from skimage import data

from tests.running import FAST_METRICS, last, write_pairs
from tests.speed.timing import race

# A child starts with its parent's peak memory, so a small process stands in between.
LAUNCHER = """
import resource, subprocess, sys, time
start = time.perf_counter()
subprocess.run(sys.argv[1:], check=True, capture_output=True)
print(time.perf_counter() - start, resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss / 1024)
"""


def measured(*words):
    """Seconds and peak resident MiB."""
    command = [sys.executable, "-c", LAUNCHER, sys.executable, "-m", "sirr_bench", *map(str, words)]
    return [float(figure) for figure in subprocess.check_output(command).split()]


def job_list(root, scale):
    pairs, trained, results = root / "pairs", root / "run", root / "results"
    synthesis = ("--photos", "demo-train", "--size", 192)
    photo = write_pairs(root / "photo", 1, (1024, 1024 * scale)) / "blended"
    model = ("--ckpt_path", last(trained))
    study = root / "study.yaml"
    rows = {"base": "rddm/debug.yaml", "metrics": ["psnr"], "seeds": list(range(scale)), "variants": {"RDDM": {}}}
    study.write_text(json.dumps(rows | {"test": [str(write_pairs(root / "few", 2))]}))
    return {
        "data synth, 20 samples": ("data", "synth", *synthesis, "--count", 20 * scale, "--out", pairs),
        "data preview, 4 samples": ("data", "preview", *synthesis, "--count", 4 * scale, "--out", root / "sheet.png"),
        "data check, 20 pairs": ("data", "check", "--dataset", pairs),
        "fit, 10 updates": (
            *("fit", "--config", "rddm/debug.yaml", "--model.reduction", 4, "--validation.every", 10, "--out", trained),
            *("--trainer.max_steps", 10 * scale),
        ),
        "test, 20 pairs": ("test", *model, "--data.test", pairs, *FAST_METRICS, "--out", results),
        "score, 20 pairs": ("score", "--dataset", pairs, *FAST_METRICS),
        "predict, 20 images": ("predict", *model, "--input", pairs / "blended", "--out", root / "many"),
        "predict, 1 megapixel": ("predict", *model, "--input", photo, "--out", root / "one"),
        "table, 20 images": ("table", results),
        "report, 20 images": ("report", results, "--out", root / "report.html"),
        "study, 1 seed": ("study", "--config", study, "--out", root / "study", "--store", root / "store"),
    }


def start_up(root, given):
    """`predict` of one photograph by the bundled model, beside the import that it cannot do without."""
    Image.fromarray(data.coffee()).save(root / "photo.jpg")
    measured("score", "--dataset", write_pairs(root / "pairs", 20), *FAST_METRICS, "--out", root / "results")
    predict = ("predict", "--input", root / "photo.jpg", "--out", root / "cleaned", "--overwrite")
    commands = {
        "import lightning": ("-c", "import lightning"),
        "predict, 600×400": ("-m", "sirr_bench", *predict),
        "--help": ("-m", "sirr_bench", "--help"),
        "table": ("-m", "sirr_bench", "table", root / "results"),
        "methods": ("-m", "sirr_bench", "methods"),
    }
    launch = partial(subprocess.run, check=True, capture_output=True)
    contenders = {label: partial(launch, [sys.executable, *words]) for label, words in commands.items()}
    clock = (lambda: sum(os.times()[2:4])) if given.processor_time else time.perf_counter
    for label, timing in race(contenders, given.rounds, clock=clock).items():
        print(f"{label}: {timing.seconds:.2f} s", flush=True)


def jobs(root, _):
    small, tenfold = (job_list(root / str(scale), scale) for scale in (1, 10))
    for label in small:
        (seconds, memory), (more_seconds, more_memory) = measured(*small[label]), measured(*tenfold[label])
        print(f"{label}: {seconds:.1f} s, {memory:.0f} MiB; tenfold: {more_seconds:.1f} s, {more_memory:.0f} MiB")


def main():
    os.environ["WANDB_MODE"] = "disabled"
    rows = {row.__name__: row for row in (start_up, jobs)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("rows", nargs="*", default=list(rows))
    parser.add_argument("--rounds", type=int, default=5, help="for start_up")
    parser.add_argument("--processor_time", action="store_true", help="for start_up, on one thread of a busy machine")
    given = parser.parse_args()
    for name in given.rows:
        with tempfile.TemporaryDirectory() as root:
            rows[name](Path(root), given)


if __name__ == "__main__":
    main()
