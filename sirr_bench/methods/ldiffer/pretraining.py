"""The two stages in which a small stand-in for Stable Diffusion is pretrained: its VAE, then the rest."""

import torch
from torch import Tensor
from torch.nn import functional as F

from sirr_bench.batch import Batch
from sirr_bench.data import randomness
from sirr_bench.methods.base import Method
from sirr_bench.methods.ldiffer.backbone import Backbone
from sirr_bench.methods.ldiffer.diffusion import TIMESTEPS
from sirr_bench.methods.ldiffer.prompts import dropped

KL_WEIGHT = 1e-3
PROMPT_DROPOUT = 0.1


def photographs(batch: Batch) -> tuple[Tensor, list[str], list[int]]:
    """Both layers of each sample, with their captions and a seed for each."""
    seeds = [randomness.derive_seed(seed, layer) for layer in range(2) for seed in batch.seeds]
    return torch.cat([batch.transmission, batch.reflection]), batch.prompts + batch.negative_prompts, seeds


class _Pretraining(Method):
    """It trains some parts of a backbone, and separates nothing."""

    parts: tuple[str, ...]

    def __init__(self, backbone: Backbone) -> None:
        super().__init__()
        self.backbone = backbone.requires_grad_(False)
        for part in self.parts:
            backbone.get_submodule(part).requires_grad_()


class VaeStage(_Pretraining):
    parts = ("autoencoder",)

    def losses(self, batch: Batch) -> dict[str, Tensor]:
        images, _, seeds = photographs(batch)
        vae, signed = self.backbone.autoencoder.vae, 2 * images - 1
        posterior = vae.encode(signed).latent_dist
        latent = posterior.mean + posterior.std * randomness.normal_like(posterior.mean, seeds, "posterior")
        return {
            "reconstruction": F.l1_loss(vae.decode(latent).sample.float(), signed),
            "divergence": KL_WEIGHT * posterior.kl().float().mean() / latent[0].numel(),
        }


class UNetStage(_Pretraining):
    parts = "unet", "text_encoder"

    def losses(self, batch: Batch) -> dict[str, Tensor]:
        images, captions, seeds = photographs(batch)
        clean = self.backbone.autoencoder.encode(images)
        noise = randomness.normal_like(clean, seeds, "noise")
        timestep = randomness.integers(TIMESTEPS, seeds, "timestep", self.device)
        text = self.backbone.embed(dropped(captions, seeds, PROMPT_DROPOUT))
        estimate = self.backbone.unet(self.backbone.diffusion.noised(clean, noise, timestep), timestep, text).sample
        return {"velocity": F.mse_loss(estimate.float(), self.backbone.scheduler.get_velocity(clean, noise, timestep))}
