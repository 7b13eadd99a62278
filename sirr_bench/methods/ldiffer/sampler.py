"""Algorithm 1: DDIM, with the conditions refined on the way."""

import math
from dataclasses import dataclass

import torch
from torch import Tensor

from sirr_bench.data import randomness
from sirr_bench.errors import require
from sirr_bench.methods.ldiffer.backbone import Backbone
from sirr_bench.methods.ldiffer.branches import Branches
from sirr_bench.methods.ldiffer.conditions import GAMMA, Conditioning, Conditions
from sirr_bench.methods.ldiffer.diffusion import TIMESTEPS, Spacing
from sirr_bench.methods.tiling import LATENT_PATCHES, Place

#: With fewer steps than this, the γ of neighbouring steps are over 0.1 apart.
SHORT_SCHEDULE = 25
MOST_STEPS = TIMESTEPS // 2
#: Patches go through the networks together until they hold this many latent cells.
CELLS_AT_ONCE = 96 * 96


@dataclass(frozen=True)
class Sampling:
    """How an image is sampled. None of it changes training.

    Args:
        steps: DDIM steps.
        spacing: `leading` is Stable Diffusion's grid. `trailing` starts at the last timestep, which suits few steps.
        guidance: λ of Eq. 2, so diffusers' guidance_scale less 1. The paper does not give its value.
        refinement_threshold: While γ is below this, the conditions stay as they are and the VAE is not run. The default
            is half a grey level; 0 refines at every step.
        look_ahead: Refine with the γ of the step that will use the conditions, as training does, in place of the
            current step's. By default, only with fewer than 25 steps.
        patch_size: The side in pixels of the patches in which large images are denoised: the training size.
        whole_up_to: Images with no side longer than this, or than a patch, are denoised whole.
        save_every: Also give the conditions and the pseudo transmission of every so many steps (Figs. 3 and 4).
        temperature: A factor on the starting noise, which the paper leaves at 1. Less gives outputs nearer the mean of
            all that the model holds possible.
    """

    steps: int = 50
    spacing: Spacing = "leading"
    guidance: float = 1.0
    refinement_threshold: float = 0.5 / 255
    look_ahead: bool | None = None
    patch_size: int = 384
    whole_up_to: int = 0
    save_every: int | None = None
    temperature: float = 1.0

    def __post_init__(self) -> None:
        require(1 <= self.steps <= MOST_STEPS, f"sampling.steps must be from 1 to {MOST_STEPS}, not {self.steps}.")
        require(self.guidance >= 0, "sampling.guidance cannot be negative. 0 samples without guidance.")
        require(self.temperature >= 0, "sampling.temperature cannot be negative.")
        require(0 <= self.refinement_threshold <= 1, "sampling.refinement_threshold must be from 0 to 1.")
        require(self.patch_size >= 16, f"sampling.patch_size must be at least 16 pixels, not {self.patch_size}.")
        require(self.save_every is None or self.save_every > 0, "sampling.save_every must be positive, or null.")


class Sampler:
    """The sampling of one batch, with a (positive, negative) pair of prompts for each image."""

    def __init__(
        self, backbone: Backbone, branches: Branches, settings: Sampling, prompts: list[tuple[str, str]]
    ) -> None:
        self.backbone, self.branches, self.settings = backbone, branches, settings
        positive, negative = map(list, zip(*prompts, strict=True))
        self.passes = 2 if settings.guidance and positive != negative else 1
        self.texts = backbone.embed(positive + negative if self.passes == 2 else positive).chunk(self.passes)
        self.pictures: dict[str, Tensor] = {}

    def sample(self, conditioning: Conditioning, seeds: list[int]) -> Tensor:
        settings, diffusion, autoencoder = self.settings, self.backbone.diffusion, self.backbone.autoencoder
        timesteps = diffusion.timesteps(settings.steps, settings.spacing)
        look_ahead = settings.steps < SHORT_SCHEDULE if settings.look_ahead is None else settings.look_ahead
        conditions = conditioning.initial
        hints = self.branches.hints(conditions)
        refined_kinds = [kind for kind in hints if getattr(conditioning.refinement, kind)]
        shape = (len(seeds), autoencoder.channels, *hints["colour"].shape[-2:])
        latent = settings.temperature * randomness.normal_like(hints["colour"].new_empty(shape), seeds, "noise")

        for step, (timestep, following) in enumerate(zip(timesteps, [*timesteps[1:], None], strict=True)):
            noise = self._noise(latent, timestep, list(hints.values()))
            clean = diffusion.denoised(latent, noise, timestep)
            if following is None:
                break
            gamma = float(GAMMA[following if look_ahead else timestep])
            refines = refined_kinds and gamma >= settings.refinement_threshold
            saves = settings.save_every and step % settings.save_every == 0
            if refines or saves:
                pseudo = autoencoder.decode(clean).clamp(0, 1)
            if saves:
                self._save(step, conditions, pseudo)
            if refines:
                conditions = conditioning.refined(pseudo, gamma)
                hints |= self.branches.hints(conditions, refined_kinds)
            latent = diffusion.noised(clean, noise, following)

        transmission = autoencoder.decode(clean)
        if settings.save_every:
            self._save(step, conditions, transmission)
        return transmission

    def _noise(self, latent: Tensor, timestep: int, hints: list[Tensor]) -> Tensor:
        settings, downsampling = self.settings, self.backbone.autoencoder.downsampling
        if max(latent.shape[-2:]) * downsampling <= max(settings.patch_size, settings.whole_up_to):
            return self._guided([latent, *hints], timestep)

        def in_patches(places: list[Place]) -> Tensor:
            patches = [torch.cat([canvas[..., *place] for place in places]) for canvas in (latent, *hints)]
            return self._guided(patches, timestep)

        side = settings.patch_size // downsampling
        cells = len(latent) * math.prod(min(side, length) for length in latent.shape[-2:])
        return LATENT_PATCHES.blend(in_patches, latent, side, at_once=max(1, CELLS_AT_ONCE // cells))

    def _guided(self, canvases: list[Tensor], timestep: int) -> Tensor:
        """Eq. 2, for the latent and its hints. Both passes go in one batch."""
        places = len(canvases[0]) // len(self.texts[0])
        text = torch.cat([text.repeat(places, 1, 1) for text in self.texts])
        latent, *hints = (torch.cat([canvas] * self.passes) for canvas in canvases)
        timesteps = torch.full((len(latent),), timestep, device=latent.device)
        noise = self.branches.steer(self.backbone, latent, timesteps, text, hints)
        positive, *negative = noise.chunk(self.passes)
        return positive + self.settings.guidance * (positive - negative[0]) if negative else positive

    def _save(self, step: int, conditions: Conditions, pseudo: Tensor) -> None:
        """The conditions that a step was given, and the estimate that it made."""
        pictures = {kind: getattr(conditions, kind) for kind in self.branches.encoders} | {"transmission": pseudo}
        self.pictures |= {f"step{step + 1:03d}-{name}": picture.cpu() for name, picture in pictures.items()}
