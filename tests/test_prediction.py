import shutil

import numpy as np
import pytest
import torch

from sirr_bench.images import read_pixels, write_pixels
from sirr_bench.methods.rddm import RDDM
from tests.running import FAST_METRICS, last, refusal, run, write_pairs


@pytest.fixture(scope="module")
def checkpoint(tmp_path_factory):
    out = tmp_path_factory.mktemp("run")
    run("fit", "--config", "rddm/debug.yaml", "--out", out, "--trainer.max_steps", 1)
    return last(out)


def test_predict_gives_what_test_scores(checkpoint, tmp_path):
    pairs = write_pairs(tmp_path / "pairs", 2)
    run("test", "--ckpt_path", checkpoint, "--data.test", pairs, "--out", tmp_path / "tested", *FAST_METRICS)
    run("predict", "--ckpt_path", checkpoint, "--input", pairs / "blended/1.png", "--out", tmp_path / "out")
    assert np.array_equal(read_pixels(tmp_path / "out/1.png"), read_pixels(tmp_path / "tested/images/pairs/1.png"))
    run(
        "score", "--dataset", pairs, "--predictions", tmp_path / "tested/images", "--out", tmp_path / "s", *FAST_METRICS
    )
    assert (tmp_path / "s/per_image.csv").read_text() == (tmp_path / "tested/per_image.csv").read_text()


def test_any_size_and_one_bad_file_does_not_lose_the_rest(checkpoint, tmp_path, capsys):
    sizes = {"dot": (1, 1, 3), "été 2": (9, 70, 3), "sub/odd": (33, 17, 3)}
    for name, size in sizes.items():
        write_pixels(tmp_path / "in" / f"{name}.png", np.full(size, 90, np.uint8))
    (tmp_path / "in/broken.jpg").write_bytes(b"not an image")
    options = ("--input", tmp_path / "in", "--out", tmp_path / "out", "--tile", 32, "--save_reflection")
    assert "broken.jpg" in refusal(capsys, "predict", "--ckpt_path", checkpoint, *options)
    for folder in ("out", "out/reflections"):
        assert {name: read_pixels(tmp_path / folder / f"{name}.png").shape for name in sizes} == sizes


def test_nothing_is_overwritten_unasked_and_inputs_never(checkpoint, tmp_path, capsys):
    inputs = write_pairs(tmp_path / "pairs", 1) / "blended"
    command = ("predict", "--ckpt_path", checkpoint, "--input", inputs / "0.png", "--out")
    assert "replace an input" in refusal(capsys, *command, inputs, "--overwrite")
    within = ("predict", "--ckpt_path", checkpoint, "--input", inputs, "--out", inputs / "trip", "--overwrite")
    assert "replace an input" in refusal(capsys, *within)
    shutil.copytree(inputs, tmp_path / "out")
    assert "--overwrite" in refusal(capsys, *command, tmp_path / "out")
    run(*command, tmp_path / "out", "--overwrite")
    assert (tmp_path / "out/0.png").read_bytes() != (inputs / "0.png").read_bytes()


def test_a_prompt_is_not_silently_ignored(checkpoint, tmp_path, capsys):
    command = ("predict", "--ckpt_path", checkpoint, "--input", write_pairs(tmp_path / "pairs", 1))
    assert "language" in refusal(capsys, *command, "--out", tmp_path / "out", "--prompt", "a cat: asleep")


def test_running_out_of_device_memory_names_the_size_and_the_remedy(checkpoint, tmp_path, capsys, monkeypatch):
    def exhaust(*_):
        raise torch.OutOfMemoryError

    monkeypatch.setattr(RDDM, "separate", exhaust)
    inputs = write_pairs(tmp_path / "pairs", 2) / "blended"
    message = refusal(capsys, "predict", "--ckpt_path", checkpoint, "--input", inputs, "--out", tmp_path / "out")
    assert message.count("45×37 pixels. Give a smaller --tile") == 2
