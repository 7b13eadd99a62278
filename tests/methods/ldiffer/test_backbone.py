import json
import shutil

import pytest
import torch
from huggingface_hub.utils import filter_repo_objects
from safetensors.torch import load_file, save_file

from sirr_bench.errors import UserError
from sirr_bench.methods.ldiffer import LDiffER, pretraining
from sirr_bench.methods.ldiffer.architectures import DEBUG, SMALL
from sirr_bench.methods.ldiffer.backbone import Backbone
from sirr_bench.methods.ldiffer.sources import STABLE_DIFFUSION, locate
from sirr_bench.training.pretraining import RECIPE
from tests.methods.ldiffer.models import make, shared_backbone
from tests.running import refusal, run

WEIGHTS = "diffusion_pytorch_model.safetensors"


@pytest.fixture
def hub_cache(tmp_path, monkeypatch):
    monkeypatch.setattr("huggingface_hub.constants.HF_HUB_CACHE", str(tmp_path / "hub"))
    return tmp_path / "hub"


@pytest.fixture
def folder(tmp_path):
    return shutil.copytree(locate("debug"), tmp_path / "my backbone")


def loaded(name):
    method = LDiffER(str(name))
    method.configure_model()
    return method


def edit_weights(file, change):
    save_file(change(load_file(file)), file.with_suffix(".new"), {"format": "pt"})
    file.with_suffix(".new").replace(file)


def edit_json(file, **changes):
    file.write_text(json.dumps(json.loads(file.read_text()) | changes))


@pytest.mark.parametrize(
    ("name", "advice"),
    [
        (STABLE_DIFFUSION, "weights fetch --config"),
        ("/no/such/folder", "is not a folder"),
        ("small", "weights pretrain"),
    ],
)
def test_a_missing_backbone_says_how_to_get_it(hub_cache, name, advice):
    with pytest.raises(UserError, match=advice):
        loaded(name)


def test_stable_diffusions_layout_loads_from_the_hub_cache(hub_cache, folder):
    """Its repository names another scheduler, and keeps the tokenizer in the older two files."""
    edit_json(folder / "scheduler/scheduler_config.json", _class_name="PNDMScheduler", skip_prk_steps=True)
    tokenizer = folder / "tokenizer/tokenizer.json"
    tokenizer.with_name("vocab.json").write_text(json.dumps(json.loads(tokenizer.read_bytes())["model"]["vocab"]))
    tokenizer.with_name("merges.txt").write_text("#version: 0.2\n")
    tokenizer.unlink()
    (folder / "stand-in.txt").unlink()
    repository = hub_cache / f"models--{STABLE_DIFFUSION.replace('/', '--')}"
    shutil.copytree(folder, repository / "snapshots" / ("a" * 40))
    (repository / "refs").mkdir()
    (repository / "refs/main").write_text("a" * 40)
    method = loaded(STABLE_DIFFUSION)
    assert torch.equal(method.backbone.embed(["a cat"]), shared_backbone().embed(["a cat"]))
    assert method.backbone.diffusion.timesteps(50, "leading") == list(range(981, 0, -20))
    assert method.caveats() == []


@pytest.mark.parametrize(
    ("damage", "message"),
    [
        (lambda folder: shutil.rmtree(folder / "vae"), "no folder `vae`"),
        (lambda folder: (folder / "unet" / WEIGHTS).write_bytes(b"<html>"), "Cannot read .*unet"),
        (lambda folder: (folder / "tokenizer/tokenizer.json").unlink(), "tokenizer"),
        (lambda folder: edit_weights(folder / "unet" / WEIGHTS, lambda state: dict([*state.items()][1:])), "unet"),
        (
            lambda folder: edit_weights(
                folder / "text_encoder/model.safetensors", lambda state: dict([*state.items()][1:])
            ),
            "lacks 1 weights",
        ),
        (lambda folder: edit_json(folder / "scheduler/scheduler_config.json", prediction_type="sample"), "kind"),
        (lambda folder: edit_json(folder / "scheduler/scheduler_config.json", rescale_betas_zero_snr=True), "signal"),
    ],
)
def test_a_damaged_backbone_is_refused(folder, damage, message):
    damage(folder)
    with pytest.raises(UserError, match=message):
        loaded(folder)


def test_the_text_encoder_takes_no_code_from_the_hub():
    assert not shared_backbone().text_encoder.use_kernels


def test_weights_load_on_a_moved_backbone_but_not_on_another(folder):
    state = make().state_dict()
    assert {name.split(".")[0] for name in state} == {"branches", "fingerprint"}
    edit_weights(folder / "unet" / WEIGHTS, lambda state: {name: value.half() for name, value in state.items()})
    loaded(folder).load_state_dict(state)
    edit_weights(folder / "vae" / WEIGHTS, lambda state: {name: 1.1 * value for name, value in state.items()})
    with pytest.raises(UserError, match="another backbone"):
        loaded(folder).load_state_dict(state)


def test_the_debug_backbone_is_always_the_same_and_says_what_it_is():
    torch.manual_seed(123)
    torch.testing.assert_close(Backbone.untrained(DEBUG).state_dict(), shared_backbone().state_dict(), rtol=0, atol=0)
    assert "random weights, not Stable Diffusion" in make().caveats()[0]


def test_the_run_that_builds_the_debug_backbone_starts_as_later_ones_do(tmp_path, monkeypatch):
    monkeypatch.setenv("SIRR_BENCH_CACHE", str(tmp_path))
    states = []
    for _ in range(2):
        torch.manual_seed(0)
        states.append(loaded("debug").state_dict())
    torch.testing.assert_close(*states, rtol=0, atol=0)


def test_a_stopped_pretraining_ends_as_an_unbroken_one(tmp_path, monkeypatch, capsys):
    monkeypatch.setitem(RECIPE, "save_every", 1)
    command = ("weights", "pretrain", "--size", 8, "--vae_steps", 2, "--unet_steps", 2, "--out")
    run(*command, tmp_path / "unbroken")
    unet_loss = pretraining.UNetStage.losses

    def failing(self, batch):
        if self.global_step:
            raise OSError("stopped")
        return unet_loss(self, batch)

    with monkeypatch.context() as patch:
        patch.setattr(pretraining.UNetStage, "losses", failing)
        assert "stopped" in refusal(capsys, *command, tmp_path / "stopped")
    assert "these photographs and settings" in refusal(capsys, *command, tmp_path / "stopped", "--seed", 1)
    monkeypatch.setattr(pretraining.VaeStage, "losses", None)  # the finished stage is not run again
    run(*command, tmp_path / "stopped")

    stopped, unbroken = loaded(tmp_path / "stopped"), loaded(tmp_path / "unbroken")
    torch.testing.assert_close(stopped.backbone.state_dict(), unbroken.backbone.state_dict(), rtol=0, atol=0)
    text_encoders = stopped.backbone.text_encoder, Backbone.untrained(SMALL).text_encoder
    assert not any(map(torch.equal, *(encoder.encoder.layers[0].mlp.parameters() for encoder in text_encoders)))
    assert "stand-in pretrained on 8 px crops of 11 photographs" in stopped.caveats()[0]
    assert sorted(path.name for path in tmp_path.iterdir()) == ["stopped", "unbroken"]
    assert "not empty" in refusal(capsys, *command, tmp_path / "stopped")


def test_pretraining_leaves_a_folder_of_the_users_alone(tmp_path, capsys):
    (tmp_path / "mine.pretraining").mkdir()
    (tmp_path / "mine.pretraining/notes.txt").write_text("mine")
    assert "mine.pretraining is not from" in refusal(capsys, "weights", "pretrain", "--out", tmp_path / "mine")


def test_fetch_asks_the_hub_for_one_copy_of_what_a_config_needs(folder, monkeypatch, capsys):
    unneeded = ["v1-5-pruned.ckpt", "unet/diffusion_pytorch_model.fp16.safetensors", "safety_checker/model.safetensors"]
    needed = [file.relative_to(folder).as_posix() for file in folder.glob("*/*")]
    fetched = set()

    def snapshot(name, allow_patterns, **_):
        fetched.update(filter_repo_objects([*needed, *unneeded], allow_patterns=allow_patterns))
        return folder

    monkeypatch.setattr("huggingface_hub.snapshot_download", snapshot)
    (folder / "mine.yaml").write_text(f"extends: ldiffer/debug.yaml\nmodel.backbone: {STABLE_DIFFUSION}")
    run("weights", "fetch", "--config", folder / "mine.yaml")
    assert fetched == set(needed)
    assert "psnr: ready" in capsys.readouterr().out
