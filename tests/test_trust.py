"""Opening someone's model runs none of their code, unless the user has said that it may."""

import shutil
import sys
from contextlib import nullcontext

import pytest
import torch
import yaml

import sirr_bench
from sirr_bench import UserError
from sirr_bench.config.files import merge
from tests.running import STORED_CHECKPOINT, refusal, run, write_pairs

THEIRS = """
import pathlib
from sirr_bench.methods.rddm import RDDM
pathlib.Path(__file__).with_name("ran").touch()
class Theirs(RDDM):
    pass
"""
FOREIGN = {"class_path": "theirs.Theirs"}
SUPERVISED = {"model.class_path": "sirr_bench.methods.supervised.Supervised"}


@pytest.fixture
def shared(tmp_path, monkeypatch):
    """Writes a checkpoint with changed settings, beside a module that leaves a mark when it is imported."""
    (tmp_path / "theirs.py").write_text(THEIRS)
    monkeypatch.chdir(tmp_path)
    monkeypatch.syspath_prepend(tmp_path)
    monkeypatch.setenv("SIRR_BENCH_CACHE", str(tmp_path / "cache"))

    def write(changes):
        content = torch.load(STORED_CHECKPOINT, weights_only=True)
        config = content["sirr_bench"]["config"]
        content["sirr_bench"]["config"] = changes(config) if callable(changes) else merge(config, changes)
        torch.save(content, tmp_path / "shared.ckpt")
        return tmp_path / "shared.ckpt"

    yield write
    sys.modules.pop("theirs", None)


@pytest.mark.parametrize(
    "changes",
    [
        {"model": FOREIGN},
        SUPERVISED | {"model.init_args.network": FOREIGN},
        SUPERVISED | {"model.init_args.network": "theirs.Theirs"},
        SUPERVISED | {"model.init_args.terms": {"a": FOREIGN}},
        SUPERVISED | {"model.init_args.network": {"class_path": "torch.nn.Conv2d"}},
        SUPERVISED | {"model.init_args.network": {"class_path": "sirr_bench.checkpoints.trust.Path"}},
    ],
)
def test_no_route_builds_a_foreign_model(shared, changes, tmp_path, capsys):
    path, held = shared(changes), write_pairs(tmp_path / "held", 1)
    sirr_bench.export(path, "shared.safetensors")
    for file in (path, "shared.safetensors"):
        for load in (sirr_bench.load_model, sirr_bench.Remover, sirr_bench.Method.load_from_checkpoint):
            with pytest.raises(UserError, match="weights trust"):
                load(file)
        assert "weights trust" in refusal(capsys, "test", "--ckpt_path", file, "--data.test", held)
        assert "weights trust" in refusal(capsys, "predict", "--ckpt_path", file, "--input", held, "--out", "out")
    assert not (tmp_path / "ran").exists()


@pytest.mark.parametrize(
    "changes",
    [
        {"trainer.callbacks": [FOREIGN]},
        lambda config: config | {"trainer": config["trainer"] | {"callbacks+": ["theirs.Theirs"]}},
        lambda config: config | {"validation": config["validation"] | {"metrics+": ["theirs.Theirs"]}},
        {
            "lr_scheduler": {
                "class_path": "torch.optim.lr_scheduler.LambdaLR",
                "init_args": {"lr_lambda": "theirs.Theirs"},
            }
        },
        {"optimizer": FOREIGN},
        {"data.recipe": FOREIGN},
        {"data.recipe": "theirs.Theirs"},
        {"validation.metrics": ["theirs.Theirs"]},
    ],
)
def test_foreign_parts_of_its_training_stop_a_resume_and_not_inference(shared, changes, tmp_path, capsys):
    path = shared(changes)
    assert "weights trust" in refusal(capsys, "fit", "--ckpt_path", path, "--trainer.max_steps=5", "--out", "run")
    assert sirr_bench.load_model(path)(torch.zeros(1, 3, 8, 8)).transmission.shape == (1, 3, 8, 8)
    assert not (tmp_path / "ran").exists()


def test_saying_so_once_opens_it_and_its_copies(shared, tmp_path):
    path = shared(lambda config: config | {"model": config["model"] | FOREIGN})
    run("weights", "trust", "--ckpt_path", path)
    assert type(sirr_bench.load_model(shutil.copy(path, "copy.ckpt"))).__name__ == "Theirs"


@pytest.mark.parametrize(("folder", "is_opened"), [("runs/mine", True), (".", False)])
def test_a_runs_folder_vouches_for_the_users_code_but_not_for_code_inside_it(shared, folder, is_opened, tmp_path):
    path = shared(lambda config: config | {"model": config["model"] | FOREIGN})
    (tmp_path / folder / "checkpoints").mkdir(parents=True)
    (tmp_path / folder / "config.yaml").write_text(yaml.safe_dump(torch.load(path)["sirr_bench"]["config"]))
    with nullcontext() if is_opened else pytest.raises(UserError, match="weights trust"):
        sirr_bench.load_model(path.rename(tmp_path / folder / "checkpoints/last.ckpt"))
    assert (tmp_path / "ran").exists() == is_opened


def test_a_module_of_the_same_name_does_not_stand_in(shared, tmp_path):
    path = shared(lambda config: config | {"model": config["model"] | FOREIGN})
    sirr_bench.trust(path)
    sirr_bench.load_model(path)
    (tmp_path / "other").mkdir()
    sirr_bench.trust(path, shutil.copy("theirs.py", "other").removesuffix("theirs.py"))
    with pytest.raises(UserError, match="already in use"):
        sirr_bench.load_model(path)
