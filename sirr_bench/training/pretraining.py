"""Pretraining a small stand-in for Stable Diffusion on photographs, as two runs of `fit`."""

import shutil
from dataclasses import asdict, dataclass
from pathlib import Path

import torch

from sirr_bench.config.files import write_config
from sirr_bench.config.yaml_files import read_yaml
from sirr_bench.data.module import ReflectionData
from sirr_bench.data.synthesis.formulas import Linear
from sirr_bench.errors import require
from sirr_bench.methods.base import Method
from sirr_bench.methods.latent.stand_ins import write_stand_in
from sirr_bench.methods.ldiffer.architectures import SMALL
from sirr_bench.methods.ldiffer.backbone import Backbone
from sirr_bench.methods.ldiffer.pretraining import UNetStage, VaeStage, photographs
from sirr_bench.methods.ldiffer.sources import stand_in_note
from sirr_bench.training.fit import fit
from sirr_bench.training.run_folder import newest_checkpoint

VAE_BATCH, UNET_BATCH, SCALING_BATCH = 8, 32, 256  # photographs, two a sample
RECIPE = {
    "optimizer": {"class_path": "sirr_bench.training.muon.Muon", "init_args": {"lr": 4e-3, "weight_decay": 0}},
    "schedule": {"warmup_steps": 100, "linear_from": 0.5},
    "trainer": {"devices": 1, "gradient_clip_val": 1.0},
    "wandb": {"mode": "disabled"},
    "save_every": 250,
}
_UNCHANGED_LAYERS = Linear(blur=(0, 0), transmission_gain=(1, 1), reflection_gain=(1, 1))


@dataclass(frozen=True)
class Pretraining:
    """How a stand-in backbone is pretrained.

    Args:
        size: The side of the crops, a multiple of 4.
        vae_steps: Updates of the VAE.
        unet_steps: Updates of the U-Net.
        seed: Chooses the crops and the noise.
        colour_captions: Learn from captions of each crop's mean colour, in place of the photographs' own.
    """

    size: int = 32
    vae_steps: int = 4000
    unet_steps: int = 2000
    seed: int = 0
    colour_captions: bool = True


def pretrain(photos: str, folder: Path, settings: Pretraining) -> None:
    """Write a backbone to `folder`. If stopped, it goes on from the runs that it keeps beside the folder."""
    require(
        not folder.exists() or not any(folder.iterdir()), f"{folder} is not empty. Move it away, or choose another."
    )
    require(settings.size % 4 == 0, f"The crops' size must be a multiple of 4, not {settings.size}.")
    require(min(settings.vae_steps, settings.unet_steps) > 0, "vae_steps and unet_steps must be positive.")

    def data(batch: int, stream: int) -> ReflectionData:
        return ReflectionData(
            photos=photos,
            recipe=_UNCHANGED_LAYERS,
            crop_size=settings.size,
            batch_size=batch // 2,
            epoch_size=1000 * batch // 2,
            validation_share=0,
            colour_captions=settings.colour_captions,
            seed=3 * settings.seed + stream,
        )

    def train(stage: Method, samples: ReflectionData, steps: int) -> None:
        out = work / type(stage).__name__
        fit(RECIPE, ckpt_path=newest_checkpoint(out), out=out, model=stage, data=samples, trainer={"max_steps": steps})

    scaling, work = data(SCALING_BATCH, 0), folder.absolute().with_name(f"{folder.absolute().name}.pretraining")
    _claim(work, asdict(settings) | {"photos": [photo.id for photo in scaling.photographs]})
    backbone = Backbone.untrained(SMALL)
    train(VaeStage(backbone), data(VAE_BATCH, 1), settings.vae_steps)
    with torch.no_grad():  # latents get unit variance, as by Stable Diffusion's 0.18215
        spread = backbone.autoencoder.encode(photographs(next(iter(scaling.train_dataloader())))[0]).std().item()
    backbone.autoencoder.vae.register_to_config(scaling_factor=backbone.autoencoder.vae.config.scaling_factor / spread)
    train(UNetStage(backbone), data(UNET_BATCH, 2), settings.unet_steps)
    description = f"a small stand-in pretrained on {settings.size} px crops of {len(scaling.photographs)} photographs"
    write_stand_in(backbone.to(memory_format=torch.contiguous_format).save, folder, stand_in_note(description))
    shutil.rmtree(work)


def _claim(work: Path, identity: dict[str, object]) -> None:
    record = work / "pretraining.yaml"
    require(
        read_yaml(record) == identity if record.exists() else not (work.exists() and any(work.iterdir())),
        f"{work} is not from a pretraining with these photographs and settings. Remove it, or choose another --out.",
    )
    write_config(record, identity)
