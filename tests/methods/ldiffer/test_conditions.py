"""Cases worked out by hand."""

import pytest
import torch

from sirr_bench.methods.ldiffer.conditions import GAMMA, Conditioning, Constraints, Refinement, gradient_magnitude
from sirr_bench.methods.ldiffer.losses import PixelLosses


def row(*values):
    """An image whose rows and channels are all alike. Its gradient is then |right neighbour − left neighbour|."""
    return torch.tensor(values, dtype=torch.float32).expand(1, 3, 3, -1).clone()


MIXTURE = row(0.2, 0.2, 0.22, 0.22, 1, 1, 1)  # gradient: 0, 0.02, 0.02, 0.78, 0.78, 0, 0
ESTIMATE = row(0, 0.4, 0.2, 0, 0.6, 0.2, 1)  # gradient: 0.4, 0.2, 0.4, 0.4, 0.2, 0.4, 0.8


def refined(refinement=None, **constraints):
    return Conditioning(MIXTURE, refinement or Refinement(), Constraints(**constraints)).refined(ESTIMATE, 0.25)


def test_gamma_is_the_product_of_eq_17():
    assert GAMMA[:2].tolist() == pytest.approx([0.9999, 0.9999 * (1 - 1e-4 - 0.0199 / 999)])
    assert GAMMA[801] < 0.5 / 255 < GAMMA[781]


def test_a_unit_step_has_gradient_one_along_either_axis():
    step = row(0, 0, 1, 1)
    torch.testing.assert_close(gradient_magnitude(step), row(0, 1, 1, 0))
    torch.testing.assert_close(gradient_magnitude(step.mT), row(0, 1, 1, 0).mT)


@pytest.mark.parametrize(
    ("constraints", "kept"),
    [
        ({}, (0, 0, 0, 1, 1, 1, 1)),
        ({"saturation_mask": False}, (0, 0, 0, 1, 1, 0, 0)),
        ({"valid_edge_mask": False}, (1, 1, 1, 1, 1, 1, 1)),
        ({"ssc": False}, (1, 1, 1, 1, 1, 1, 1)),
        ({"literal_ssc": True}, (1, 1, 1, 1, 1, 0, 0)),
        ({"edge_threshold": 0.01}, (0, 1, 1, 1, 1, 1, 1)),
    ],
)
def test_ssc(constraints, kept):
    blend = row(0.1, 0.065, 0.115, 0.685, 0.635, 0.1, 0.2)
    torch.testing.assert_close(refined(**constraints).structure, row(*kept) * blend)


def test_mvc():
    torch.testing.assert_close(refined().colour, row(0.15, 0.2, 0.215, 0.165, 0.9, 0.8, 1))
    torch.testing.assert_close(refined(mvc=False).colour, row(0.15, 0.25, 0.215, 0.165, 0.9, 0.8, 1))


def test_one_channel_decides_a_mask_and_the_thresholds_fall_as_printed():
    mixture, edges = torch.zeros(2, 1, 3, 1, 4)
    mixture[0, 2, 0, :2], edges[0, 1, 0, 2:] = torch.tensor([0.95, 0.96]), torch.tensor([0.049, 0.05])
    assert Constraints().structure_mask(mixture, edges).tolist() == [[[[False, True, False, True]]]]


def test_unrefined_conditions_are_the_mixtures_own():
    colour, structure = refined(Refinement(colour=False, structure=False))
    assert torch.equal(colour, MIXTURE)
    torch.testing.assert_close(structure, row(0, 0, 0, 0.78, 0.78, 0, 0))


def test_pixel_losses():
    estimate, truth = row(0, 0, 1, 1).requires_grad_(), row(0.25, 0.25, 0.25, 0.25)
    terms = PixelLosses(weight=2).terms(estimate, truth, torch.tensor([999]))
    expected = {"rgb": (0.25**2 + 0.75**2) / 2, "gradient": 2 / 8, "numerical": 0.25**2 + 0.5**2}
    assert {name: term.item() / 2 for name, term in terms.items()} == pytest.approx(expected)
    assert not any(PixelLosses(below_timestep=500).terms(estimate, truth, torch.tensor([500])).values())


def test_a_flat_estimate_has_finite_gradients():
    estimate = row(0.5, 0.5, 0.5).requires_grad_()
    sum(PixelLosses().terms(estimate, row(0, 1, 0), torch.tensor([0])).values()).backward()
    assert estimate.grad.isfinite().all()
