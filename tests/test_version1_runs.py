"""Runs, exports and studies of 0.2.0 go on as they would have. tests/fixtures/README.md says how they were made."""

import json
import shutil

import numpy as np
import pytest
import torch
from lightning.pytorch import Trainer

import sirr_bench
from sirr_bench.images import read_pixels, to_pixels, to_tensor
from sirr_bench.methods.compact import Light
from sirr_bench.methods.rddm import RDDM
from tests.running import STORED_CHECKPOINT, last, rows, run

STORED = STORED_CHECKPOINT.parent
CURVES = json.loads((STORED / "curves.json").read_bytes())
(LIGHT_RESULT,) = STORED.glob("study/store/*/results/*")


def curve(folder, name):
    return [float(row[name]) for row in rows(folder / "logs/version_0/metrics.csv") if row.get(name)]


def assert_ends_as(folder, stored, updates):
    assert curve(folder, "train/loss") == pytest.approx(stored["train/loss"][-updates:], rel=1e-3)
    assert curve(folder, "val/psnr")[-1] == pytest.approx(stored["val/psnr"][-1], abs=0.01)


@pytest.mark.parametrize("config", [name for name in CURVES if name.endswith(".yaml")])
def test_a_shipped_config_trains_as_it_did_in_one_endless_epoch(config, tmp_path):
    sirr_bench.fit(config, out=tmp_path, trainer={"precision": "32-true"}, data={"epoch_size": 5})
    assert_ends_as(tmp_path, CURVES[config], updates=4)


@pytest.mark.parametrize(("name", "left"), [("light", 3), ("zhang", 2)])
def test_a_stopped_run_goes_on_in_its_folder(name, left, tmp_path):
    folder = shutil.copytree(STORED / name, tmp_path / name)
    run("fit", "--ckpt_path", last(folder))
    assert_ends_as(folder, CURVES[name], left)
    assert not list(folder.glob("checkpoints/best-before*"))


@pytest.mark.parametrize("name", ["light", "zhang"])
def test_a_saved_config_repeats_its_run(name, tmp_path):
    run("fit", "--config", STORED / name / "config.yaml", "--out", tmp_path)
    assert_ends_as(tmp_path, CURVES[name], len(CURVES[name]["train/loss"]))


def test_the_light_export_gives_the_stored_outputs():
    model = sirr_bench.load_model(STORED / "light.safetensors")
    assert isinstance(model, Light)
    for stored in LIGHT_RESULT.glob("images/pairs/*.png"):
        mixture = read_pixels(STORED / "scored/pairs/blended" / stored.name)
        output = to_pixels(model(to_tensor(mixture)).transmission)
        np.testing.assert_allclose(output, read_pixels(stored), atol=1)
        assert (output == read_pixels(stored)).mean() > (output == mixture).mean()


def test_a_stock_trainer_tests_the_averaged_weights_by_both_routes():
    data = sirr_bench.ReflectionData(test=STORED / "scored/pairs")
    trainer = Trainer(logger=False, accelerator="cpu")
    loaded = RDDM.load_from_checkpoint(STORED_CHECKPOINT)
    untrained = RDDM(**loaded.hparams)
    scores = [trainer.test(loaded, data), trainer.test(untrained, data, ckpt_path=STORED_CHECKPOINT)]
    assert [each[0]["test/pairs/psnr"] for each in scores] == pytest.approx([12.637484] * 2, abs=1e-3)
    raw = sirr_bench.load_model(STORED_CHECKPOINT, weights="raw").state_dict()
    torch.testing.assert_close(raw, torch.load(STORED_CHECKPOINT, weights_only=True)["state_dict"], rtol=0, atol=0)


def test_a_study_keeps_its_finished_run_and_finishes_the_stopped_one(tmp_path, monkeypatch):
    shutil.copytree(STORED / "scored", tmp_path / "scored")
    monkeypatch.chdir(shutil.copytree(STORED / "study", tmp_path / "study"))
    runs = sorted((tmp_path / "study/store").iterdir())
    (finished,) = (last(folder) for folder in runs if (folder / "finished").exists())
    weights = finished.read_bytes()
    run("study", "--config", "study.yaml", "--store", "store", "--out", "tables")
    assert sorted((tmp_path / "study/store").iterdir()) == runs and finished.read_bytes() == weights
    psnr = {row["method"]: float(row["value"]) for row in rows(tmp_path / "study/tables/table.csv")}
    assert psnr == pytest.approx({"unprocessed input": 19.543251, "Light": 19.525754, "RDDM": 12.637484}, abs=2e-3)


def test_an_old_result_ranks_with_a_new_one():
    new = sirr_bench.test(STORED_CHECKPOINT, data={"test": STORED / "scored/pairs"}, metrics=["psnr"])
    table = str(sirr_bench.compare([LIGHT_RESULT, new]))
    assert "Light" in table and "19.53" in table and "12.64" in table


def test_the_light_network_is_still_chosen_by_its_name(capsys):
    run("fit", "--config", "rddm/debug.yaml", "--model.network", "light", "--print_config")
    assert "compact.Light" in capsys.readouterr().out
