"""What a Lightning user already knows, under Lightning's own Trainer."""

import copy
import importlib
import pickle
import pkgutil
from functools import partial

import pytest
import torch
from lightning.pytorch import callbacks
from lightning.pytorch.loggers import CSVLogger
from lightning.pytorch.tuner import Tuner
from torch.optim import lr_scheduler, swa_utils
from torch.utils.data import DataLoader, TensorDataset

import sirr_bench
from sirr_bench import Method, Supervised
from sirr_bench.config.files import SHIPPED
from tests.forking import run_forked
from tests.running import built, rows, write_pairs
from tests.seeded import uniform
from tests.training.small import Glare, Seen, assert_equal_weights, data, method, trainer

pytestmark = pytest.mark.filterwarnings("ignore::lightning.pytorch.utilities.warnings.PossibleUserWarning")

DEBUG_CONFIGS = [path for path in sorted(SHIPPED.glob("[eb]*/*/debug.yaml")) if path.parent.name != "shared"]
METHODS = {path.parent.name: path for path in DEBUG_CONFIGS} | {
    "light": {"model": {"class_path": "sirr_bench.methods.compact.Light", "init_args": {"width": 8}}},
    "dimming": {"model": {"class_path": "sirr_bench.methods.dimming.Dimming"}},
    "ceiling": {"model": {"class_path": "sirr_bench.methods.ldiffer.VaeCeiling", "init_args": {"backbone": "debug"}}},
}


@pytest.fixture(autouse=True)
def in_a_folder_of_its_own(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def test_no_method_is_left_out():
    for module in pkgutil.walk_packages(sirr_bench.methods.__path__, "sirr_bench.methods."):
        importlib.import_module(module.name)

    def leaves(kind):
        ours = [each for each in kind.__subclasses__() if each.__module__.startswith("sirr_bench.")]
        return {leaf for each in ours for leaf in leaves(each)} or {kind}

    removers = {kind for kind in leaves(Method) if not kind.__module__.endswith(".pretraining")}
    with torch.device("meta"):
        assert removers == {type(built(config)) for config in METHODS.values()}


@pytest.mark.parametrize("name", METHODS)
def test_every_method_goes_through_a_stock_trainer(name, tmp_path):
    model, stock = built(METHODS[name]), trainer(max_epochs=1, num_sanity_val_steps=0)
    sets = data(crop_size=64, epoch_size=2, validation_count=1, test=write_pairs(tmp_path / "held", 1))
    model.prepare()
    before = copy.deepcopy(model.state_dict())
    if any(each.requires_grad for each in model.parameters()):
        stock.fit(model, sets)
        assert not all(tensor.equal(model.state_dict()[key]) for key, tensor in before.items())
    assert 0 < stock.validate(model, sets, verbose=False)[0]["val/psnr"] < 60
    (scores,) = stock.test(model, sets, verbose=False)
    (prediction,) = stock.predict(model, sets)
    assert prediction.transmission.shape == (1, 3, 37, 45)
    stock.save_checkpoint("saved.ckpt")
    loaded = type(model).load_from_checkpoint("saved.ckpt")
    assert trainer().test(loaded, sets, verbose=False) == [scores]
    by_us = sirr_bench.test("saved.ckpt", data=sets, metrics=["psnr", "ssim"], trainer={"precision": "32-true"})
    assert by_us.mean("psnr", "held") == pytest.approx(scores["test/held/psnr"], abs=1e-4)
    assert loaded.eval()(uniform(2, 3, 7, 50)).transmission.shape == (2, 3, 7, 50)


def test_an_epoch_ends_and_the_next_has_new_samples():
    seen = Seen()
    trainer(max_epochs=2, callbacks=seen).fit(method(), data())
    assert seen.epochs == [0, 0, 0, 1, 1, 1]
    assert len({seed for seeds in seen.seeds for seed in seeds}) == 12


@pytest.mark.parametrize("saving", [{"every_n_train_steps": 1}, {"every_n_epochs": 1}])
@pytest.mark.parametrize("length", [{"max_epochs": 3}, {"max_steps": 8}])
def test_a_run_resumes_exactly_from_each_of_its_checkpoints(saving, length, tmp_path):
    def fit(ckpt_path, *more):
        model = method(lr_scheduler=sirr_bench.Schedule(cosine=True), learning_rate=0.01)
        options = length | {"enable_checkpointing": bool(more), "logger": False}
        trainer(callbacks=[sirr_bench.Ema(0.9, start=1), *more], **options).fit(model, data(), ckpt_path=ckpt_path)
        return model

    unbroken = fit(None, callbacks.ModelCheckpoint("all", "{step}", save_top_k=-1, **saving))
    stored = sorted((tmp_path / "all").iterdir())
    assert len(stored) >= 3
    for path in stored[:-1]:
        assert_equal_weights(fit(path), unbroken)


def test_model_checkpoint_early_stopping_and_a_logger_follow_the_scores(tmp_path):
    best = callbacks.ModelCheckpoint(monitor="val/psnr", mode="max")
    stopping = callbacks.EarlyStopping("val/mine/ssim", min_delta=1, patience=2, mode="max")
    stock = trainer(max_epochs=9, logger=CSVLogger("logs"), callbacks=[best, stopping])
    sets = data(val=write_pairs(tmp_path / "mine", 2), test="mine")
    stock.fit(method(learning_rate=0.02), sets)
    logged = [float(row["val/psnr"]) for row in rows(next(tmp_path.rglob("metrics.csv"))) if row["val/psnr"]]
    assert len(logged) == 3 and best.best_model_score == pytest.approx(max(logged))
    assert stock.test(ckpt_path="best", datamodule=sets)[0]["test/mine/psnr"] == pytest.approx(max(logged))


def test_fast_dev_run_and_overfit_batches(tmp_path):
    once, repeated = Seen(), Seen()
    trainer(fast_dev_run=True, callbacks=once).fit(method(), data())
    assert len(once.seeds) == 1 and not list(tmp_path.iterdir())
    trainer(overfit_batches=1, max_epochs=3, callbacks=repeated).fit(method(), data())
    assert repeated.seeds == once.seeds * 3


@pytest.mark.parametrize(
    ("options", "rates"),
    [
        ({}, [1, 1, 1, 0.5, 0.5, 0.5]),
        ({"lr_scheduler_interval": "step"}, [0.5**step for step in range(6)]),
    ],
)
def test_any_optimizer_and_scheduler(options, rates):
    seen, scheduler = Seen(), partial(lr_scheduler.ExponentialLR, gamma=0.5)
    stock = trainer(max_epochs=2, callbacks=seen)
    stock.fit(method(optimizer=partial(torch.optim.SGD, lr=0.01), lr_scheduler=scheduler, **options), data())
    assert seen.rates == pytest.approx([0.01 * rate for rate in rates])
    loaded = Supervised.load_from_checkpoint(stock.checkpoint_callback.best_model_path)
    trainer(max_epochs=2, callbacks=(again := Seen())).fit(loaded, data())
    assert again.rates == seen.rates


def test_a_rising_psnr_is_no_plateau():
    def rates(**settings):
        model = method(lr_scheduler=partial(lr_scheduler.ReduceLROnPlateau, patience=0, **settings), learning_rate=1e-3)
        trainer(max_epochs=3, callbacks=(seen := Seen())).fit(model, data())
        return seen.rates[::3]

    assert rates(threshold=0) == pytest.approx([1e-3] * 3)
    assert rates(threshold=0.9) == pytest.approx([1e-3, 1e-3, 1e-4])


@pytest.mark.parametrize("weights_only", [False, True])
@pytest.mark.parametrize(
    "averaging",
    [lambda: sirr_bench.Ema(0.9, start=1), lambda: callbacks.WeightAveraging(avg_fn=swa_utils.get_ema_avg_fn(0.9))],
)
def test_every_route_loads_the_averaged_weights(averaging, weights_only):
    saving, averaged, raw = callbacks.ModelCheckpoint(save_weights_only=weights_only), method(), method()
    trainer(max_epochs=1, callbacks=[averaging(), saving]).fit(averaged, data())
    trainer(max_epochs=1).fit(raw, data())
    assert not raw.network.layers[0].weight.equal(averaged.network.layers[0].weight)
    path = saving.best_model_path
    trainer().validate(restored := method(), data(), ckpt_path=path, verbose=False)
    sirr_bench.export(path, "model.safetensors")
    for loaded in (
        restored,
        Supervised.load_from_checkpoint(path),
        *map(sirr_bench.load_model, (path, "model.safetensors")),
    ):
        assert_equal_weights(loaded, averaged)
    assert_equal_weights(sirr_bench.load_model(path, weights="raw"), raw)


def test_the_tuner_leaves_the_run_as_it_found_it():
    tuned, stock = method(), trainer(max_epochs=1)
    Tuner(stock).lr_find(tuned, datamodule=(sets := data()), num_training=25, early_stop_threshold=None)
    stock.fit(tuned, sets)
    trainer(max_epochs=1).fit(direct := method(learning_rate=tuned.learning_rate), data())
    assert_equal_weights(tuned, direct)


def test_loaders_of_ones_own():
    truth = 0.7 * uniform(4, 3, 16, 16)
    loader, stock = DataLoader(TensorDataset(truth + 0.1, truth), batch_size=3), trainer(max_epochs=1)
    stock.fit(model := method(), loader, loader)
    assert stock.test(model, loader)[0]["test_input/psnr"] == pytest.approx(20, abs=0.02)
    assert [len(each.transmission) for each in stock.predict(model, loader)] == [3, 1]


def test_a_trained_method_can_be_copied_and_pickled():
    trainer(max_epochs=1).fit(model := method(), data())
    for other in (copy.deepcopy(model), pickle.loads(pickle.dumps(model))):
        assert other.eval()(uniform(1, 3, 8, 8)).transmission.equal(model.eval()(uniform(1, 3, 8, 8)).transmission)


def test_a_network_that_cannot_say_how_it_was_built_is_given_again():
    stock = trainer(max_epochs=1)
    stock.fit(model := Supervised(torch.nn.Conv2d(3, 3, 1)), data())
    path = stock.checkpoint_callback.best_model_path
    with pytest.raises(sirr_bench.UserError, match="network"):
        Supervised.load_from_checkpoint(path)
    assert_equal_weights(Supervised.load_from_checkpoint(path, network=torch.nn.Conv2d(3, 3, 1)), model)


def lightning_cli(words):
    from lightning.pytorch.cli import LightningCLI

    LightningCLI(Method, sirr_bench.ReflectionData, subclass_mode_model=True, args=words)
    return 0


def test_lightnings_own_command_line(tmp_path):
    model = ("--model=sirr_bench.methods.supervised.Supervised", f"--model.network={Glare.__module__}.Glare")
    sets = ("--data.photos=demo-train", "--data.recipe=linear", "--data.crop_size=16", "--data.validation_count=2")
    run_forked(
        "fit", *model, *sets, "--trainer.max_steps=2", f"--trainer.default_root_dir={tmp_path}", program=lightning_cli
    )
    assert isinstance(sirr_bench.load_model(next(tmp_path.rglob("*.ckpt"))).network, Glare)
