import pytest
import torch
from torch import nn

from sirr_bench.methods.norms import GroupNorm
from tests.seeded import seed_weights, uniform


@pytest.mark.parametrize("affine", [True, False])
def test_a_large_pale_image_and_its_gradients_are_exact_and_keep_their_layout(affine):
    features = 20 + uniform(2, 4, 400, 300) + torch.tensor([0, 5]).view(2, 1, 1, 1)
    gradient = uniform(*features.shape, seed=1) + features - 20

    def results(kind, features):
        norm = seed_weights(kind(2, 4, affine=affine)).to(features.dtype)
        output = norm(features.requires_grad_())
        return output, *torch.autograd.grad(output, [features, *norm.parameters()], gradient.to(features.dtype))

    found = results(GroupNorm, features.contiguous(memory_format=torch.channels_last))
    assert found[0].is_contiguous(memory_format=torch.channels_last)
    for ours, exact in zip(found, results(nn.GroupNorm, features.double()), strict=True):
        assert (ours - exact).abs().max() < 3e-4 * exact.abs().max()


def test_a_penalty_on_a_large_images_gradient_has_torchs_own_gradients():
    def results(kind, features):
        norm = seed_weights(kind(2, 4)).to(features.dtype)
        (gradient,) = torch.autograd.grad(norm(features.requires_grad_()).pow(3).sum(), features, create_graph=True)
        return torch.autograd.grad(gradient.square().sum(), [features, *norm.parameters()])

    features = uniform(1, 4, 130, 130)
    found = results(GroupNorm, features.contiguous(memory_format=torch.channels_last))
    for ours, exact in zip(found, results(nn.GroupNorm, features.double()), strict=True):
        assert (ours - exact).abs().max() < 3e-4 * exact.abs().max()
