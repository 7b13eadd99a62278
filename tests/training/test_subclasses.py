"""Methods written as Lightning's docs write modules."""

import csv
from functools import partial

import numpy as np
import pytest
import torch
import torchmetrics
from lightning.pytorch import callbacks
from torch import nn
from torch.utils.data import DataLoader, TensorDataset

import sirr_bench
from sirr_bench import Supervised, UserError
from tests.running import write_pairs
from tests.seeded import uniform
from tests.training.small import Glare, Seen, assert_equal_weights, data, method, trainer

pytestmark = pytest.mark.filterwarnings("ignore::lightning.pytorch.utilities.warnings.PossibleUserWarning")
BRIEFLY = {"trainer": {"max_epochs": 2, "precision": "32-true"}, "validation": {"metrics": ["psnr"]}}


@pytest.fixture(autouse=True)
def in_a_folder_of_its_own(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


class Plain(Supervised):
    def __init__(self):
        torch.manual_seed(0)
        super().__init__(Glare(), learning_rate=0.01)


def checkpoint_of(model, **options):
    stock = trainer(max_epochs=2, **options)
    stock.fit(model, data())
    stock.save_checkpoint("saved.ckpt")
    return "saved.ckpt"


def loader(offset=0.1):
    truth = 0.7 * uniform(4, 3, 16, 16)
    return DataLoader(TensorDataset(truth + offset, truth), batch_size=2)


class Hooks:
    def nothing(self, *_, **__):
        return None

    setup = on_fit_start = on_validation_epoch_start = on_validation_epoch_end = on_load_checkpoint = nothing

    def on_save_checkpoint(self, checkpoint):
        checkpoint["mine"] = 1

    def configure_callbacks(self):
        return callbacks.LearningRateMonitor()


class Overriding(Hooks, Plain):
    pass


def test_hooks_need_not_call_super():
    plain, own = (
        sirr_bench.fit(model=kind(), data=data(), out=kind.__name__, **BRIEFLY) for kind in (Plain, Overriding)
    )
    assert own.metrics["val/psnr"] == plain.metrics["val/psnr"] and "lr-Adam" in own.metrics
    assert torch.load(own.best_checkpoint)["mine"] == 1
    origin = Overriding.load_from_checkpoint(own.best_checkpoint).origin
    assert (origin.training_data, origin.training_images) == (
        plain.model.origin.training_data,
        plain.model.origin.training_images,
    )


class ByTheBook(Plain):
    """It has a step, an optimiser, metrics and a parameter of its own."""

    def __init__(self, learning_rate, optimizer="adam", tag=None, gain: int = 1, **more):
        super().__init__()
        self.save_hyperparameters()
        self.hparams.derived = 2 * gain
        self.given = (learning_rate, optimizer, tag, gain, more)
        self.metrics = torchmetrics.MetricCollection([torchmetrics.MeanAbsoluteError()])
        self.shift = nn.Parameter(torch.zeros(()))

    def training_step(self, batch, batch_idx):
        return (self(batch.mixture).transmission + self.shift - batch.transmission).abs().mean()

    def configure_optimizers(self):
        self.optimizer = torch.optim.SGD(self.parameters(), self.hparams.learning_rate)
        return self.optimizer


def test_its_arguments_come_back_as_they_were_given():
    path = checkpoint_of(model := ByTheBook(0.05, "sgd", "007", 0.5, depth=3))
    assert not model.network.layers[0].weight.equal(Plain().network.layers[0].weight)
    loaded = ByTheBook.load_from_checkpoint(path)
    assert loaded.given == model.given and loaded.origin.config["optimizer"] is None
    assert_equal_weights(loaded, model)
    assert ByTheBook.load_from_checkpoint(path, learning_rate=0.7).given[0] == 0.7


def test_a_config_gives_such_arguments_and_no_optimizer_that_would_be_ignored(tmp_path):
    config = {"model": {"class_path": f"{__name__}.ByTheBook", "init_args": {"learning_rate": 0.05}}} | BRIEFLY
    trained = sirr_bench.fit(config, data=data(), out="run")
    assert (
        sirr_bench.validate(trained.last_checkpoint, trainer={"precision": "32-true"})["val/psnr"]
        == trained.metrics["val/psnr"]
    )
    for ignored in ({"optimizer": {"lr": 0.1}}, {"schedule": {"cosine": True}}):
        with pytest.raises(UserError, match="ignores"):
            sirr_bench.fit(config, data=data(), **ignored)


class Shifted(Plain):
    def __init__(self):
        super().__init__()
        self.shift = nn.Parameter(torch.zeros(()))

    def losses(self, batch):
        return {"l1": (self.network(batch.mixture) + self.shift - batch.transmission).abs().mean()}

    def on_save_checkpoint(self, checkpoint):
        checkpoint["array"] = np.zeros(2)


def test_an_added_parameter_trains_and_an_added_object_loads_only_on_request():
    path = checkpoint_of(Shifted())
    with pytest.raises(UserError, match="weights_only=False"):
        Shifted.load_from_checkpoint(path)
    assert Shifted.load_from_checkpoint(path, weights_only=False).shift != 0


def test_a_checkpoint_at_an_address():
    stock = trainer(max_epochs=1)
    stock.fit(model := Plain(), data())
    stock.save_checkpoint("memory://bucket/a.ckpt")
    assert_equal_weights(Plain.load_from_checkpoint("memory://bucket/a.ckpt"), model)


def test_the_seed_reaches_a_run_on_ones_own_loader():
    def trained(seed):
        model = method()
        torch.manual_seed(seed)
        trainer(max_epochs=1).fit(model, loader())
        return model.network.layers[0].weight

    assert trained(1).equal(trained(1)) and not trained(1).equal(trained(2))


def test_several_loaders_are_several_sets():
    scores = trainer().test(method(), {"weak": loader(0.02), "strong": loader(0.2)})[0]
    assert [scores[f"test_input/{name}/psnr"] for name in ("weak", "strong")] == pytest.approx([34, 14], abs=0.2)


def test_the_best_checkpoint_of_lightnings_average_is_tested_as_it_was_validated(tmp_path):
    best, sets = (
        callbacks.ModelCheckpoint(monitor="val/psnr", mode="max"),
        data(val=write_pairs(tmp_path / "a", 1), test="a"),
    )
    stock = trainer(max_epochs=2, callbacks=[best, callbacks.EMAWeightAveraging(decay=0.9)])
    stock.fit(Plain(), sets)
    assert stock.test(ckpt_path="best", datamodule=sets)[0]["test/psnr"] == pytest.approx(float(best.best_model_score))


def test_a_finished_run_gives_its_average_again():
    first = sirr_bench.fit(model=Plain(), data=data(validation_share=0), ema={"decay": 0.9, "start": 0}, **BRIEFLY)
    assert_equal_weights(sirr_bench.fit(ckpt_path=first.last_checkpoint).model, first.model)


class Thaw(callbacks.BaseFinetuning):
    def freeze_before_training(self, pl_module):
        self.freeze(pl_module.network.layers[0])

    def finetune_function(self, pl_module, epoch, optimizer):
        if epoch == 1:
            self.unfreeze_and_add_param_group(pl_module.network.layers[0], optimizer)


@pytest.mark.parametrize("schedule", [{}, {"cosine": True}])
def test_a_fine_tuning_callback(schedule):
    settings = BRIEFLY | {"trainer": BRIEFLY["trainer"] | {"callbacks": [Thaw()]}}
    trained = sirr_bench.fit(model=Plain(), data=data(), schedule=schedule, ema={"decay": 0.5}, **settings)
    assert not trained.model.network.layers[0].weight.equal(Plain().network.layers[0].weight)


def test_a_plateau_without_validation_is_refused():
    with pytest.raises(UserError, match="has none"):
        model = method(lr_scheduler=partial(torch.optim.lr_scheduler.ReduceLROnPlateau))
        trainer(max_epochs=1, callbacks=Seen()).fit(model, data(validation_share=0))


def test_frozen_statistics_stay_frozen_in_a_loaded_model():
    model = Supervised(nn.Sequential(nn.Conv2d(3, 3, 1), nn.BatchNorm2d(3).eval())).eval()
    checkpoint_of(model)
    assert model.network[0].training and model.network[1].num_batches_tracked == 0


def test_unlike_networks_and_rates_are_not_joined_as_seeds(tmp_path):
    def result(seed, depth=1, rate=0.01):
        model = Supervised(nn.Sequential(*(nn.Conv2d(3, 3, 1) for _ in range(depth))), learning_rate=rate)
        trained = sirr_bench.fit(model=model, data=data(seed=seed), out=f"run{seed}", **BRIEFLY)
        return sirr_bench.test(trained.model, data={"test": write_pairs(tmp_path / "held", 2)}, metrics=["psnr"])

    results = [result(0), result(1), result(2, depth=2), result(3, rate=0.1)]
    table = csv.DictReader(sirr_bench.compare(results).to_csv().splitlines())
    assert sorted(row["seeds"] for row in table if "input" not in row["method"]) == ["1", "1", "2"]
