from collections import Counter
from dataclasses import replace

import pytest
import torch

from sirr_bench.batch import Observation
from sirr_bench.config.files import load_config
from sirr_bench.data.randomness import normal_like
from sirr_bench.methods.inference import separate
from sirr_bench.methods.latent import libraries
from sirr_bench.methods.ldiffer.architectures import DEBUG
from sirr_bench.methods.ldiffer.backbone import Backbone
from sirr_bench.methods.ldiffer.branches import Design
from sirr_bench.methods.ldiffer.conditions import Constraints, Refinement
from sirr_bench.methods.ldiffer.sampler import Sampling
from sirr_bench.methods.tiling import LATENT_PATCHES
from tests.methods.ldiffer import references
from tests.methods.ldiffer.models import NEGATIVE, PROMPT, make, observation, output, scene, shared_backbone, woken
from tests.running import built
from tests.seeded import uniform


def first_noise(given):
    return normal_like(torch.empty(1, 4, *(side // 8 for side in given.mixture.shape[-2:])), given.seeds, "noise")


def pipeline_output(method, controlnet, image, given):
    folder = method.backbone.folder
    scheduler = libraries.find("diffusers.DDIMScheduler").from_pretrained(folder / "scheduler", set_alpha_to_one=True)
    pipeline = libraries.find("diffusers.StableDiffusionControlNetPipeline").from_pretrained(
        folder, controlnet=controlnet, scheduler=scheduler
    )
    pipeline.set_progress_bar_config(disable=True)
    return pipeline(
        PROMPT,
        image,
        negative_prompt=NEGATIVE,
        num_inference_steps=method.sampling.steps,
        guidance_scale=1 + method.sampling.guidance,
        latents=first_noise(given),
        output_type="pt",
    ).images


def assert_matches(method, given, expected):
    torch.testing.assert_close(output(method, given).clamp(0, 1), expected.clamp(0, 1), rtol=0, atol=1e-4)
    other = output(method, replace(given, mixture=1 - given.mixture))
    assert (other - expected).abs().max() > 1e-2, "the match would mean nothing if the conditions had no effect"


def test_the_controlnet_config_matches_diffusers_pipeline():
    method = built(load_config("baselines/controlnet/debug.yaml"))
    method.configure_model()
    method.sampling, given = Sampling(steps=10, guidance=2), observation(32, 40)
    (controlnet,) = references.controlnets(woken(method))
    assert_matches(method, given, pipeline_output(method, controlnet, given.mixture, given))


@pytest.mark.parametrize("prediction_type", ["epsilon", "v_prediction"])
def test_both_condition_encoders_match_the_multi_controlnet_pipeline(tmp_path, prediction_type):
    Backbone.untrained(replace(DEBUG, prediction_type=prediction_type)).save(tmp_path)
    method = make(
        lambda: Backbone.load(tmp_path),
        design=Design(colour_encoder="condition"),
        refinement=Refinement(colour=False, structure=False),
        constraints=Constraints(mvc=False, ssc=False),
        sampling=Sampling(steps=10, guidance=2),
    )
    given = observation(32, 40)
    images = [given.mixture, references.nabla(given.mixture)]
    assert_matches(method, given, pipeline_output(method, references.controlnets(method), images, given))


@pytest.mark.parametrize(
    ("steps", "spacing", "grid", "gamma_from_next"),
    [(50, "leading", range(981, 0, -20), False), (4, "trailing", [999, 749, 499, 249], True)],
)
def test_the_sampler_is_algorithm_1(steps, spacing, grid, gamma_from_next):
    method, given = make(sampling=Sampling(steps, spacing, guidance=2, refinement_threshold=0)), observation()
    arguments = references.Networks(method), given.mixture, PROMPT, NEGATIVE, 2, list(grid), first_noise(given)
    ours = output(method, given)
    torch.testing.assert_close(ours, references.algorithm_1(*arguments, gamma_from_next), rtol=0, atol=1e-5)
    slip = (ours - references.algorithm_1(*arguments, not gamma_from_next)).abs().max()
    assert slip > 1e-4, "the comparison must be fine enough to notice a γ that is one step off"


def work_done(method, given):
    """How many samples each frozen network was run on."""
    backbone, vae, counts = method.backbone, method.backbone.autoencoder.vae, Counter()
    networks = {"unet": backbone.unet, "text": backbone.text_encoder, "encode": vae.encoder, "decode": vae.decoder}
    hooks = [
        network.register_forward_pre_hook(lambda _, inputs, name=name: counts.update({name: len(inputs[0])}))
        for name, network in networks.items()
    ]
    output(method, given)
    for hook in hooks:
        hook.remove()
    return counts


def test_the_first_ten_of_fifty_steps_skip_the_vae():
    assert work_done(make(), observation(16, 16)) == {"text": 2, "unet": 100, "decode": 39 + 1, "encode": 1 + 39}


@pytest.mark.parametrize(("guidance", "negative"), [(0, NEGATIVE), (3, PROMPT)])
def test_one_pass_is_enough_when_guidance_adds_nothing(guidance, negative):
    method = make(sampling=Sampling(3, guidance=guidance), refinement=Refinement(colour=False, structure=False))
    assert work_done(method, observation(negative=negative)) == {"text": 1, "unet": 3, "decode": 1, "encode": 1}


@pytest.mark.parametrize("patch_size", [384, 16])
def test_an_image_does_not_depend_on_its_batch(patch_size):
    method, mixtures = make(sampling=Sampling(2, "trailing", patch_size=patch_size)), scene(count=2)[0]
    together = output(method, Observation(mixtures, [1, 2], [PROMPT, ""], [NEGATIVE, ""]))
    alone = [Observation(mixtures[:1], [1], [PROMPT], [NEGATIVE]), Observation(mixtures[1:], [2], [""], [""])]
    torch.testing.assert_close(together, torch.cat([output(method, each) for each in alone]), rtol=0, atol=1e-4)


@pytest.mark.parametrize("at_once", [1, 3])
def test_patches_are_blended_as_in_stablesr(at_once):
    latent, hint = uniform(2, 4, 6, 19), uniform(2, 1, 6, 19, seed=1)

    def predict(pieces):
        return pieces[0] * pieces[1].mean((2, 3), keepdim=True)

    total, weights = torch.zeros(2, 4, 6, 19, dtype=torch.float64), torch.zeros(19, dtype=torch.float64)
    weight = torch.exp(-((torch.arange(8.0) - 3.5) ** 2) / (2 * 0.8**2))
    for left in (0, 4, 8, 11):
        total[..., left : left + 8] += weight * predict([latent[..., left : left + 8], hint[..., left : left + 8]])
        weights[left : left + 8] += weight

    def in_patches(places):
        return predict([torch.cat([canvas[..., *place] for place in places]) for canvas in (latent, hint)])

    torch.testing.assert_close(LATENT_PATCHES.blend(in_patches, latent, 8, at_once), (total / weights).float())


def test_only_images_over_the_limit_are_cut_into_patches():
    method, given = make(sampling=Sampling(1, guidance=0, patch_size=16, whole_up_to=32)), observation()
    assert work_done(method, given)["unet"] == 1
    assert work_done(method, observation(32, 40))["unet"] == 3 * 4


def test_a_huge_image_goes_through_the_vae_in_tiles():
    autoencoder, image = shared_backbone().autoencoder, uniform(1, 3, 8, 1928)
    widths = []
    with autoencoder.vae.encoder.register_forward_pre_hook(lambda _, inputs: widths.append(inputs[0].shape[-1])):
        assert autoencoder.decode(autoencoder.encode(image)).shape == image.shape
    assert widths == [1280, 968, 8]


@pytest.mark.parametrize("size", [(1, 1), (9, 43)])
def test_any_size_comes_back_at_that_size(size):
    prediction = separate(make(sampling=Sampling(2, patch_size=24)), observation(*size), "32-true")
    assert prediction.transmission.shape == (1, 3, *size)


def test_saved_steps_show_the_conditions_and_change_nothing():
    method, given = make(sampling=Sampling(5, look_ahead=False)), observation()
    plain = output(method, given)
    method.sampling = replace(method.sampling, save_every=3)
    with torch.no_grad():
        prediction = method.separate(given)
    pictures = prediction.intermediates
    assert list(pictures) == [
        f"step00{n}-{kind}" for n in (1, 4, 5) for kind in ("colour", "structure", "transmission")
    ]
    assert torch.equal(prediction.transmission, plain)
    assert torch.equal(pictures["step005-transmission"], plain)
    assert torch.equal(pictures["step001-colour"], given.mixture)
    assert (pictures["step005-colour"] <= given.mixture).all()
    assert not torch.equal(pictures["step005-colour"], given.mixture)


def test_temperature_scales_the_starting_noise(monkeypatch):
    cooled = output(make(sampling=Sampling(steps=3, temperature=0.25)))
    method = make(sampling=Sampling(steps=3))
    assert (output(method) - cooled).abs().max() > 1e-2
    monkeypatch.setattr("sirr_bench.data.randomness.normal_like", lambda *given: normal_like(*given) / 4)
    assert output(method).equal(cooled)
