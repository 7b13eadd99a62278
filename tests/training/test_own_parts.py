"""A researcher's own network, loss, method, synthesis and metric, in a file beside their config."""

import pytest
import torch
import yaml
from lightning.pytorch.callbacks import ModelCheckpoint
from torch import nn

import sirr_bench
from sirr_bench import Method, Prediction, Results
from tests.forking import free_port, run_forked
from tests.running import last, rows, run_in_process, write_pairs
from tests.seeded import uniform
from tests.training.small import assert_equal_weights, data, trainer

PARTS = """
import torch, torchmetrics
from torch import nn
from sirr_bench import Method, Prediction
from sirr_bench.data.synthesis.recipe import Layers, Recipe
from sirr_bench.losses.term import Term
from my_blocks import GAIN

class Network(nn.Module):
    def __init__(self, width: int = 2):
        super().__init__()
        self.layers, self.unused = nn.Sequential(nn.Conv2d(3, width, 1), nn.Conv2d(width, 3, 1)), nn.Linear(1, 1)

    def forward(self, mixture):
        return GAIN * mixture - 0.1 * self.layers(mixture)

class Huber(Term):
    def per_sample(self, estimate, batch):
        return nn.functional.huber_loss(estimate.transmission, batch.transmission)

class Gain(Method):
    def __init__(self, start: float = 1.0):
        super().__init__()
        self.gain = nn.Parameter(torch.tensor(start))

    def losses(self, batch):
        return {"l2": (self.gain * batch.mixture - batch.transmission).square().mean()}

    def separate(self, observation):
        return Prediction(self.gain * observation.mixture)

class Blend(Recipe):
    def __init__(self, share: float = 0.5):
        self.share = share

    def __call__(self, front, back, seeds):
        transmission, reflection = (1 - self.share) * front, self.share * back
        return Layers(transmission + reflection, transmission, reflection, [{} for _ in seeds])

class Worst(torchmetrics.MaxMetric):
    higher_is_better = False

    def update(self, preds, target):
        super().update((preds - target).abs().max())
"""
NETWORK = {"class_path": "my_parts.Network", "init_args": {"width": 3}}
MODELS = {
    "network": {
        "class_path": "sirr_bench.Supervised",
        "init_args": {"network": NETWORK, "terms": {"huber": {"class_path": "my_parts.Huber"}}},
    },
    "method": {"class_path": "my_parts.Gain", "init_args": {"start": 0.9}},
}
TWO_RANKS = ("--trainer.accelerator=cpu", "--trainer.devices=2")


@pytest.fixture
def work(tmp_path):
    """Each command runs in a new process, in another folder than this one, which is on no import path."""
    folder = tmp_path / "work"
    write_pairs(folder / "held", 3)
    (folder / "my_parts.py").write_text(PARTS)
    (folder / "my_blocks.py").write_text("GAIN = 1.0\n")
    recipe = {"class_path": "my_parts.Blend", "init_args": {"share": 0.2}}
    for name, model in MODELS.items():
        config = {
            "name": name,
            "model": model,
            "data": {"photos": "demo-train", "recipe": recipe, "crop_size": 16, "validation_count": 2},
            "validation": {"metrics": ["psnr", "my_parts.Worst"]},
            "trainer": {"max_steps": 2, "log_every_n_steps": 1, "precision": "32-true"},
        }
        (folder / f"{name}.yaml").write_text(yaml.safe_dump(config))
    return folder


def scores(model, work, out, *more, run=run_forked):
    run(
        "test",
        "--ckpt_path",
        model,
        "--data.test",
        work / "held",
        "--metrics=[psnr,my_parts.Worst]",
        "--out",
        out,
        *more,
    )
    return Results.read(out).average.means


@pytest.mark.parametrize("name", MODELS)
def test_they_train_test_and_export(name, work, tmp_path):
    run_forked("fit", "--config", work / f"{name}.yaml", "--out", tmp_path / "run")
    assert {"val/Worst", "train/huber" if name == "network" else "train/l2"} <= rows(
        next(tmp_path.rglob("metrics.csv"))
    )[0].keys()
    run_forked("weights", "export", "--ckpt_path", last(tmp_path / "run"), "--out", tmp_path / "mine.safetensors")
    expected = scores(last(tmp_path / "run"), work, tmp_path / "a")
    assert scores(tmp_path / "mine.safetensors", work, tmp_path / "b") == expected
    assert 0 < expected["Worst"] < 1


def test_they_run_on_two_ranks(work, tmp_path):
    loopback = {"MASTER_ADDR": "127.0.0.1", "MASTER_PORT": str(free_port()), "GLOO_SOCKET_IFNAME": "lo"}
    run_in_process("fit", "--config", work / "network.yaml", *TWO_RANKS, "--out", tmp_path / "run", **loopback)
    on_two = scores(
        last(tmp_path / "run"), work, tmp_path / "a", *TWO_RANKS, run=lambda *words: run_in_process(*words, **loopback)
    )
    assert on_two == scores(last(tmp_path / "run"), work, tmp_path / "b")


def test_a_study_of_them_notices_an_edit_to_a_module_that_they_import(work, tmp_path):
    variants = {name: {"base": f"{name}.yaml"} for name in MODELS}
    study = {"base": "network.yaml", "test": [str(work / "held")], "metrics": ["psnr", "my_parts.Worst"]}
    (work / "study.yaml").write_text(yaml.safe_dump(study | {"variants": variants}))

    def psnr():
        run_forked("study", "--config", work / "study.yaml", "--store", tmp_path / "store", "--out", tmp_path / "out")
        table = rows(tmp_path / "out/table.csv")
        assert {row["metric"] for row in table} == {"psnr", "Worst"}
        return {row["method"]: float(row["value"]) for row in table if row["metric"] == "psnr"}

    before = psnr()
    (work / "my_blocks.py").write_text("GAIN = 0.25\n")
    assert psnr()["network"] < before["network"] - 3


class Adapted(Method):
    """A frozen backbone with one trained tensor inside, as LoRA adds."""

    unsaved_modules = ("backbone",)

    def configure_model(self):
        if not hasattr(self, "backbone"):
            self.backbone = nn.Conv2d(3, 3, 1)
            nn.init.dirac_(self.backbone.weight.requires_grad_(False))

    def losses(self, batch):
        return {"l1": (self.backbone(batch.mixture) - batch.transmission).abs().mean()}

    def separate(self, observation):
        return Prediction(self.backbone(observation.mixture))


def test_what_is_trained_inside_a_frozen_backbone_is_saved(tmp_path):
    stock = trainer(max_epochs=1, logger=False, callbacks=(saving := ModelCheckpoint(tmp_path)))
    stock.fit(model := Adapted(), data())
    assert list(torch.load(saving.best_model_path, weights_only=True)["state_dict"]) == ["backbone.bias"]
    assert sirr_bench.load_model(saving.best_model_path).backbone.bias.equal(model.backbone.bias)


class OnDino(sirr_bench.Recorded, nn.Module):
    size_multiple = 14

    def __init__(self, name: str, frozen: bool):
        from transformers import AutoModel

        super().__init__()
        self.encoder = AutoModel.from_pretrained(name).requires_grad_(not frozen)
        self.head = nn.Sequential(nn.Conv2d(384, 3 * 14**2, 1), nn.PixelShuffle(14))

    def forward(self, mixture):
        patches = self.encoder(mixture).last_hidden_state[:, 1:].mT
        return mixture - 0.01 * self.head(patches.unflatten(-1, [side // 14 for side in mixture.shape[-2:]]))


@pytest.mark.parametrize("frozen", [True, False])
def test_a_pretrained_encoder(dinov2, frozen, tmp_path):
    model, pretrained = sirr_bench.Supervised(OnDino(dinov2, frozen)), OnDino(dinov2, frozen).encoder.layernorm.weight
    settings = {"trainer": {"max_steps": 2}, "validation": {"metrics": ["psnr"]}}
    trained = sirr_bench.fit(model=model, data=data(crop_size=28), out=tmp_path, **settings)
    sirr_bench.export(trained.last_checkpoint, tmp_path / "dino.safetensors")
    loaded = sirr_bench.load_model(tmp_path / "dino.safetensors")
    assert loaded.network.encoder.layernorm.weight.equal(pretrained) == frozen
    assert_equal_weights(loaded, trained.model)
    assert loaded(uniform(1, 3, 31, 45)).transmission.equal(trained.model(uniform(1, 3, 31, 45)).transmission)
