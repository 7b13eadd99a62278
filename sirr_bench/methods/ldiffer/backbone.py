"""The frozen latent diffusion model that L-DiffER steers, and its folder in diffusers' format."""

import hashlib
import math
from pathlib import Path
from typing import Any, Self

import torch
from torch import Tensor, nn

from sirr_bench.errors import require
from sirr_bench.methods.latent import libraries
from sirr_bench.methods.latent.autoencoder import Autoencoder, autocast_dtype
from sirr_bench.methods.latent.prompts import embed, require_vocabulary
from sirr_bench.methods.latent.sources import load_part
from sirr_bench.methods.latent.stand_ins import letter_vocabulary, signed_uniform
from sirr_bench.methods.ldiffer.architectures import SCHEDULER, Architecture
from sirr_bench.methods.ldiffer.diffusion import TIMESTEPS, Diffusion
from sirr_bench.methods.linear import Linear, replace_linear_layers

#: The subfolders of a backbone, and the class that reads each.
PARTS = {
    "vae": "diffusers.AutoencoderKL",
    "unet": "diffusers.UNet2DConditionModel",
    "text_encoder": "transformers.CLIPTextModel",
    "tokenizer": "transformers.CLIPTokenizer",
    "scheduler": "diffusers.DDIMScheduler",
}
#: Not the VAE's doubling convolution, which adds up its weights before they are rounded.
_ROUNDED_LAYERS = nn.Conv2d, nn.Linear, Linear


class Backbone(nn.Module):
    def __init__(
        self, vae: Any, unet: Any, text_encoder: Any, tokenizer: Any, scheduler: Any, folder: Path | None = None
    ) -> None:
        super().__init__()
        self.autoencoder, self.unet, self.text_encoder = Autoencoder(vae), unet, text_encoder
        self.tokenizer, self.scheduler, self.folder = tokenizer, scheduler, folder
        replace_linear_layers(unet)
        self.diffusion = Diffusion(scheduler)
        self._stored_as = torch.float32
        self.requires_grad_(False).eval()

    @classmethod
    def load(cls, folder: Path) -> Self:
        backbone = cls(**{part: load_part(folder, part, name) for part, name in PARTS.items()}, folder=folder)
        schedule, unet = backbone.scheduler.config, backbone.unet.config
        require(
            schedule.prediction_type in ("epsilon", "v_prediction")
            and schedule.num_train_timesteps == TIMESTEPS
            and unet.in_channels == backbone.autoencoder.channels
            and unet.addition_embed_type is None,
            f"The backbone in {folder} is not of Stable Diffusion 1.5's kind: L-DiffER needs a U-Net that predicts the "
            f"noise or v over {TIMESTEPS} timesteps from one latent and one text encoder. Choose another backbone.",
        )
        require(
            backbone.scheduler.alphas_cumprod[-1] > 0,
            f"The backbone in {folder} leaves no signal at its last timestep (rescale_betas_zero_snr), and L-DiffER's "
            "Eq. 3 divides by that. Choose another backbone.",
        )
        require_vocabulary(backbone.tokenizer, backbone.text_encoder, folder)
        return backbone

    @classmethod
    @libraries.quietly()
    def untrained(cls, architecture: Architecture) -> Self:
        """Random weights that are the same on every machine; under `torch.device("meta")`, only their shapes."""
        tokenizer = libraries.find(PARTS["tokenizer"])(vocab=letter_vocabulary(), merges=[], model_max_length=77)
        tokens = {name: getattr(tokenizer, name) for name in ("vocab_size", "bos_token_id", "eos_token_id")}
        text_config = libraries.find("transformers.CLIPTextConfig")(**tokens | architecture.text_encoder)
        backbone = cls(
            libraries.find(PARTS["vae"])(**architecture.vae),
            libraries.find(PARTS["unet"])(**architecture.unet),
            libraries.find(PARTS["text_encoder"])(text_config),
            tokenizer,
            libraries.find(PARTS["scheduler"])(**SCHEDULER, prediction_type=architecture.prediction_type),
        )
        for name, parameter in backbone.named_parameters():
            if parameter.ndim > 1 and not parameter.is_meta:
                layer = name.removeprefix("text_encoder.text_model").removeprefix("text_encoder")
                parameter.copy_(signed_uniform(parameter.shape, layer) / math.sqrt(parameter[0].numel()))
            elif name.endswith("bias"):
                parameter.zero_()
        return backbone

    @libraries.quietly()
    def save(self, folder: Path) -> None:
        """Write a folder that `load` and diffusers' own pipelines read."""
        parts = (self.autoencoder.vae, self.unet, self.text_encoder, self.tokenizer, self.scheduler)
        pipeline = libraries.find("diffusers.StableDiffusionPipeline")(
            **dict(zip(PARTS, parts, strict=True)),
            safety_checker=None,
            feature_extractor=None,
            requires_safety_checker=False,
        )
        pipeline.save_pretrained(folder)

    def train(self, mode: bool = True) -> Self:
        return super().train(False)

    def embed(self, prompts: list[str]) -> Tensor:
        return embed(self.tokenizer, self.text_encoder, prompts)

    def fingerprint(self) -> Tensor:
        """Eight bytes that tell sets of weights apart, whatever their folder, and whether kept as float32 or 16."""
        heads = (parameter.flatten()[:256].half().cpu().numpy().tobytes() for parameter in self.parameters())
        return torch.tensor(list(hashlib.blake2b(b"".join(sorted(heads)), digest_size=8).digest()), dtype=torch.uint8)

    def match_autocast(self, device: torch.device) -> None:
        """Keep the weights in the type that autocast would otherwise convert them to at every call."""
        dtype = autocast_dtype(device)
        if dtype == self._stored_as:
            return
        with torch.inference_mode(False):  # or weights converted during validation could not be trained through
            if self._stored_as != torch.float32:
                assert self.folder, "The weights are rounded, and there is no folder to read them from again."
                self.float().load_state_dict(self.load(self.folder).state_dict())
            for part in (self.unet, self.text_encoder) if dtype == torch.float16 else (self,):
                for layer in part.modules():
                    if type(layer) in _ROUNDED_LAYERS:
                        layer.to(dtype)
        self._stored_as = dtype
