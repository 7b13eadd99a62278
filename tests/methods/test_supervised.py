"""A user's own network, as docs/adding-a-method.md shows it."""

import re
import shlex
import sys

import pytest
import torch
from torch import nn

from sirr_bench.config.files import SHIPPED
from sirr_bench.errors import UserError
from sirr_bench.evaluation.results import Results
from sirr_bench.losses.pixel import Pixel
from sirr_bench.methods.inference import separate
from sirr_bench.methods.optimization import unreached
from sirr_bench.methods.supervised import Supervised
from tests import seeded
from tests.running import rows, run


def test_the_documented_example(tmp_path, monkeypatch, capsys):
    page = (SHIPPED / "docs/adding-a-method.md").read_text(encoding="utf-8")
    module, config, shell, _, other_loss, _ = re.findall(r"```\w+\n(.*?)```", page, re.DOTALL)
    assert len((module + config + shell).splitlines()) < 30
    for name, text in {"my_network.py": module, "mine.yaml": config, "loss.yaml": other_loss}.items():
        (tmp_path / name).write_text(text)
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr("sys.path", [*sys.path])
    for line in shell.splitlines():
        capsys.readouterr()
        run(*shlex.split(line)[1:])
    assert "Mine" in capsys.readouterr().out
    assert Results.read(tmp_path / "results/mine").average.means["psnr"] > 18  # the input scores 16.5

    run(
        "fit",
        "--config",
        "mine.yaml",
        "--config",
        "loss.yaml",
        "--trainer.max_steps=1",
        "--trainer.log_every_n_steps=1",
        "--out=two",
    )
    assert {"train/pixel", "train/ssim"} < rows(tmp_path / "two/logs/version_0/metrics.csv")[0].keys()


class TwoHeads(nn.Module):
    def __init__(self):
        super().__init__()
        self.heads = nn.ModuleList(nn.Conv2d(3, 3, 1) for _ in range(2))

    def forward(self, mixture):
        return [head(mixture) for head in self.heads]


def test_a_pair_gets_l1_on_both_layers():
    method, batch = Supervised(TwoHeads()), seeded.batch()
    method.prepare_training()
    transmission, reflection = method.network(batch.mixture)
    expected = {"transmission": transmission - batch.transmission, "reflection": reflection - batch.reflection}
    torch.testing.assert_close(method.losses(batch), {name: error.abs().mean() for name, error in expected.items()})
    torch.testing.assert_close(separate(method, batch.observation(), "32-true").reflection, reflection.clamp(0, 1))


def test_a_head_that_no_term_reads_is_found_for_ddp_which_waits_for_its_gradient():
    method = Supervised(TwoHeads(), {"pixel": Pixel(l1=1), "dropped": None})
    method.prepare_training()
    spare = unreached(sum(method.losses(seeded.batch()).values()), method.parameters())
    assert set(spare) == set(method.network.heads[1].parameters())


def test_a_network_that_changes_the_size_is_told_what_to_set():
    network = nn.Sequential(nn.AvgPool2d(4), nn.Upsample(scale_factor=4))
    observation = seeded.batch(10).observation()
    with pytest.raises(UserError, match="size_multiple"):
        separate(Supervised(network), observation, "32-true")
    assert separate(Supervised(network, size_multiple=4), observation, "32-true").transmission.shape == (2, 3, 10, 10)


def test_results_say_when_the_vgg_was_random():
    assert Supervised(nn.Identity()).caveats() == []
    assert "random VGG" in Supervised(nn.Identity(), vgg_weights="random").caveats()[0]
