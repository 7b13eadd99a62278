"""Scoring against its peers: `python -m tests.speed.scoring [ROW ...]`.

`score` always scores the unprocessed input as well, so the peers score it too.
"""

import argparse
import contextlib
import io
import json
import subprocess
import sys
import tempfile
from functools import partial
from pathlib import Path

import numpy as np
from PIL import Image
from skimage import data

from sirr_bench._system.threads import thread_pool
from sirr_bench.cli.main import main as sirr_bench
from sirr_bench.data.sets.catalog import find_sets
from sirr_bench.evaluation.matching.search import Search
from sirr_bench.evaluation.results import Results
from sirr_bench.images import read_pixels, to_tensor
from sirr_bench.metrics.fid import FEATURE_COUNT, frechet_distance
from tests.speed import scoring_peer
from tests.speed.timing import race, report

FOLDERS = ("set/transmission_layer", "outputs", "set/blended")


def two_photos():
    return (np.array(Image.fromarray(photo).resize((540, 400))) for photo in (data.coffee(), data.chelsea()))


def write_images(root, count, border=0):
    """Truths, outputs and inputs of 540×400, as PNG at Pillow's default compression."""
    front, back = two_photos()
    folders = [root / name for name in FOLDERS]
    for folder, strength in zip(folders, (0, 0.1, 0.4), strict=True):
        folder.mkdir(parents=True)
        for index in range(count):
            mixed = np.roll(front, 7 * index, axis=1) + strength * np.roll(back, 5 * index, axis=0)
            image = Image.fromarray(mixed.clip(0, 255).astype(np.uint8))
            image.crop((border, border, 540 - border, 400 - border)).save(folder / f"{index:04}.png")
    return folders


def score_command(root, *options):
    places = ["--dataset", root / "set", "--predictions", root / "outputs", "--out", root / "out"]
    return ["score", "--overwrite", *map(str, [*places, *options])]


def score_in_process(command):
    with contextlib.redirect_stdout(io.StringIO()):
        assert sirr_bench(command) == 0


def our_means(root):
    results = Results.read(root / "out")
    return np.array([list(summary.means.values()) for summary in (results.average, results.input_average)])


def files(root, settings):
    folders = write_images(root, settings.pairs)
    command = score_command(root, "--metrics", "[psnr, ssim]")
    run = partial(subprocess.run, check=True, capture_output=True)
    times = race(
        {
            "ours": partial(score_in_process, command),
            "peer": partial(scoring_peer.plain_loop, *folders),
            "our process": partial(run, [sys.executable, "-m", "sirr_bench", *command]),
            "peer's process": partial(run, [sys.executable, scoring_peer.__file__, *folders]),
            "peer, outputs only": partial(scoring_peer.plain_loop, *folders[:2]),
        },
        settings.rounds,
        warmup=0,  # the files were just written, and the libraries are loaded
    )
    for theirs in (times["peer"].result, json.loads(times["peer's process"].result.stdout)):
        np.testing.assert_allclose(our_means(root), theirs, atol=1e-9)
    row = f"PSNR and SSIM, {settings.pairs} pairs"
    report(f"{row}, without start-up", times["ours"], times["peer"])
    report(f"{row}, whole process", times["our process"], times["peer's process"])
    report(f"{row}, the peer leaving out the input", times["ours"], times["peer, outputs only"])


def matching(root, settings):
    """Against decoding the mixtures and the saved inputs, which is the least that it could do."""
    front, back = (photo // 2 for photo in two_photos())
    for folder in ("set", "outputs"):
        (root / folder).mkdir()
    for index in range(settings.outputs):
        image = Image.fromarray(np.roll(front, 7 * (index % 75), axis=1) + np.roll(back, 5 * (index // 75), axis=0))
        image.save(root / f"set/{index}.jpg", quality=95)
        image.save(root / f"outputs/{-index}_in.jpg", quality=85)
        (root / f"outputs/{-index}_out.png").touch()
    sets, paths = find_sets(str(root / "set"), None), list(root.glob("*/*.jpg"))

    def decode():
        with thread_pool() as pool:
            return list(pool.map(lambda path: read_pixels(path).shape, paths))

    ours = partial(Search(root / "outputs", "{id}_out", "{id}_in").find, sets)
    times = race({"ours": ours, "peer": decode}, settings.rounds, warmup=0)
    assert all(path.name == f"{-int(key[1])}_out.png" for key, path in times["ours"].result.outputs.items())
    report(f"Matching {settings.outputs} outputs by content", times["ours"], times["peer"])


def fid(root, settings):
    import torch
    from torchmetrics.image.fid import FrechetInceptionDistance

    def peer(first, second):
        features = torch.nn.Identity()
        features.num_features = FEATURE_COUNT
        metric = FrechetInceptionDistance(features)
        metric.update(torch.from_numpy(first), real=False)
        metric.update(torch.from_numpy(second), real=True)
        return float(metric.compute())

    for count in (20, 500):
        features = np.random.default_rng(count).random((2, count, FEATURE_COUNT), dtype=np.float32)
        times = race({"ours": partial(frechet_distance, *features), "peer": partial(peer, *features)}, settings.rounds)
        np.testing.assert_allclose(times["ours"].result, times["peer"].result, rtol=1e-4)
        report(f"FID from the features of {count} images", times["ours"], times["peer"])


def five(root, settings):
    """Under `ntire`, whose SSIM window is pyiqa's. The peer's networks are loaded, and its borders cut, beforehand."""
    import torch

    from sirr_bench._system.hardware import default_device
    from tests.metrics import peers
    from tests.metrics.stand_ins import write_stand_ins

    device, weights = default_device(), write_stand_ins(root / "weights")
    write_images(root, settings.images)
    truths, *estimates = write_images(root / "cut", settings.images, border=4)
    psnr, ssim, lpips, niqe, folder_fid = peers.pyiqa_five(weights, device)

    @torch.no_grad()
    def peer(folder):
        scores = []
        for path in sorted(truths.iterdir()):
            x, y = (to_tensor(read_pixels(each)).contiguous().to(device) for each in (folder / path.name, path))
            scores.append([float(score) for score in (psnr(x, y), ssim(x, y), lpips(x, y), niqe(x))])
        return [*np.mean(scores, axis=0), folder_fid(str(folder), str(truths))]

    ours = partial(score_in_process, score_command(root, "--protocol", "ntire", "--weights_folder", weights))
    times = race({"ours": ours, "peer": lambda: [peer(folder) for folder in estimates]}, settings.rounds, warmup=0)
    np.testing.assert_allclose(our_means(root), times["peer"].result, rtol=2e-3)
    report(f"All five metrics, {settings.images} images", times["ours"], times["peer"])


def main():
    rows = {row.__name__: row for row in (files, matching, fid, five)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("rows", nargs="*", default=list(rows))
    parser.add_argument("--pairs", type=int, default=500, help="for PSNR and SSIM")
    parser.add_argument("--outputs", type=int, default=5000, help="for matching by content")
    parser.add_argument("--images", type=int, default=20, help="for all five metrics")
    parser.add_argument("--rounds", type=int, default=3)
    settings = parser.parse_args()
    for name in settings.rows:
        with tempfile.TemporaryDirectory() as root:
            rows[name](Path(root), settings)


if __name__ == "__main__":
    main()
