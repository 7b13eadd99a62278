"""What the faster layout and half precision may lose, on seeded weights."""

import copy

import torch

from sirr_bench.methods.baselines.dsit import DSIT
from sirr_bench.methods.baselines.rdnet import RDNet
from sirr_bench.methods.baselines.zhang import _AdaptiveActivation
from sirr_bench.methods.ldiffer.architectures import DEBUG
from sirr_bench.methods.ldiffer.backbone import Backbone
from sirr_bench.methods.supervised import Supervised
from tests.seeded import uniform


@torch.no_grad()
def test_group_norms_of_a_large_pale_image_are_exact_with_the_channels_last():
    image = 0.8 + 0.05 * uniform(1, 3, 384, 384)
    activation = _AdaptiveActivation(3)
    activation.blend.fill_(1)
    for network in (Backbone.untrained(DEBUG).autoencoder.vae.encoder, activation):
        exact = copy.deepcopy(network).double()(image.double())
        found = network.to(memory_format=torch.channels_last)(image.contiguous(memory_format=torch.channels_last))
        assert (found - exact).abs().max() < 2e-4


@torch.no_grad()
def test_residual_streams_stay_in_float32_under_autocast():
    dsit = DSIT(6, (1,) * 5, 1, 4, (1,) * 4)
    rdnet = RDNet(2, (1,) * 4, 1, 4, (1,) * 4, 4, (1,) * 4)
    types = []
    for block in (dsit.decoders[0][0], rdnet.columns[0][0].blocks):
        block.register_forward_hook(lambda _, __, streams: types.append(streams.dtype))
    with torch.autocast("cpu"):
        dsit.eval()(uniform(1, 3, 32, 32)), rdnet.eval()(uniform(1, 3, 32, 32))
    assert types == [torch.float32] * 2


def test_a_layer_norms_gradient_is_summed_in_float32():
    method = Supervised(torch.nn.LayerNorm(4))
    method.prepare(for_training=True)
    with torch.autocast("cpu"):
        method.network(uniform(4096, 4).bfloat16()).sum().backward()
    assert method.network.bias.grad.tolist() == [4096] * 4  # in bf16, 256 + 1 is 256
