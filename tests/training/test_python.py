"""`fit`, `validate` and `test` from Python, and Lightning's arguments through them."""

from functools import partial

import pytest
import torch
import yaml
from lightning.pytorch.callbacks import EarlyStopping, ModelCheckpoint
from lightning.pytorch.loggers import CSVLogger

import sirr_bench
from sirr_bench import UserError
from tests.running import FAST_METRICS, TINY, TINY_FIT, assert_same_weights, last, rows, run, saved, write_pairs
from tests.training.probes import Interrupt
from tests.training.small import Seen, assert_equal_weights, data, method

PSNR = {"metrics": ["psnr"]}


def fit(out, model=None, sets=None, **trainer):
    trainer = {"max_epochs": 3, "precision": "32-true"} | trainer
    return sirr_bench.fit(out=out, model=model or method(), data=sets or data(), validation=PSNR, trainer=trainer)


def test_python_and_the_command_line_give_the_same_weights_and_scores(tmp_path):
    held = write_pairs(tmp_path / "held", 2)
    run(*TINY_FIT, "--out", tmp_path / "shell")
    run("test", "--ckpt_path", last(tmp_path / "shell"), "--data.test", held, *FAST_METRICS, "--out", tmp_path / "r")
    trained = sirr_bench.fit(["rddm/debug.yaml", TINY], out=tmp_path / "python")
    assert_same_weights(tmp_path / "shell", trained.folder)
    for model in (trained.model, trained.last_checkpoint):
        results = sirr_bench.test(model, data={"test": held}, metrics=["psnr", "ssim"])
        assert results.average.means == sirr_bench.Results.read(tmp_path / "r").average.means
    assert sirr_bench.validate(trained.last_checkpoint)["val/psnr"] == trained.metrics["val/psnr"]


def test_validate_takes_sets_of_ones_own(tmp_path, capsys):
    trained, mine = fit(tmp_path / "run"), write_pairs(tmp_path / "mine", 2)
    expected = sirr_bench.test(trained.last_checkpoint, data={"test": mine}, **PSNR).mean("psnr", "mine")
    run("validate", "--ckpt_path", trained.last_checkpoint, "--data.val", f"[{mine}]")
    assert f"{expected:.2f}" in capsys.readouterr().out


def test_a_printed_config_is_the_same_run(tmp_path, capsys):
    run(*TINY_FIT, "--lr_scheduler=StepLR", "--lr_scheduler.step_size=1", "--print_config")
    (tmp_path / "printed.yaml").write_text(printed := capsys.readouterr().out)
    assert {"overfit_batches", "logger", "plugins"} <= yaml.safe_load(printed)["trainer"].keys()
    run("fit", "--config", tmp_path / "printed.yaml", "--out", tmp_path / "a")
    run(*TINY_FIT, "--lr_scheduler=StepLR", "--lr_scheduler.step_size=1", "--out", tmp_path / "b")
    assert_same_weights(tmp_path / "a", tmp_path / "b")


def test_the_users_callbacks_and_logger_work_beside_ours(tmp_path):
    own = ModelCheckpoint(tmp_path / "own", monitor="val/psnr", mode="max", save_last=True)
    stopping = EarlyStopping("val/psnr", min_delta=99, patience=1, mode="max")
    trained = fit(tmp_path / "run", callbacks=[own, stopping], logger=CSVLogger(tmp_path / "logs"), max_epochs=9)
    assert saved(trained.folder)["global_step"] == 6
    assert_equal_weights(*map(sirr_bench.load_model, (own.best_model_path, trained.best_checkpoint)))
    assert len([row for row in rows(next((tmp_path / "logs").rglob("metrics.csv"))) if row["val/psnr"]]) == 2


def test_a_users_model_checkpoint_on_the_command_line(tmp_path):
    own = (
        "{class_path: lightning.pytorch.callbacks.ModelCheckpoint, init_args: {every_n_train_steps: 1, save_top_k: -1}}"
    )
    run(*TINY_FIT, "--trainer.callbacks", f"[{own}]", "--out", tmp_path)
    assert last(tmp_path).exists() and len(list(tmp_path.rglob("*step=*.ckpt"))) == 4


def test_a_dry_run_leaves_nothing(tmp_path):
    fit(tmp_path / "run", fast_dev_run=True, callbacks=[seen := Seen()])
    assert len(seen.seeds) == 1 and not list(tmp_path.iterdir())


@pytest.mark.parametrize("batch", range(8))
@pytest.mark.parametrize("length", [{"max_epochs": 3}, {"max_epochs": None, "max_steps": 9}])
def test_a_run_with_a_scheduler_resumes_exactly_from_any_update(batch, length, tmp_path):
    model = partial(method, lr_scheduler=partial(torch.optim.lr_scheduler.ExponentialLR, gamma=0.5), learning_rate=0.01)
    with pytest.raises(SystemExit):
        fit(tmp_path / "stopped", model(), callbacks=[Interrupt(batch)], **length)
    assert saved(tmp_path / "stopped")["global_step"] == batch + 1
    resumed = sirr_bench.fit(ckpt_path=last(tmp_path / "stopped"), trainer={"callbacks": []})
    assert_equal_weights(resumed.model, fit(tmp_path / "whole", model(), **length).model)


def test_a_run_whose_parts_cannot_be_written_down_goes_on_when_they_are_given_again(tmp_path):
    def model():
        scheduler = partial(torch.optim.lr_scheduler.LambdaLR, lr_lambda=lambda epoch: 1 / (1 + epoch))
        return method(optimizer=lambda parameters: torch.optim.SGD(parameters, 0.1, 0.9), lr_scheduler=scheduler)

    stopped = fit(tmp_path / "stopped", model(), max_epochs=1).last_checkpoint
    with pytest.raises(UserError, match="Give it again"):
        sirr_bench.fit(ckpt_path=stopped, trainer={"max_epochs": 3})
    resumed = sirr_bench.fit(ckpt_path=stopped, model=model(), trainer={"max_epochs": 3})
    assert_equal_weights(resumed.model, fit(tmp_path / "whole", model()).model)


def test_the_best_score_does_not_outlive_its_validation_data(tmp_path):
    first = fit(tmp_path / "run", max_epochs=1)
    earlier = first.best_checkpoint.read_bytes()
    harder = {"val": [str(write_pairs(tmp_path / "harder", 2))]}
    second = sirr_bench.fit(ckpt_path=first.last_checkpoint, data=harder, trainer={"max_epochs": 2})
    assert second.metrics["val/psnr"] < first.metrics["val/psnr"]
    assert torch.load(second.best_checkpoint, weights_only=True)["global_step"] == 6
    assert next(second.folder.glob("checkpoints/best-before-*")).read_bytes() == earlier


class Rescaled(torch.nn.Module):
    def __init__(self, scale, shift):
        super().__init__()
        self.scale, self.shift = scale, shift

    def forward(self, mixture):
        return mixture * self.scale + self.shift


@pytest.mark.parametrize(("scale", "shift"), [(255, 0), (2, -1)])
def test_outputs_in_another_range_are_not_scored(scale, shift, tmp_path):
    held = {"test": write_pairs(tmp_path / "held", 2)}
    with pytest.raises(UserError, match=r"\[0, 1\]"):
        sirr_bench.test(sirr_bench.Supervised(Rescaled(scale, shift)), data=held, **PSNR)
    assert sirr_bench.test(sirr_bench.Supervised(Rescaled(1.2, -0.15)), data=held, **PSNR).mean("psnr", "held") > 15


@pytest.mark.parametrize("suffix", [".ckpt", ".safetensors"])
def test_damaged_weights_are_not_scored(suffix, tmp_path):
    path = fit(tmp_path, max_epochs=1).last_checkpoint
    weight = sirr_bench.load_model(path).network.layers[2].weight.detach().numpy().tobytes()
    if suffix != path.suffix:
        sirr_bench.export(path, path := path.with_suffix(suffix))
    assert weight in path.read_bytes()
    path.write_bytes(path.read_bytes().replace(weight, bytes(len(weight))))
    with pytest.raises(UserError, match="damaged"):
        sirr_bench.load_model(path)
