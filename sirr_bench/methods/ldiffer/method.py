"""L-DiffER as a method: its settings, its training step and its sampling."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

import torch
from torch import Tensor, nn
from torch.nn import functional as F

from sirr_bench.batch import Batch, Observation, Prediction
from sirr_bench.data import randomness
from sirr_bench.errors import require
from sirr_bench.methods.base import Method
from sirr_bench.methods.latent.stand_ins import stand_in_notes
from sirr_bench.methods.ldiffer.architectures import SD15
from sirr_bench.methods.ldiffer.backbone import PARTS, Backbone
from sirr_bench.methods.ldiffer.branches import Branches, Design
from sirr_bench.methods.ldiffer.conditions import GAMMA, Conditioning, Constraints, Refinement
from sirr_bench.methods.ldiffer.diffusion import TIMESTEPS, at
from sirr_bench.methods.ldiffer.losses import PixelLosses
from sirr_bench.methods.ldiffer.prompts import Descriptions, described, dropped
from sirr_bench.methods.ldiffer.sampler import Sampler, Sampling
from sirr_bench.methods.ldiffer.sources import STABLE_DIFFUSION, STAND_INS, locate


class LDiffER(Method):
    """Reflection removal by a language-based diffusion model. The defaults are the paper's full model.

    Args:
        backbone: A model on the Hugging Face hub, or a folder in diffusers' format. `debug` and `small` are stand-ins.
        design: How the conditions enter the U-Net.
        refinement: Which conditions are refined, in training and in sampling.
        constraints: The constraints on the conditions, in training and in sampling.
        pixel_losses: The weights of the losses on the decoded estimate.
        prompt_dropout: The share of training samples that get the empty prompt.
        gradient_checkpointing: Recompute activations in the backward pass, to save memory.
        sampling: The sampler's settings.
        descriptions: Which prompts sampling uses (Fig. 11).
    """

    size_multiple = 8
    tile_size = None
    inference_settings = ("sampling", "descriptions")
    reads_prompts = True
    unsaved_modules = ("backbone",)

    #: Saved with the trained weights, which are of no use on any other backbone.
    fingerprint: Tensor

    def __init__(
        self,
        backbone: str = STABLE_DIFFUSION,
        design: Design = Design(),  # noqa: B008
        refinement: Refinement = Refinement(),  # noqa: B008
        constraints: Constraints = Constraints(),  # noqa: B008
        pixel_losses: PixelLosses = PixelLosses(),  # noqa: B008
        prompt_dropout: float = 0.1,
        gradient_checkpointing: bool = False,
        sampling: Sampling = Sampling(),  # noqa: B008
        descriptions: Descriptions = "both",
        **options: Any,
    ) -> None:
        super().__init__(**options)
        require(0 <= prompt_dropout <= 1, f"prompt_dropout must be from 0 to 1, not {prompt_dropout}.")
        self.backbone_name, self.design = backbone, design
        self.refinement, self.constraints = refinement, constraints
        self.pixel_losses, self.prompt_dropout = pixel_losses, prompt_dropout
        self.gradient_checkpointing = gradient_checkpointing
        self.sampling, self.descriptions = sampling, descriptions

    def configure_model(self) -> None:
        if not hasattr(self, "backbone"):
            self.build_on(Backbone.load(locate(self.backbone_name)))

    def build_on(self, backbone: Backbone) -> None:
        """Take `backbone`, and start new branches from its U-Net."""
        self.backbone, self.branches = backbone, Branches(backbone, self.design)
        self.size_multiple = backbone.autoencoder.downsampling
        self.register_buffer("fingerprint", backbone.fingerprint())
        if self.gradient_checkpointing:
            networks: list[Any] = [backbone.autoencoder.vae, backbone.unet, *self.branches.copies]
            for network in networks:
                network.enable_gradient_checkpointing()

    def compiled_parts(self) -> list[nn.Module]:
        vae = self.backbone.autoencoder.vae
        return [vae.encoder, vae.decoder, self.backbone.unet, *self.branches.copies]

    def losses(self, batch: Batch) -> dict[str, Tensor]:
        """Eq. 16."""
        backbone, truth, seeds = self.backbone, batch.transmission, batch.seeds
        backbone.match_autocast(self.device)
        timestep = randomness.integers(TIMESTEPS, seeds, "timestep", self.device)
        conditioning = Conditioning(batch.mixture, self.refinement, self.constraints)
        hints = self.branches.hints(conditioning.refined(truth, at(GAMMA, timestep, self.device)))  # Eq. 5
        clean = backbone.autoencoder.encode(truth)
        noise = randomness.normal_like(clean, seeds, "noise")
        latent = backbone.diffusion.noised(clean, noise, timestep)
        text = backbone.embed(dropped(batch.prompts, seeds, self.prompt_dropout))
        estimate = self.branches.steer(backbone, latent, timestep, text, list(hints.values()))
        terms = {"ldm": F.mse_loss(estimate, noise)}  # Eq. 1
        if self.pixel_losses.weights:
            pseudo = backbone.autoencoder.decode(backbone.diffusion.denoised(latent, estimate, timestep))  # Eq. 11
            terms |= self.pixel_losses.terms(pseudo, truth, timestep)
        return terms

    def separate(self, observation: Observation) -> Prediction:
        self.backbone.match_autocast(self.device)
        given = zip(observation.prompts, observation.negative_prompts, observation.seeds, strict=True)
        prompts = [described(self.descriptions, *each) for each in given]
        if not self.sampling.guidance:
            prompts = [(positive, "") for positive, _ in prompts]  # the negative one is then not used
        sampler = Sampler(self.backbone, self.branches, self.sampling, prompts)
        conditioning = Conditioning(observation.mixture, self.refinement, self.constraints)
        return Prediction(sampler.sample(conditioning, observation.seeds), None, sampler.pictures, prompts)

    def load_state_dict(self, state_dict: Mapping[str, Any], strict: bool = True, assign: bool = False) -> Any:
        self.configure_model()
        require(
            state_dict.get("fingerprint", self.fingerprint).tolist() == self.fingerprint.tolist(),
            f"These weights were trained on another backbone than the one now at `{self.backbone_name}`. "
            "Give the folder of the one that they were trained on as --model.init_args.backbone.",
        )
        return super().load_state_dict(state_dict, strict, assign)

    def parameter_counts(self) -> tuple[int, int]:
        """Before its backbone is loaded, any but a stand-in is taken to have Stable Diffusion 1.5's shape."""
        if hasattr(self, "backbone"):
            return super().parameter_counts()
        with torch.device("meta"):
            backbone = Backbone.untrained(STAND_INS.get(self.backbone_name, SD15))
            branches = Branches(backbone, self.design)
        frozen, trained = (sum(tensor.numel() for tensor in part.parameters()) for part in (backbone, branches))
        return trained, trained + frozen

    def external_files(self) -> list[Path]:
        folder = locate(self.backbone_name)
        return [folder / part for part in PARTS]

    def caveats(self) -> list[str]:
        folder = self.backbone.folder
        return stand_in_notes(folder) if folder else ["The backbone has random weights."]
