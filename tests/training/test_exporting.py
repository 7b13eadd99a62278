import json
import shutil

import numpy as np
import pytest
import torch
from safetensors import safe_open
from safetensors.torch import load_file, save_file

from sirr_bench.checkpoints import format as checkpoints
from sirr_bench.checkpoints.exporting import without_places
from sirr_bench.cli.parser import command_parser
from sirr_bench.cli.run_options import read_settings
from sirr_bench.config.sections import PREDICT
from sirr_bench.evaluation.results import Results
from sirr_bench.images import read_pixels
from tests.running import FAST_METRICS, TINY_FIT, last, refusal, run, saved, write_pairs


@pytest.fixture(scope="module")
def trained(tmp_path_factory):
    folder = tmp_path_factory.mktemp("trained")
    pairs = write_pairs(folder / "pairs", 3)
    run(*TINY_FIT, "--out", folder, "--data.pairs", f"[{{dataset: {pairs}}}]", "--data.root", folder, "--seed", 7)
    export(folder, folder / "model.safetensors")
    return folder


def export(folder, out, *options):
    run("weights", "export", "--ckpt_path", last(folder), "--out", out, *options)
    return out


def metadata(path):
    with safe_open(path, "pt") as file:
        return json.loads(file.metadata()["sirr_bench"])


def test_an_export_holds_one_set_of_weights_and_says_how_it_was_made(trained, tmp_path):
    path, checkpoint = trained / "model.safetensors", saved(trained)
    torch.testing.assert_close(load_file(path), dict(checkpoint["state_dict"]), rtol=0, atol=0)
    entry = metadata(path)
    assert (entry["format_version"], entry["step"], entry["weights"]) == (2, 4, "ema")
    assert entry["training_data"] == checkpoint["sirr_bench"]["training_data"]
    assert entry["config"]["data"]["pairs"] == [{"dataset": ".../pairs", "weight": 1}]
    assert str(trained.parent).encode() not in path.read_bytes()
    raw = export(trained, tmp_path / "raw.safetensors", "--weights", "raw")
    torch.testing.assert_close(load_file(raw), dict(checkpoint["current_model_state"]), rtol=0, atol=0)
    assert checkpoints.Checkpoint.read(raw).default_weights == "raw"


def test_only_places_are_left_out_of_a_config():
    given = ["/home/me/small", "~/small", "C:\\Users\\me\\small", "../me/small", "org/model", "real20", 3, None]
    assert without_places(given) == [".../small"] * 4 + given[4:]


def test_an_export_predicts_and_scores_as_its_checkpoint_does(trained, tmp_path):
    half = export(trained, tmp_path / "half.safetensors", "--float16")
    assert {tensor.dtype for tensor in load_file(half).values()} == {torch.float16}

    def predicted(path):
        photo = trained / "pairs/blended/0.png"
        run("predict", "--ckpt_path", path, "--input", photo, "--out", tmp_path / path.stem, "--precision=32-true")
        return read_pixels(tmp_path / path.stem / "0.png")

    def scored(path):
        run("test", "--ckpt_path", path, "--data.test", trained / "pairs", *FAST_METRICS, "--out", tmp_path / path.name)
        results = Results.read(tmp_path / path.name)
        results.provenance.checkpoint_hash, results.provenance.training_config = "", None  # an export has no places
        return results.average, results.provenance

    expected = predicted(last(trained))
    np.testing.assert_array_equal(predicted(trained / "model.safetensors"), expected)
    np.testing.assert_allclose(predicted(half), expected, atol=1)
    assert scored(trained / "model.safetensors") == scored(last(trained))


def test_bundled_names_the_packages_model_and_a_path_names_a_file(trained, tmp_path, monkeypatch):
    monkeypatch.setattr(checkpoints, "BUNDLED", trained / "model.safetensors")
    monkeypatch.chdir(tmp_path)
    shutil.copy(last(trained), "bundled")

    def chosen(*arguments):
        checkpoint = read_settings(command_parser("predict"), PREDICT, arguments, "bundled").checkpoint
        return checkpoint and checkpoint.path.name

    assert chosen() == chosen("--model.sampling_steps=1") == chosen("--ckpt_path=bundled") == "model.safetensors"
    assert chosen("--ckpt_path=./bundled") == "bundled"
    assert chosen("--config=rddm/debug.yaml") is None
    run(*TINY_FIT, "--out", "tuned", "--init_weights", "bundled", "--optimizer.lr", 0, "--trainer.max_steps", 1)
    torch.testing.assert_close(saved(tmp_path / "tuned")["state_dict"], saved(trained)["state_dict"], rtol=0, atol=0)


def test_an_export_replaces_nothing_unless_told_and_never_its_input(trained, tmp_path, capsys):
    out, command = tmp_path / "mine.safetensors", ("weights", "export", "--ckpt_path")
    out.write_text("mine")
    assert "--overwrite" in refusal(capsys, *command, last(trained), "--out", out)
    assert out.read_text() == "mine"
    export(trained, out, "--overwrite")
    assert "input itself" in refusal(capsys, *command, out, "--out", out, "--overwrite", "--float16")
    assert out.read_bytes() == (trained / "model.safetensors").read_bytes()
    assert "must end in" in refusal(capsys, *command, out, "--out", tmp_path / "model.pt")


def test_what_an_export_cannot_do_is_refused(trained, tmp_path, capsys):
    path, odd = trained / "model.safetensors", tmp_path / "odd.safetensors"
    again = ("weights", "export", "--out", tmp_path / "again.safetensors", "--ckpt_path")
    assert "--init_weights" in refusal(capsys, "fit", "--ckpt_path", path, "--out", tmp_path / "run")
    assert "no raw weights" in refusal(capsys, *again, path, "--weights", "raw")
    save_file(
        {"large": torch.tensor([1e5])},
        odd,
        {"sirr_bench": json.dumps({key: value for key, value in metadata(path).items() if key != "sha256"})},
    )
    assert "large holds values beyond float16" in refusal(capsys, *again, odd, "--float16")
    save_file({}, odd, {"sirr_bench": json.dumps({"format_version": 3})})
    assert "Upgrade" in refusal(capsys, *again, odd)
    save_file(load_file(path), odd)
    assert "not a whole sirr-bench checkpoint" in refusal(capsys, *again, odd)
    odd.write_bytes(path.read_bytes()[:-10])
    assert "not a whole sirr-bench checkpoint" in refusal(capsys, *again, odd)
