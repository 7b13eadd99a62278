"""L-DiffER on diffusers' own ControlNet pipeline, and in the update of its ControlNet training example.

As there, frozen networks are held in the precision's type and run without autocast. The conditions, the steps at which
they are refined, and the pixel losses are ours.
"""

import torch
from torch import nn
from torch.nn import functional as F

from sirr_bench._system.hardware import no_autocast
from sirr_bench.batch import Prediction
from sirr_bench.data import randomness
from sirr_bench.methods.base import Method
from sirr_bench.methods.latent import libraries
from sirr_bench.methods.latent.autoencoder import autocast_dtype
from sirr_bench.methods.ldiffer.conditions import GAMMA, Conditioning
from tests.methods.ldiffer.references import controlnets


class DiffusersPeer(Method):
    def __init__(self, ours):
        super().__init__()
        backbone = ours.backbone
        self.vae, self.unet = map(_as_diffusers_builds_it, (backbone.autoencoder.vae, backbone.unet))
        self.text_encoder, self.tokenizer = backbone.text_encoder, backbone.tokenizer
        self.controlnets = nn.ModuleList(reversed(controlnets(ours)))  # the pipeline takes its size from the first
        self.scheduler = backbone.scheduler.from_config(backbone.scheduler.config, set_alpha_to_one=True)
        self.sampling, self.pixel_losses, self.size_multiple = ours.sampling, ours.pixel_losses, ours.size_multiple
        self.conditioning = ours.refinement, ours.constraints

    def train(self, mode=True):
        self.controlnets.train(mode)
        return self

    def separate(self, observation):
        dtype = self._cast(self.vae, self.unet, self.text_encoder, *self.controlnets)
        conditioning = Conditioning(observation.mixture, *self.conditioning)
        pipeline = libraries.find("diffusers.StableDiffusionControlNetPipeline")(
            *(self.vae, self.text_encoder, self.tokenizer, self.unet, list(self.controlnets), self.scheduler),
            *(None, None),
            requires_safety_checker=False,
        )
        pipeline.set_progress_bar_config(disable=True)
        noises = []

        def refine(_, step, timestep, tensors):
            latents.append(tensors["latents"])
            gamma = float(GAMMA[int(timestep)])
            if step + 1 == self.sampling.steps or gamma < self.sampling.refinement_threshold:
                return {}
            negative, positive = noises.pop().chunk(2)
            noise = positive + self.sampling.guidance * (positive - negative)
            pseudo = self._decode(self.scheduler.step(noise, timestep, latents[-2]).pred_original_sample)
            images = self._images(conditioning.refined(pseudo.clamp(0, 1), gamma))
            return {"image": [torch.cat([image] * 2) for image in images]}

        with no_autocast(self.device), self.unet.register_forward_hook(lambda *given: noises.append(given[2][0])):
            images = self._images(conditioning.initial)
            latents = [randomness.normal_like(images[1].float(), observation.seeds, "noise").to(dtype)]
            found = pipeline(
                observation.prompts,
                images,
                *observation.mixture.shape[-2:],
                negative_prompt=observation.negative_prompts,
                num_inference_steps=self.sampling.steps,
                guidance_scale=1 + self.sampling.guidance,
                controlnet_conditioning_scale=[1.0, 1.0],
                latents=latents[0],
                callback_on_step_end=refine,
                output_type="latent",
            )
            return Prediction(self._decode(found.images))

    def losses(self, batch):
        dtype, truth = self._cast(self.vae, self.unet, self.text_encoder), batch.transmission
        timestep = randomness.integers(1000, batch.seeds, "timestep", self.device)
        gamma, alpha_bar = (
            each.to(self.device)[timestep].view(-1, 1, 1, 1) for each in (GAMMA, self.scheduler.alphas_cumprod)
        )
        with no_autocast(self.device):
            images = self._images(Conditioning(batch.mixture, *self.conditioning).refined(truth, gamma))
            clean = self._encode(truth).float()
            noise = randomness.normal_like(clean, batch.seeds, "noise")
            latent = self.scheduler.add_noise(clean, noise, timestep).to(dtype)
            tokens = self.tokenizer(batch.prompts, padding="max_length", return_tensors="pt").input_ids
            text = self.text_encoder(tokens.to(self.device)).last_hidden_state
        (down, middle), (other_down, other_middle) = (
            controlnet(latent, timestep, text, image, return_dict=False)
            for controlnet, image in zip(self.controlnets, images, strict=True)
        )
        with no_autocast(self.device):
            estimate = self.unet(
                *(latent, timestep, text),
                down_block_additional_residuals=[(a + b).to(dtype) for a, b in zip(down, other_down, strict=True)],
                mid_block_additional_residual=(middle + other_middle).to(dtype),
            ).sample.float()
            pseudo = self._decode((latent - (1 - alpha_bar).sqrt() * estimate) / alpha_bar.sqrt())
        return {"ldm": F.mse_loss(estimate, noise)} | self.pixel_losses.terms(pseudo, truth, timestep)

    def _cast(self, *networks):
        dtype = autocast_dtype(self.device)
        nn.ModuleList(network for network in networks if network.dtype != dtype).to(dtype)
        return dtype

    def _images(self, conditions):
        return [conditions.structure.to(self.vae.dtype), self._encode(conditions.colour)]

    def _encode(self, image):
        return self.vae.encode((2 * image - 1).to(self.vae.dtype)).latent_dist.mean * self.vae.config.scaling_factor

    def _decode(self, latent):
        return self.vae.decode(latent.to(self.vae.dtype) / self.vae.config.scaling_factor).sample.float() / 2 + 0.5


def _as_diffusers_builds_it(network):
    """With its weights, and none of our layers or hooks."""
    with torch.device("meta"):
        fresh = type(network).from_config(network.config)
    fresh.load_state_dict(network.state_dict(), assign=True)
    return fresh.requires_grad_(False).eval()
