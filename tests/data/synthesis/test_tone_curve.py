import pytest
import torch

from sirr_bench.data.synthesis.glass import Glass, PaperGlass
from sirr_bench.data.synthesis.light import ToneCurve, to_linear, to_srgb
from tests.seeded import uniform


def curve(toe, shoulder):
    return ToneCurve([{"toe": toe, "shoulder": shoulder}], torch.zeros(1))


@pytest.mark.parametrize(("toe", "shoulder"), [(1, 0), (1.4, 0), (1, 3), (1.3, 2)])
def test_the_curve_undoes_itself_and_keeps_middle_grey(toe, shoulder):
    camera, levels = curve(toe, shoulder), torch.linspace(0, 1, 256).view(1, 1, 1, -1)
    torch.testing.assert_close(camera.photograph(camera.light(levels)), levels, atol=1e-5, rtol=0)
    assert to_linear(camera.photograph(torch.full((1, 1, 1, 1), 0.18))).item() == pytest.approx(0.18, abs=1e-5)


def test_closed_forms():
    twice_grey = torch.full((1, 1, 1, 1), 0.36)
    assert to_linear(curve(2, 0).photograph(twice_grey)).item() == pytest.approx(4 * 0.18, abs=1e-5)
    # With s = 1, y = 2u / (1 + u), and middle grey is u = 0.18 / 1.82.
    assert to_linear(curve(1, 1).photograph(twice_grey)).item() == pytest.approx(0.72 / 2.18, abs=1e-5)


def test_a_camera_hides_a_reflection_in_the_darkest_and_brightest_parts():
    front = torch.tensor([0, 0.9]).repeat_interleave(8).expand(1, 3, 16, 16)
    back = torch.full_like(front, 0.5)
    plain, toned = (recipe(front, back, [0]) for recipe in (PaperGlass(), PaperGlass(toe=(1.4, 1.4), shoulder=(3, 3))))
    lifted, less = ((layers.mixture - layers.transmission)[0, 0, 8, [2, 13]] for layers in (plain, toned))
    assert (less > 0).all()
    assert (less < 0.7 * lifted).all()


def test_contrast_raises_the_reflected_light_to_a_power():
    front, back = torch.zeros(1, 3, 8, 8), to_srgb(torch.full((1, 3, 8, 8), 0.5))
    plain, deep = (to_linear(PaperGlass(contrast=(p, p))(front, back, [0]).reflection) for p in (1, 2))
    torch.testing.assert_close(deep, plain / 2)


def test_a_clean_sample_is_its_truth_under_any_curve():
    layers = Glass(clean_share=1, toe=(1, 2), shoulder=(0, 4))(uniform(3, 3, 16, 16), uniform(3, 3, 16, 16), range(3))
    assert layers.mixture.equal(layers.transmission)
