"""The trained part: two condition encoders, and the ControlNet branches that carry their hints into the U-Net."""

from dataclasses import dataclass
from typing import Any, Literal

from torch import Tensor, nn

from sirr_bench.methods.latent import libraries
from sirr_bench.methods.ldiffer.backbone import Backbone
from sirr_bench.methods.ldiffer.conditions import Conditions
from sirr_bench.methods.linear import replace_linear_layers

#: ControlNet's condition encoder halves the image between these. A VAE that halves less often uses the first few.
ENCODER_WIDTHS = (16, 32, 96, 256)
_CONTROLNET = "diffusers.models.controlnets.controlnet"


@dataclass(frozen=True)
class Design:
    """How the conditions enter the U-Net.

    Args:
        colour_encoder: The frozen `vae` encoder, or a `condition` encoder like the structure's (Table 4).
        structure_condition: Without it there is one branch, for colour, as in ControlNet.
        single_branch: One trainable copy takes the sum of both hints (Table 4).
    """

    colour_encoder: Literal["vae", "condition"] = "vae"
    structure_condition: bool = True
    single_branch: bool = False


class Branches(nn.Module):
    """A hint is a condition encoded to the latent's size and the width of the U-Net's first layer."""

    def __init__(self, backbone: Backbone, design: Design) -> None:
        super().__init__()
        autoencoder, width = backbone.autoencoder, backbone.unet.config.block_out_channels[0]
        widths = ENCODER_WIDTHS[: autoencoder.halvings + 1]
        self._encode_by_vae = autoencoder.encode if design.colour_encoder == "vae" else None
        colour = _zero_conv(autoencoder.channels, width) if self._encode_by_vae else _condition_encoder(widths, width)
        self.encoders = nn.ModuleDict({"colour": colour})
        if design.structure_condition:
            self.encoders["structure"] = _condition_encoder(widths, width)
        count = 1 if design.single_branch else len(self.encoders)
        self.copies = nn.ModuleList(_trainable_copy(backbone.unet) for _ in range(count))

    def hints(self, conditions: Conditions, kinds: list[str] | None = None) -> dict[str, Tensor]:
        """y^c and y^s of Eq. 10, or only the given kinds."""
        images = {kind: getattr(conditions, kind) for kind in kinds or self.encoders}
        if "colour" in images and self._encode_by_vae:
            images["colour"] = self._encode_by_vae(images["colour"])
        return {kind: self.encoders[kind](image) for kind, image in images.items()}

    def steer(self, backbone: Backbone, latent: Tensor, timestep: Tensor, text: Tensor, hints: list[Tensor]) -> Tensor:
        """ε_θ: the frozen U-Net's estimate of the noise, with the residuals of every branch added to its own."""
        hints = [_summed(hints)] if len(self.copies) == 1 else hints
        outputs = [copy(latent, timestep, text, hint) for copy, hint in zip(self.copies, hints, strict=True)]
        skips = zip(*(output.down_block_res_samples for output in outputs), strict=True)
        output = backbone.unet(
            latent,
            timestep,
            text,
            down_block_additional_residuals=[_summed(list(skip)) for skip in skips],
            mid_block_additional_residual=_summed([output.mid_block_res_sample for output in outputs]),
        ).sample
        return backbone.diffusion.noise_from(output.float(), latent, timestep)


def _summed(tensors: list[Tensor]) -> Tensor:
    return sum(tensors[1:], tensors[0])


def _trainable_copy(unet: Any) -> nn.Module:
    controlnet = libraries.find("diffusers.ControlNetModel").from_unet(unet)
    # Hints are encoded outside, so that guidance passes, patches and unrefined steps can share them.
    controlnet.controlnet_cond_embedding = nn.Identity()
    replace_linear_layers(controlnet)
    return controlnet


def _zero_conv(channels: int, width: int) -> nn.Module:
    return libraries.find(f"{_CONTROLNET}.zero_module")(nn.Conv2d(channels, width, 3, padding=1))


def _condition_encoder(widths: tuple[int, ...], width: int) -> nn.Module:
    """ControlNet's, whose last layer starts at zero. The others get the paper's He initialisation."""
    encoder = libraries.find(f"{_CONTROLNET}.ControlNetConditioningEmbedding")(width, block_out_channels=widths)
    for layer in (encoder.conv_in, *encoder.blocks):
        nn.init.kaiming_normal_(layer.weight)
        nn.init.zeros_(layer.bias)
    return encoder
