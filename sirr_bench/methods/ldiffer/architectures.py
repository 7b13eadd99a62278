"""The shapes of Stable Diffusion 1.5 and of its two stand-ins, as arguments of diffusers' and transformers' classes."""

from dataclasses import dataclass, replace
from typing import Any

from sirr_bench.methods.latent.architectures import STABLE_DIFFUSION_VAE, text_encoder_of, vae_of

#: Stable Diffusion's noise schedule, which the stand-ins share.
SCHEDULER = {
    "beta_start": 0.00085,
    "beta_end": 0.012,
    "beta_schedule": "scaled_linear",
    "steps_offset": 1,
    "clip_sample": False,
}


@dataclass(frozen=True)
class Architecture:
    vae: dict[str, Any]
    unet: dict[str, Any]
    text_encoder: dict[str, Any]
    prediction_type: str = "epsilon"


def _stand_in(vae_widths: tuple[int, ...], unet_width: int, text_width: int, channels: int = 4) -> Architecture:
    """A U-Net of two scales, whose only attention is in its middle block."""
    unet = {
        "in_channels": channels,
        "out_channels": channels,
        "block_out_channels": (unet_width, unet_width),
        "down_block_types": ("DownBlock2D",) * 2,
        "up_block_types": ("UpBlock2D",) * 2,
        "layers_per_block": 1,
        "norm_num_groups": 4,
        "attention_head_dim": 2,
        "cross_attention_dim": text_width,
    }
    vae = vae_of(vae_widths, latent_channels=channels, norm_num_groups=2, mid_block_add_attention=False)
    return Architecture(vae, unet, text_encoder_of(text_width, layers=1, heads=2))


#: What is not named here is the classes' default.
SD15 = Architecture(
    STABLE_DIFFUSION_VAE,
    {"cross_attention_dim": 768, "sample_size": 64},
    text_encoder_of(768, layers=12, heads=12, vocab_size=49408),
)
#: It predicts v: Eq. 3 multiplies an error in the noise by up to 15, and so small a network would lose the colours.
SMALL = replace(_stand_in((16, 32, 32), unet_width=64, text_width=32, channels=8), prediction_type="v_prediction")
DEBUG = _stand_in((4, 4, 8, 8), unet_width=16, text_width=8)
