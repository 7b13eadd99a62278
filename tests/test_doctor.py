import getpass
import subprocess
import sys
import tempfile
from pathlib import Path
from types import SimpleNamespace

import pytest

import sirr_bench
from sirr_bench.cli.main import main
from sirr_bench.diagnosis.stopwatch import Stopwatch
from tests.running import files, refusal, write_pairs

# A kernel that shifts its gradient for channels-last inputs, as CUDA's did in torch 2.11 to 2.13, and a wrong SSIM.
FAULTY_MACHINE = """
import torch
import sirr_bench.metrics.ssim

def shifted(gradient, features, *options):
    right = torch.ops.aten.avg_pool2d_backward.grad_input(gradient, features, *options, grad_input=features * 0)
    return right if features.is_contiguous() else right.roll(1, -1)

library = torch.library.Library("aten", "IMPL")
library.impl("avg_pool2d_backward", shifted, "CPU")
sirr_bench.metrics.ssim.C2 *= 1.01
"""

# Both wrong gradients lie behind a layer that starts at zero. No kernel is to blame for the second.
NETWORK = """
import torch
from torch import nn

class Network(nn.Module):
    def __init__(self):
        super().__init__()
        self.pooled, self.hooked, self.head = nn.Conv2d(3, 4, 3), nn.Conv2d(3, 4, 3, padding=1), nn.Conv2d(4, 3, 1)
        self.dropout, self.norm = nn.Dropout(), nn.LayerNorm(4)
        nn.init.zeros_(self.head.weight)

    def forward(self, mixture):
        kernel = nn.functional.avg_pool2d(self.pooled.weight, 2, stride=1)
        bias = self.hooked.bias.clone()
        if bias.requires_grad and bias.dtype != torch.float64:
            bias.register_hook(lambda gradient: 1.02 * gradient)
        features = nn.functional.conv2d(mixture, self.hooked.weight, bias, padding=1)
        features = features + nn.functional.conv2d(mixture, kernel, padding=1)[..., 1:, 1:]
        return mixture + self.head(self.dropout(self.norm(features.movedim(1, -1)).movedim(-1, 1)))
"""


@pytest.fixture
def home(tmp_path, monkeypatch):
    """Workers import what is in it first. It also holds the temporary folder and the cache."""
    home = tmp_path / "ada"
    home.mkdir()
    monkeypatch.syspath_prepend(home)
    monkeypatch.chdir(home)
    monkeypatch.setattr(tempfile, "tempdir", str(home))
    for name in ("HF_HOME", "HF_TOKEN", "HF_TOKEN_PATH", "NETRC", "XDG_CACHE_HOME", "SIRR_BENCH_CACHE"):
        monkeypatch.delenv(name, raising=False)
    for name, value in {"HOME": home, "LOGNAME": "lovelace", "PYTHONDONTWRITEBYTECODE": 1}.items():
        monkeypatch.setenv(name, str(value))
    monkeypatch.setenv("WANDB_API_KEY", "open-sesame")
    return home


def test_planted_faults_are_named_and_the_rest_passes(home):
    (home / "sitecustomize.py").write_text(FAULTY_MACHINE)
    (home / "own_network.py").write_text(NETWORK)
    write_pairs(home / "pairs", 3)
    model = {"class_path": "sirr_bench.Supervised", "init_args": {"network": {"class_path": "own_network.Network"}}}
    data = {"pairs": "pairs", "crop_size": 8, "batch_size": 2, "epoch_size": 100, "validation_share": 0}
    before = files(home)
    diagnosis = sirr_bench.doctor(
        {"model": model, "data": data},
        trainer={"max_epochs": 7},
        only=["config", "compact", "metrics", "resume", "inventory"],
    )
    found = {finding.name: finding for finding in diagnosis.findings}
    assert [fault.name for fault in diagnosis.faults if "cuda" not in fault.name] == ["method on cpu", "ssim"], (
        diagnosis
    )
    for place in ("avg_pool2d at own_network:13: the gradient", "of network.pooled.weight", "of network.hooked.bias"):
        assert place in found["method on cpu"].text
    assert "network.norm" not in found["method on cpu"].text  # whose gradients torch alone would sum in bf16
    assert {found[name].state for name in ("compact on cpu", "psnr", "lmse", "resume", "cost")} == {"ok"}
    assert "for its 350 updates" in found["cost"].text
    assert found["logins (not tried)"].text == "there: W&B; absent: Hugging Face"
    assert "vgg19" in found["pretrained parts"].text.partition("absent")[2]
    assert files(home) == before and not any(home.glob("sirr-bench-*"))


@pytest.mark.parametrize(
    ("failing", "told"),
    [
        ("os.kill(os.getpid(), 9)", "killed"),
        ("import time; time.sleep(600)", "No answer in 0.5 s."),
        ("raise OSError(WORDS)", "OSError: ~/runs <user> <hidden> <hidden> https://<hidden>@example.org/a?<hidden>"),
        ("print(WORDS, flush=True); os._exit(3)", "status 3.\n            ~/runs <user> <hidden>"),
    ],
)
def test_a_check_that_fails_stops_no_other_and_tells_no_secret(home, capsys, failing, told):
    words = f"{home}/runs {getpass.getuser()} open-sesame hf_{'x' * 34} https://me:pw@example.org/a?signature=1"
    (home / "torch.py").write_text(f"import os\nWORDS = {words!r}\n{failing}")
    assert main(["doctor", "--only", "resume", *["--timeout", "0.5"] * ("sleep" in failing)]) == 1
    report = capsys.readouterr().out
    assert told in report and "3 failed: software; devices; resume." in report
    assert not any(secret in report for secret in (str(home), "lovelace", "sesame", "hf_x", "pw@"))
    assert [path.name for path in home.iterdir()] == ["torch.py"]


def test_mistakes_are_told_before_any_check(capsys):
    assert "Choose from methods, compact, ldiffer, rddm, controlnet" in refusal(capsys, "doctor", "--only", "rdm")
    assert "not an option" in refusal(capsys, "doctor", "--data.batch_size", 2)
    with pytest.raises(sirr_bench.UserError, match="another process"):
        sirr_bench.doctor("rddm/debug.yaml", trainer={"callbacks": [lambda: None]})


def test_its_own_process_does_without_torch():
    code = "import sys, sirr_bench.cli.doctor; sys.exit('torch' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code], cwd=Path(__file__).parents[1]).returncode == 0


@pytest.mark.parametrize("is_compiled", [False, True])
def test_a_long_first_update_ends_the_measurement_unless_it_was_compiling(is_compiled):
    stopwatch = Stopwatch(is_compiled=is_compiled)
    trainer = SimpleNamespace(precision="32-true", num_training_batches=1, accumulate_grad_batches=1, global_step=1)
    stopwatch.on_train_start(trainer, SimpleNamespace(device="cpu"))
    stopwatch.times[0] -= 200
    stopwatch.on_train_batch_end(trainer, None)
    assert trainer.should_stop != is_compiled
