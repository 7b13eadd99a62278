from dataclasses import replace

import pytest
import torch

from sirr_bench._system.hardware import autocast
from sirr_bench.data import randomness
from sirr_bench.methods.ldiffer import LDiffER
from sirr_bench.methods.ldiffer.prompts import dropped
from sirr_bench.methods.ldiffer.sampler import Sampling
from tests.methods.ldiffer import references
from tests.methods.ldiffer.models import PROMPT, batch, make, output, shared_backbone, woken


def on_own_backbone(**settings):
    torch.manual_seed(0)
    method = LDiffER("debug", **settings)
    method.configure_model()
    return woken(method)


def gradients(method):
    sum(method.losses(batch(2)).values()).backward()
    return {name: parameter.grad for name, parameter in method.named_parameters() if parameter.grad is not None}


@torch.no_grad()
def test_the_losses_are_the_papers():
    method = make(prompt_dropout=0)
    given = batch(1)
    nets, m, truth = references.Networks(method), given.mixture, given.transmission
    t = int(randomness.integers(1000, given.seeds, "timestep", torch.device("cpu")))
    gamma, alpha_bar = references.GAMMA[t], references.ALPHA_BAR[t]
    colour = references.mvc(m, gamma * truth + (1 - gamma) * m)  # Eq. 5
    structure = references.ssc(m, gamma * references.nabla(truth) + (1 - gamma) * references.nabla(m))
    noise = randomness.normal_like(nets.encode(truth), given.seeds, "noise")
    z = alpha_bar**0.5 * nets.encode(truth) + (1 - alpha_bar) ** 0.5 * noise
    epsilon = nets.epsilon(z, PROMPT, [structure, nets.encode(colour)], t)
    pseudo = nets.decode((z - (1 - alpha_bar) ** 0.5 * epsilon) / alpha_bar**0.5)  # Eq. 11
    mse, ours, theirs = torch.nn.functional.mse_loss, pseudo.flatten(2), truth.flatten(2)
    expected = {
        "ldm": mse(epsilon, noise),
        "rgb": mse(pseudo, truth),
        "gradient": mse(torch.cat(references.components(pseudo)), torch.cat(references.components(truth))),
        "numerical": mse(ours.mean(2), theirs.mean(2)) + mse(ours.std(2, correction=0), theirs.std(2, correction=0)),
    }
    torch.testing.assert_close(method.losses(given), expected)


@pytest.mark.parametrize("term", ["ldm", "rgb", "gradient", "numerical"])
def test_each_loss_reaches_every_trained_weight_and_nothing_frozen(term):
    method = make().train()
    method.losses(batch(2))[term].backward()
    assert all(parameter.grad.any() for parameter in method.branches.parameters())
    assert not any(parameter.requires_grad or parameter.grad is not None for parameter in method.backbone.parameters())
    assert not any(module.training for module in method.backbone.modules())


@torch.no_grad()
def test_new_branches_are_copies_that_leave_the_unet_unchanged():
    method = LDiffER("debug", sampling=Sampling(2))
    method.configure_model()
    branches, unet = method.branches, method.backbone.unet
    method.configure_model()
    assert method.branches is branches
    for copy in branches.copies:
        torch.testing.assert_close(copy.down_blocks.state_dict(), unet.down_blocks.state_dict())
    given = batch(1).observation()
    assert torch.equal(output(method, given), output(method, replace(given, mixture=1 - given.mixture)))


def test_gradient_checkpointing_changes_no_gradient():
    method = on_own_backbone(gradient_checkpointing=True)
    assert method.backbone.autoencoder.vae.is_gradient_checkpointing
    torch.testing.assert_close(gradients(method), gradients(make(shared_backbone)))


def test_a_tenth_of_the_prompts_are_dropped():
    assert dropped(["a"] * 2000, list(range(2000)), 0.1).count("") == pytest.approx(200, abs=40)


def test_frozen_weights_follow_the_precision_without_changing_a_result(monkeypatch):
    method = on_own_backbone(sampling=Sampling(2))
    unet, vae, exact = method.backbone.unet, method.backbone.autoencoder.vae, output(method)
    with monkeypatch.context() as patch, autocast(method.device, "bf16-mixed"):
        patch.setattr(method.backbone, "match_autocast", lambda _: None)
        cast_every_call = output(method)
    with autocast(method.device, "bf16-mixed"):
        with torch.inference_mode():  # as in validation, which training then follows
            assert torch.equal(output(method), cast_every_call)
        assert unet.conv_in.weight.dtype == vae.decoder.conv_in.weight.dtype == torch.bfloat16
    with autocast(method.device, "bf16-mixed"):
        loss = sum(method.losses(batch(1)).values())
    loss.backward()
    assert {parameter.grad.dtype for parameter in method.branches.parameters()} == {torch.float32}

    types = []
    vae.decoder.conv_in.register_forward_hook(lambda *call: types.append(call[-1].dtype))
    with autocast(method.device, "16-mixed"):
        output(method)
    assert unet.conv_in.weight.dtype == torch.float16
    assert set(types) == {torch.float32}
    assert torch.equal(output(method), exact)
