"""Stable Diffusion's VAE: between images in [0, 1] and scaled latents, both in float32."""

from typing import Any

import torch
from torch import Tensor, nn

from sirr_bench._system.hardware import autocast
from sirr_bench.methods.enlarging import doubled_and_convolved
from sirr_bench.methods.norms import replace_group_norms

#: Larger images go through the VAE in blended tiles of this side, which bounds its memory.
TILE = 1280


class Autoencoder(nn.Module):
    def __init__(self, vae: Any, *, is_tiled: bool = True) -> None:
        super().__init__()
        self.vae = vae
        replace_group_norms(vae)
        for name, layer in vae.named_modules():
            if name.endswith("upsamplers.0"):
                layer.interpolate, layer.conv.__class__ = False, _DoublingConv
        self.halvings: int = len(vae.config.block_out_channels) - 1
        self.downsampling: int = 2**self.halvings
        self.channels: int = vae.config.latent_channels
        if is_tiled:
            vae.tile_sample_min_size, vae.tile_latent_min_size = TILE, TILE // self.downsampling
            vae.enable_tiling()

    def encode(self, image: Tensor) -> Tensor:
        """The posterior's mean."""
        with bf16_or_float32(image.device):
            return self.vae.encode(2 * image - 1).latent_dist.mean.float() * self.vae.config.scaling_factor

    def decode(self, latent: Tensor) -> Tensor:
        """The image is not clamped."""
        with bf16_or_float32(latent.device):
            return (self.vae.decode(latent / self.vae.config.scaling_factor).sample.float() + 1) / 2


class _DoublingConv(nn.Conv2d):
    def forward(self, features: Tensor) -> Tensor:
        return doubled_and_convolved(features, self)


def autocast_dtype(device: torch.device) -> torch.dtype:
    """The type that convolutions and matrix products are being computed in."""
    return torch.get_autocast_dtype(device.type) if torch.is_autocast_enabled(device.type) else torch.float32


def bf16_or_float32(device: torch.device) -> torch.autocast:
    """A VAE's activations can overflow float16."""
    return autocast(device, "bf16-mixed" if autocast_dtype(device) == torch.bfloat16 else "32-true")
