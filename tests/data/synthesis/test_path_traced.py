import subprocess

import pytest
import torch

from sirr_bench.data.synthesis import variants
from sirr_bench.data.synthesis.light import to_linear
from sirr_bench.data.synthesis.path_traced import Mitsuba
from sirr_bench.errors import UserError
from tests.data.synthesis.oracle import CASES, agreement, photographs


@pytest.fixture(scope="module", autouse=True)
def llvm_chosen():
    """Importing Mitsuba for any variant settles which LLVM it has."""
    variants.working_variant("auto")


@pytest.mark.parametrize("seed", [0, 3, 4, 7])
def test_glass_agrees_with_mitsuba(seed):
    front, back = (image[..., 8:20, 4:24] for image in photographs(32, seed))
    glass = list(CASES.values())[seed]
    assert min(agreement(glass, front, back, seed, samples=1024, variant="scalar_rgb")) > 42


def test_the_fastest_variant_renders_the_pane_and_repeats_itself():
    white, recipe = torch.ones(1, 3, 8, 8), Mitsuba(field_of_view=(5, 5))
    layers = recipe(white, white, [0])
    assert to_linear(layers.transmission).mean().item() == pytest.approx(0.923, abs=0.002)
    assert to_linear(layers.reflection).mean().item() == pytest.approx(0.077, abs=0.002)
    torch.testing.assert_close(recipe(white, white, [0]).reflection, layers.reflection)


def test_a_black_photograph_renders_black():
    black = torch.zeros(1, 3, 8, 8)
    assert Mitsuba(samples=4, variant="scalar_rgb")(black, black, [0]).mixture.max() < 0.5 / 255


def test_a_variant_whose_trial_aborts_is_not_used(monkeypatch):
    monkeypatch.setattr(subprocess, "run", lambda command, **_: subprocess.CompletedProcess(command, -6))
    choose = variants.working_variant.__wrapped__
    assert choose("auto") == "scalar_rgb"
    with pytest.raises(UserError, match="llvm_ad_rgb cannot render"):
        choose("llvm_ad_rgb")
