"""Removing reflections from photographs that have no ground truth."""

import warnings
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import get_args

import torch
from PIL import Image
from tqdm import tqdm

from sirr_bench._system.hardware import Precision, default_device, default_precision
from sirr_bench.batch import Observation, Prediction
from sirr_bench.checkpoints.format import Checkpoint, checkpoint_path
from sirr_bench.config.files import Config
from sirr_bench.config.settings import build
from sirr_bench.data.sets.layouts import unlabelled
from sirr_bench.data.sets.samples import Sample
from sirr_bench.errors import UserError, require
from sirr_bench.images import as_photograph, read_photograph, to_pixels, to_tensor, write_pixels
from sirr_bench.methods.base import Method
from sirr_bench.methods.inference import observe, separate
from sirr_bench.training.trainer import make_ready


@dataclass
class Predicting:
    """How the method is run.

    Args:
        prompt: What is behind the glass, for methods that read language. By default, each image's caption.
        negative_prompt: What is reflected.
        tile: Separate larger images in tiles of this side. By default the method's own choice; 0 for never.
        precision: By default bf16 where the hardware has it natively.
        seed: With an image's id, it decides the noise of diffusion methods.
        save_reflection: Also write each reflection layer, under reflections/.
        overwrite: Replace outputs that are already in --out. Inputs are never replaced.
    """

    prompt: str | None = None
    negative_prompt: str | None = None
    tile: int | None = None
    precision: Precision | None = None
    seed: int = 0
    save_reflection: bool = False
    overwrite: bool = False


def load_method(checkpoint: Checkpoint, model: Config | None = None) -> Method:
    """The checkpoint's method, ready for `methods.inference.separate`. `model` replaces its config's section."""
    method = build({"model": model or checkpoint.origin.config["model"]}).model
    make_ready(method, checkpoint)
    return method.to(default_device()).eval()


class Remover:
    """A trained model as a function from a PIL image to the cleaned one.

    Args:
        checkpoint: A checkpoint, an exported file, or `bundled`, whose weights are for non-commercial research.
        tile: As for `predict`.
        precision: As for `predict`.
        seed: It decides the noise of diffusion methods.
    """

    def __init__(
        self,
        checkpoint: str | Path = "bundled",
        *,
        tile: int | None = None,
        precision: Precision | None = None,
        seed: int = 0,
    ) -> None:
        known = get_args(Precision)
        require(precision in (None, *known), f"The precision must be one of {', '.join(known)}, not {precision}.")
        path = checkpoint_path(checkpoint) if isinstance(checkpoint, str) else checkpoint
        # Building a method seeds torch, and the caller's random numbers are not ours to change.
        with torch.random.fork_rng(devices=range(torch.cuda.device_count())):
            self.method = load_method(Checkpoint.read(path))
        self.options = Predicting(tile=tile, precision=precision, seed=seed)
        for caveat in self.method.caveats():
            warnings.warn(caveat, stacklevel=2)

    def __call__(self, image: Image.Image, prompt: str = "", negative_prompt: str = "") -> Image.Image:
        """An upright RGB image of the same size, with the colour profile kept."""
        _require_language(self.method, prompt, negative_prompt)
        pixels, profile = as_photograph(image)
        observation = observe(to_tensor(pixels), "", self.options.seed, prompt, negative_prompt)
        cleaned = Image.fromarray(to_pixels(_separate(self.method, observation, self.options).transmission))
        if profile:
            cleaned.info["icc_profile"] = profile
        return cleaned


def find_inputs(source: Path, out: Path, options: Predicting) -> list[Sample]:
    """The images of a file or folder, once it is certain that writing their outputs loses nothing."""
    samples = list(unlabelled(source).samples)
    if source.is_dir() and source.resolve() in out.resolve().parents:  # earlier outputs are no inputs
        require(
            not options.overwrite,
            f"{out} is inside {source}, so --overwrite could replace an input. Choose another --out.",
        )
        samples = [sample for sample in samples if out.resolve() not in sample.mixture.resolve().parents]
    inputs = {sample.mixture.resolve() for sample in samples}
    for sample in samples:
        for path in _output_paths(out, sample)[: 1 + options.save_reflection]:
            require(path.resolve() not in inputs, f"Writing {path} would replace an input. Choose another --out.")
            require(options.overwrite or not path.exists(), f"{path} exists. Choose another --out, or add --overwrite.")
    return samples


def predict(method: Method, samples: list[Sample], out: Path, options: Predicting) -> Iterator[UserError]:
    """Write `<out>/<id>.png` for each image, and yield the error of each that fails, so that the rest go on."""
    _require_language(method, options.prompt, options.negative_prompt)
    for sample in tqdm(samples, desc="Predicting", unit="image", leave=False, delay=2):
        try:
            _predict_one(method, sample, out, options)
        except UserError as error:
            yield UserError(f"{sample.id}: {error}")


def _predict_one(method: Method, sample: Sample, out: Path, options: Predicting) -> None:
    pixels, profile = read_photograph(sample.mixture)
    prompt = sample.prompt if options.prompt is None else options.prompt
    negative_prompt = sample.negative_prompt if options.negative_prompt is None else options.negative_prompt
    observation = observe(to_tensor(pixels), sample.id, options.seed, prompt, negative_prompt)
    prediction = _separate(method, observation, options)
    transmission_path, reflection_path = _output_paths(out, sample)
    write_pixels(transmission_path, to_pixels(prediction.transmission), profile)
    if options.save_reflection:
        write_pixels(reflection_path, to_pixels(prediction.reflection_of(observation.mixture)), profile)
    for label, picture in prediction.intermediates.items():
        write_pixels(out / "intermediates" / sample.id / f"{label}.png", to_pixels(picture))


def _separate(method: Method, observation: Observation, options: Predicting) -> Prediction:
    tile = method.tile_size if options.tile is None else options.tile
    return separate(method, observation, options.precision or default_precision(method.device), tile)


def _require_language(method: Method, *prompts: str | None) -> None:
    require(
        method.reads_prompts or not any(prompts),
        f"{type(method).__name__} does not read language. Leave out the prompt and the negative prompt.",
    )


def _output_paths(out: Path, sample: Sample) -> tuple[Path, Path]:
    return out / f"{sample.id}.png", out / "reflections" / f"{sample.id}.png"
