"""Files as people have them, through the commands."""

import os
import shutil
import sys
from pathlib import Path

import numpy as np
import pytest
from PIL import Image

from sirr_bench.cli.main import main
from sirr_bench.images import read_pixels
from tests.forking import run_forked
from tests.running import FAST_METRICS, TINY_FIT, last, refusal, rows, run, write_pairs
from tests.test_images import SRGB, saved

# Only Linux takes a name that is not UTF-8.
LATIN = os.fsdecode(b"caf\xe9") if sys.platform == "linux" else "café"
NAMES = ["a b.PNG", "été.webp", "窓.v2.TIFF", "[1].bmp", "phone.HEIC", f"{LATIN}.png"]


@pytest.fixture(scope="module")
def checkpoint(tmp_path_factory):
    out = tmp_path_factory.mktemp("run")
    run(*TINY_FIT, "--out", out, "--trainer.max_steps", 1, "--data.validation_share", 0)
    return last(out)


@pytest.fixture
def sets(tmp_path):
    """A clean set, and the same pixels turned, in every format, among junk, one folder too deep."""
    clean, messy = tmp_path / "clean", tmp_path / "mes données 写真"
    source = write_pairs(tmp_path / "source", len(NAMES))
    exif = Image.Exif()
    exif[274] = 6
    for folder in (clean / "blended", clean / "gt", messy / "set/blended", messy / "set/GT", messy / "__MACOSX"):
        folder.mkdir(parents=True)
    for index, name in enumerate(map(Path, NAMES)):
        mixture, truth = (read_pixels(source / layer / f"{index}.png") for layer in ("blended", "transmission_layer"))
        saved(clean / "blended" / name.with_suffix(".png"), mixture)
        saved(clean / "gt" / name.with_suffix(".png"), truth)
        turned = mixture if name.suffix == ".bmp" else np.rot90(mixture)
        saved(messy / "set/blended" / name, turned, exif=exif.tobytes(), icc_profile=SRGB)
        saved(messy / "set/GT" / name.with_suffix(".tif"), Image.fromarray(truth).convert("RGBA"))
    for junk in (".DS_Store", "__MACOSX/a.png", "set/blended/._a b.PNG", "set/GT/Thumbs.db"):
        (messy / junk).write_bytes(b"junk")
    return clean, messy


def scores(folder):
    return [(row["id"], row["psnr"], row["ssim"]) for row in rows(folder / "per_image.csv")]


def test_score_and_test_give_the_clean_results(sets, checkpoint, tmp_path):
    for command in (("score", "--dataset"), ("test", "--ckpt_path", checkpoint, "--data.test")):
        outs = [tmp_path / command[0] / folder.name for folder in sets]
        for folder, out in zip(sets, outs, strict=True):
            run(*command, folder, *FAST_METRICS, "--out", out)
        assert len(scores(outs[0])) == len(NAMES)
        assert scores(outs[0]) == scores(outs[1])


def test_predict_gives_the_clean_outputs_and_keeps_the_profile(sets, checkpoint, tmp_path):
    for folder in sets:
        run("predict", "--ckpt_path", checkpoint, "--input", folder, "--out", tmp_path / "out" / folder.name)
    clean, messy = (sorted((tmp_path / "out" / folder.name).glob("*.png")) for folder in sets)
    assert len(clean) == len(NAMES)
    assert all(np.array_equal(read_pixels(a), read_pixels(b)) for a, b in zip(clean, messy, strict=True))
    with Image.open(messy[0].with_name("phone.png")) as output:
        assert output.info["icc_profile"] == SRGB
    run("score", "--dataset", sets[1], "--predictions", messy[0].parent, *FAST_METRICS)


def test_photographs_are_checked_as_synthesis_reads_them(sets, tmp_path, capsys):
    photos = sets[1] / "set/blended"
    saved(photos / "print.jpg", Image.new("CMYK", (1, 1)))
    run("data", "check", "--photos", photos)
    run("data", "synth", "--photos", photos, "--recipe=linear", "--size=16", "--count=24", "--out", tmp_path / "mixed")
    (photos / "cut.png").write_bytes((photos / NAMES[0]).read_bytes()[:2000])
    assert main(["data", "check", "--photos", str(photos)]) == 1
    assert "cut.png: image file is truncated" in capsys.readouterr().out


def test_two_files_with_one_id_stop_scoring(sets, capsys):
    shutil.copy(sets[0] / "blended/phone.png", sets[1] / "set/blended")
    assert "phone.HEIC and" in refusal(capsys, "score", "--dataset", sets[1], *FAST_METRICS)


def test_a_bad_photograph_in_a_loader_process_gives_no_traceback(tmp_path):
    (tmp_path / "photos").mkdir()
    for name in "abcd":
        (tmp_path / "photos" / f"{name}.jpg").write_bytes(b"<html>")
    data = ("--data.photos", tmp_path / "photos", "--data.workers", 1, "--data.validation_share", 0)
    output = run_forked(*TINY_FIT, *data, "--out", tmp_path / "run", status=1)
    assert ".jpg is damaged" in output
    assert "Traceback" not in output
