"""The shortcuts against the plain computations that they replace."""

import pytest
import torch
from torch.nn import functional as F

from sirr_bench.methods.baselines import windows
from sirr_bench.methods.baselines.hypercolumn import HypercolumnConv
from sirr_bench.methods.baselines.zhang import ZhangNetwork
from sirr_bench.methods.linear import Linear
from tests.seeded import seed_weights, uniform


def enlarged(maps, size, mode="bilinear"):
    return torch.cat([F.interpolate(each, size, mode=mode) for each in maps], dim=1)


@pytest.mark.parametrize(("kernel", "mode"), [(1, "bilinear"), (3, "bilinear"), (1, "nearest")])
def test_the_hypercolumn_need_not_exist(kernel, mode):
    maps = [
        uniform(2, *shape, seed=shape[0]).double().requires_grad_() for shape in [(4, 6, 9), (3, 13, 18), (5, 1, 2)]
    ]
    layer = seed_weights(HypercolumnConv(12, 6, kernel, mode=mode)).double()
    plain = F.conv2d(enlarged(maps, (13, 18), mode), layer.weight, layer.bias, padding=kernel // 2)
    found, expected = (
        [output, *torch.autograd.grad(output.square().sum(), [*maps, *layer.parameters()])]
        for output in (layer(maps), plain)
    )
    torch.testing.assert_close(found, expected)


@pytest.mark.parametrize("bias", [True, False])
def test_a_linear_layer_may_run_as_a_convolution(bias):
    layer, features = seed_weights(Linear(48, 20, bias)), uniform(2, 48, 19, 23).movedim(1, -1).requires_grad_()
    found, expected = (
        [output, *torch.autograd.grad(output.square().mean(), [features, *layer.parameters()])]
        for output in (layer(features), F.linear(features, layer.weight, layer.bias))
    )
    torch.testing.assert_close(found, expected, atol=1e-5, rtol=1e-5)


@torch.no_grad()
@pytest.mark.parametrize("shift", [0, 2])
def test_windows_may_attend_a_few_at_a_time(monkeypatch, shift):
    monkeypatch.setattr(windows, "_SCORES_AT_ONCE", 5 * 2 * 16**2)
    layer, streams = seed_weights(windows.WindowAttention(8, 2, 4)), 4 * uniform(1, 2, 10, 15, 8) - 2
    shifted = (shift, windows.wrap_mask(streams, 4, shift)) if shift else ()
    with torch.autocast("cpu", torch.bfloat16):
        found = layer(streams, *shifted)
    torch.testing.assert_close(found.float(), layer(streams, *shifted), atol=0.02, rtol=0)


@torch.no_grad()
def test_zhang_starts_as_the_identity_on_the_deepest_features_and_follows_its_formula():
    network, image = ZhangNetwork(width=8, vgg_width=2), uniform(1, 3, 37, 45)
    network.vgg.load("random")
    column = enlarged([image, *network.vgg(image)], (37, 45))
    torch.testing.assert_close(network(image).transmission, network.head(column[:, -16:-8])[:, :3])

    features = column
    for (conv, activation), dilation in zip(seed_weights(network.hidden), (1, 1, 2, 4, 8, 16, 32, 64, 1), strict=True):
        features = F.conv2d(features, conv.weight, padding="same", dilation=dilation)
        normalised = F.batch_norm(
            features, None, None, bias=activation.offset, weight=torch.ones(8), training=True, eps=1e-3
        )
        blended = activation.blend[0] * features + activation.blend[1] * normalised
        features = torch.maximum(blended, 0.2 * blended)
    torch.testing.assert_close(network(image).reflection, network.head(features)[:, 3:], atol=1e-4, rtol=1e-4)
