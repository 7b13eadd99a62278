"""Pretraining a small stand-in for Stable Diffusion on photographs: first its VAE, then its U-Net."""

from collections.abc import Callable, Sequence
from dataclasses import asdict, dataclass
from pathlib import Path

import torch
from torch import Tensor, nn
from torch.nn import functional as F
from tqdm import tqdm

from sirr_bench._system import hardware
from sirr_bench._system.files import durable_file
from sirr_bench.checkpoints.foreign import read_foreign
from sirr_bench.data import randomness
from sirr_bench.data.photos import Photo
from sirr_bench.data.synthesis.pairs import PhotoPairs
from sirr_bench.errors import require
from sirr_bench.methods.ldiffer.architectures import SMALL
from sirr_bench.methods.ldiffer.backbone import Backbone
from sirr_bench.methods.ldiffer.diffusion import TIMESTEPS
from sirr_bench.methods.ldiffer.prompts import dropped
from sirr_bench.methods.ldiffer.sources import write_stand_in

VAE_BATCH, UNET_BATCH = 8, 32
LEARNING_RATE = 2e-3
KL_WEIGHT = 1e-3
PROMPT_DROPOUT = 0.1
SAVE_EVERY = 250


@dataclass(frozen=True)
class Pretraining:
    """How a stand-in backbone is pretrained.

    Args:
        size: The side of the crops, a multiple of 4.
        vae_steps: Updates of the VAE.
        unet_steps: Updates of the U-Net.
        seed: Chooses the crops and the noise.
    """

    size: int = 32
    vae_steps: int = 8000
    unet_steps: int = 4000
    seed: int = 0


def pretrain(photos: Sequence[Photo], folder: Path, settings: Pretraining) -> None:
    """Write a backbone to `folder`. If stopped, it goes on from the state that it keeps beside the folder."""
    require(not folder.exists() or not any(folder.iterdir()), f"{folder} is not empty. Remove it, or choose another.")
    require(settings.size % 4 == 0, f"The crops' size must be a multiple of 4, not {settings.size}.")
    require(min(settings.vae_steps, settings.unet_steps) > 0, "vae_steps and unet_steps must be positive.")
    run = _Run(photos, folder.absolute(), settings)
    backbone = run.backbone
    run.train("VAE", backbone.autoencoder, run.vae_loss, settings.vae_steps)
    run.scale_latents()
    run.train("U-Net", backbone.unet, run.unet_loss, settings.unet_steps)
    description = f"a small stand-in pretrained on {settings.size} px crops of {len(photos)} photographs"
    write_stand_in(backbone.to("cpu", memory_format=torch.contiguous_format), folder, description)
    for stage in ("VAE", "U-Net"):
        run.state_file(stage).unlink()


class _Run:
    def __init__(self, photos: Sequence[Photo], folder: Path, settings: Pretraining) -> None:
        self.pairs, self.folder, self.seed = PhotoPairs(photos, settings.size), folder, settings.seed
        self.identity = asdict(settings) | {"photos": [photo.id for photo in photos]}
        self.device = hardware.default_device()
        self.backbone = Backbone.untrained(SMALL).to(self.device, memory_format=torch.channels_last)  # type: ignore[call-overload]

    def state_file(self, stage: str) -> Path:
        return self.folder.with_name(f"{self.folder.name}.{stage.lower()}.pt")

    def train(self, stage: str, network: nn.Module, loss_at: Callable[[int], Tensor], steps: int) -> None:
        optimizer = torch.optim.Adam(network.requires_grad_().parameters(), betas=(0.9, 0.99), fused=True)
        file, done = self.state_file(stage), 0
        if file.exists():
            state = read_foreign(file)
            require(
                state.get("identity") == self.identity,
                f"{file} is from a pretraining with other photographs or settings. Remove it, or choose another.",
            )
            network.load_state_dict(state["network"])
            optimizer.load_state_dict(state["optimizer"])
            done = state["done"]
        progress = tqdm(range(done, steps), stage, steps, initial=done, unit="update", mininterval=1)
        for step in progress:
            optimizer.param_groups[0]["lr"] = LEARNING_RATE * min((step + 1) / 100, 1, 2 * (1 - step / steps))
            with hardware.autocast(self.device, hardware.default_precision(self.device)):
                loss = loss_at(step)
            loss.backward()
            nn.utils.clip_grad_norm_(network.parameters(), 1, error_if_nonfinite=True, foreach=True)
            optimizer.step()
            optimizer.zero_grad()
            if (step + 1) % SAVE_EVERY == 0 or step + 1 == steps:
                progress.set_postfix(loss=loss.item(), refresh=False)
                state = {"network": network.state_dict(), "optimizer": optimizer.state_dict()}
                with durable_file(file) as stream:
                    torch.save(state | {"identity": self.identity, "done": step + 1}, stream)
        network.requires_grad_(False)

    def crops(self, count: int, *name: int | str) -> tuple[Tensor, list[str], list[int]]:
        """Images, their captions, and a seed for each."""
        seeds = [randomness.derive_seed(self.seed, *name, index) for index in range(count)]
        pairs = [self.pairs.draw(seed) for seed in seeds[::2]]
        images = torch.stack([image for pair in pairs for image in (pair.front, pair.back)]).to(self.device) / 255
        return images, [caption for pair in pairs for caption in (pair.prompt, pair.negative_prompt)], seeds

    def vae_loss(self, step: int) -> Tensor:
        images, _, seeds = self.crops(VAE_BATCH, "vae", step)
        vae, signed = self.backbone.autoencoder.vae, 2 * images - 1
        posterior = vae.encode(signed).latent_dist
        latent = posterior.mean + posterior.std * randomness.normal_like(posterior.mean, seeds, "posterior")
        divergence = posterior.kl().float().mean() / latent[0].numel()
        return F.l1_loss(vae.decode(latent).sample.float(), signed) + KL_WEIGHT * divergence

    def scale_latents(self) -> None:
        """To unit variance, as Stable Diffusion's 0.18215 does."""
        autoencoder = self.backbone.autoencoder
        spread = autoencoder.encode(self.crops(256, "scale")[0]).std().item()
        autoencoder.vae.register_to_config(scaling_factor=autoencoder.vae.config.scaling_factor / spread)

    def unet_loss(self, step: int) -> Tensor:
        images, captions, seeds = self.crops(UNET_BATCH, "unet", step)
        clean = self.backbone.autoencoder.encode(images)
        noise = randomness.normal_like(clean, seeds, "noise")
        timestep = randomness.integers(TIMESTEPS, seeds, "timestep", self.device)
        text = self.backbone.embed(dropped(captions, seeds, PROMPT_DROPOUT))
        estimate = self.backbone.unet(self.backbone.diffusion.noised(clean, noise, timestep), timestep, text).sample
        return F.mse_loss(estimate.float(), noise)
