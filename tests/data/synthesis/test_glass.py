import math
from dataclasses import replace

import numpy as np
import pytest
import torch
from kornia.color import linear_rgb_to_rgb, rgb_to_linear_rgb

from sirr_bench.data.synthesis.glass import Glass, PaperGlass, defocused
from sirr_bench.data.synthesis.light import to_linear, to_srgb
from sirr_bench.errors import UserError
from tests.data.synthesis.oracle import photographs

WHITE = torch.ones(1, 3, 9, 9)


def test_srgb_is_the_standard_curve():
    ramp = torch.linspace(0, 1, 3 * 32 * 32).view(1, 3, 32, 32)
    torch.testing.assert_close(to_linear(ramp), rgb_to_linear_rgb(ramp), atol=1e-6, rtol=0)
    torch.testing.assert_close(to_srgb(ramp), linear_rgb_to_rgb(ramp), atol=1e-6, rtol=0)


def test_head_on_the_pane_passes_0_923_and_reflects_0_077():
    layers = PaperGlass()(WHITE, WHITE, [0])
    assert to_linear(layers.transmission)[0, :, 4, 4].tolist() == pytest.approx([12 / 13] * 3, abs=1e-5)
    assert to_linear(layers.reflection)[0, :, 4, 4].tolist() == pytest.approx([1 / 13] * 3, abs=1e-5)


def test_at_brewsters_angle_only_one_polarisation_is_reflected():
    brewster = math.degrees(math.atan(1.5))
    layers = PaperGlass(tilt=(brewster, brewster), field_of_view=(5, 5))(WHITE, WHITE, [0])
    face = ((1.5**2 - 1) / (1.5**2 + 1)) ** 2 / 2
    assert to_linear(layers.reflection)[0, 0, 4, 4].item() == pytest.approx(2 * face / (1 + face), abs=1e-5)


@pytest.mark.parametrize("seed", range(4))
def test_the_mixture_is_the_clipped_sum_in_linear_light(seed):
    layers = Glass(without_glass_share=0, clean_share=0)(*photographs(32, seed), [seed])
    total = rgb_to_linear_rgb(layers.transmission) + rgb_to_linear_rgb(layers.reflection)
    torch.testing.assert_close(rgb_to_linear_rgb(layers.mixture), total.clamp(max=1), atol=1e-5, rtol=0)


def test_a_truth_shot_without_the_glass_is_neither_dimmed_nor_tinted():
    layers = Glass(without_glass_share=1, clean_share=0, exposure=(1, 1), tint=(0.2, 0.2))(WHITE / 2, WHITE * 0, [0])
    torch.testing.assert_close(layers.transmission, WHITE / 2)
    assert layers.mixture[0, 0].max() < layers.mixture[0, 1].min() < 0.49
    gain = (to_linear(layers.mixture) / to_linear(layers.transmission)).mean().item()
    assert layers.parameters[0]["transmission_gain"] == pytest.approx(gain, abs=1e-4)


def test_the_share_of_clean_samples_is_a_setting():
    front, back = (image.expand(200, -1, -1, -1) for image in photographs(8, 0))
    layers = Glass(clean_share=0.3, partial_share=0)(front, back, range(200))
    clean = (layers.mixture == layers.transmission).flatten(1).all(1)
    assert 0.2 < clean.float().mean() < 0.4
    assert layers.reflection[clean].max() == 0


@pytest.mark.parametrize("radius", [3.0, 9.5])
def test_defocus_spreads_a_point_over_a_disc(radius):
    point = torch.zeros(1, 1, 31, 31)
    point[..., 15, 15] = 1
    spread = defocused(point, [radius])[0, 0]
    assert spread.sum().item() == pytest.approx(1, abs=1e-4)
    variance = (spread * (torch.arange(31) - 15) ** 2).sum().item()
    assert variance == pytest.approx(radius**2 / 4 + 1 / 6, rel=0.01)  # the disc's, and two square pixels'


def test_blur_is_sized_by_the_frame_and_not_by_the_crop():
    def radius(recipe, size):
        return recipe.draw_scene(np.random.default_rng(0), size, size).blur_radius

    paper = PaperGlass()
    assert radius(paper, 1024) == pytest.approx(0.009 * 886.8 * (1 / 0.99667 - 1 / 1.4), rel=1e-3)
    assert radius(replace(paper, frame=1024), 96) == pytest.approx(radius(paper, 1024), rel=0.01)


@pytest.mark.parametrize(
    ("settings", "named"),
    [
        ({"tilt": (20, 10)}, "tilt"),
        ({"aperture": (0, 0.01)}, "aperture"),
        ({"clean_share": 10}, "clean_share"),
        ({"tilt": (0, 70)}, "cut through a picture"),
    ],
)
def test_impossible_settings_are_refused(settings, named):
    with pytest.raises(UserError, match=named):
        Glass(**settings)
