"""A mistake on the command line or in a config gives one line that names it."""

import pytest
from torch import nn

from sirr_bench.cli.main import COMMANDS, usage
from sirr_bench.config.files import load_config
from tests.running import refusal, settings


class Choosy(nn.Module):
    def __init__(self, width: int = 2):
        raise ValueError("width must be odd")


@pytest.mark.parametrize(
    ("words", "message"),
    [
        ("--data.bach_size=3", "`--data.bach_size` is not an option. Did you mean --data.batch_size"),
        ("--trainer.max_step=3", "`--trainer.max_step` is not an option"),
        ("--model.network.widht=3", "`model.network.widht` is not a setting. Did you mean width"),
        ("--model.terms.pixel.init_args.mes=1", "`model.terms.*.mes` is not a setting. Did you mean mse"),
        ("--data.pairs=[{weight: 1}]", "`data.pairs.dataset` is required."),
        ("--data.workers=x", "`data.workers` must be a whole number, not x."),
        ("--model.adversarial.objective=x", "must be standard or least_squares or relativistic, not x."),
        ("--model=nowhere.Net", "`model` cannot be used: No module named 'nowhere'."),
        ("--model.network=tests.cli.test_mistakes.Choosy", "The settings cannot be used: width must be odd."),
        ("--config", "--config: expected one argument"),
    ],
)
@pytest.mark.filterwarnings("error::DeprecationWarning:sirr_bench")
def test_on_the_command_line(capsys, tmp_path, words, message):
    (line,) = refusal(capsys, "fit", "--config", "baselines/errnet/debug.yaml", "--out", tmp_path, words).splitlines()
    assert message in line


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("sed: 1", "`sed` is not a setting. Did you mean seed"),
        ("data: {bach_size: 2}", "`data.bach_size` is not a setting"),
        ("model: {init_args: {widht: 2}}", "`model.widht` is not a setting. Did you mean width"),
        ("optimizer:\n  lr: 0,001", "`optimizer.lr` must be a number"),
        ("name: 2024-01-01", "`name` must be text, not 2024-01-01. Put it in quotes."),
        ("data:\n  # batch_size: 2", "`data` must hold settings by name"),
    ],
)
def test_in_a_config(capsys, tmp_path, text, message):
    (tmp_path / "mine.yaml").write_text(f"extends: rddm/debug.yaml\n{text}")
    (line,) = refusal(capsys, "fit", "--config", tmp_path / "mine.yaml", "--out", tmp_path / "run").splitlines()
    assert message in line


def test_exponents_without_a_point_are_numbers(tmp_path):
    text = "extends: rddm/debug.yaml\r\noptimizer: {lr: 1e-5, betas: [9e-1, 99E-2]}\r\n"
    (tmp_path / "mine.yaml").write_bytes(text.encode("utf-16"))
    adam = settings(load_config(tmp_path / "mine.yaml")).config["optimizer"]["init_args"]
    assert (adam["lr"], adam["betas"]) == (0.00001, [0.9, 0.99])


def test_help_keeps_each_command_apart_from_its_summary():
    assert all(f"  {name}  " in usage() for name in COMMANDS)
