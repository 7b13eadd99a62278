"""Each command as a whole process, on a small and a tenfold job: `python -m tests.speed.commands`."""

import json
import os
import subprocess
import sys
import tempfile
from pathlib import Path

from tests.running import FAST_METRICS, last, write_pairs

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


def jobs(root, scale):
    pairs, run, results = root / "pairs", root / "run", root / "results"
    synthesis = ("--photos", "demo-train", "--size", 192)
    photo = write_pairs(root / "photo", 1, (1024, 1024 * scale)) / "blended"
    model = ("--ckpt_path", last(run))
    study = root / "study.yaml"
    rows = {"base": "rddm/debug.yaml", "metrics": ["psnr"], "seeds": list(range(scale)), "variants": {"RDDM": {}}}
    study.write_text(json.dumps(rows | {"test": [str(write_pairs(root / "few", 2))]}))
    return {
        "data synth, 20 samples": ("data", "synth", *synthesis, "--count", 20 * scale, "--out", pairs),
        "data preview, 4 samples": ("data", "preview", *synthesis, "--count", 4 * scale, "--out", root / "sheet.png"),
        "data check, 20 pairs": ("data", "check", "--dataset", pairs),
        "fit, 10 updates": (
            *("fit", "--config", "rddm/debug.yaml", "--model.reduction", 4, "--validation.every", 10, "--out", run),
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


def main():
    os.environ["WANDB_MODE"] = "disabled"
    print(f"--help: {measured('--help')[0]:.2f} s, target 1 s")
    in_proportion = []
    with tempfile.TemporaryDirectory() as root:
        small, tenfold = (jobs(Path(root, str(scale)), scale) for scale in (1, 10))
        for label in small:
            (seconds, memory), (more_seconds, more_memory) = measured(*small[label]), measured(*tenfold[label])
            print(f"{label}: {seconds:.1f} s, {memory:.0f} MiB; tenfold: {more_seconds:.1f} s, {more_memory:.0f} MiB")
            in_proportion.append(more_seconds <= 10 * seconds and more_memory <= 10 * memory)
    return int(not all(in_proportion))


if __name__ == "__main__":
    raise SystemExit(main())
