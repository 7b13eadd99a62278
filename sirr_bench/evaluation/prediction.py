"""Removing reflections from photographs that have no ground truth."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path
from typing import get_args

from PIL import Image
from tqdm import tqdm

from sirr_bench._system.hardware import Precision, default_device, default_precision
from sirr_bench.checkpoints.loading import load_model
from sirr_bench.data.sets.samples import Sample
from sirr_bench.errors import UserError, require
from sirr_bench.evaluation.inputs import find_inputs, told_apart
from sirr_bench.evaluation.outputs import Outputs
from sirr_bench.evaluation.room import Room
from sirr_bench.evaluation.submission import Submission, submitting
from sirr_bench.images import as_photograph, read_photograph, stored_size, to_pixels, to_tensor
from sirr_bench.methods.base import Method
from sirr_bench.methods.inference import Flips, observe, require_flips, separate


@dataclass
class Predicted:
    """What `predict` did. The mappings are by input file."""

    folder: Path
    written: dict[Path, Path] = field(default_factory=dict)  # the cleaned image
    failures: dict[Path, str] = field(default_factory=dict)  # why there is none
    tiled_to_fit: dict[Path, int] = field(default_factory=dict)  # the tile's side, where memory decided it
    passed_over: list[Path] = field(default_factory=list)  # files that are no images, or lie outside a set's layers

    def __str__(self) -> str:
        lines = [f"{path} was done in tiles of {side}, to fit in memory." for path, side in self.tiled_to_fit.items()]
        lines += [f"Passed over {path}" for path in self.passed_over]
        count = len(self.written)
        return "\n".join([*lines, f"Wrote {count} of {count + len(self.failures)} images to {self.folder}"])


class Remover:
    """A trained model as a function from a PIL image to the cleaned one.

    Args:
        checkpoint: A checkpoint, an exported file, or `bundled`, whose weights are for non-commercial research. Or a
            method, which is moved to the GPU if there is one, and put in evaluation mode.
        tile: As for `predict`.
        flips: As for `predict`.
        precision: As for `predict`.
        seed: It decides the noise of diffusion methods.
        compile: As for `predict`.
    """

    def __init__(
        self,
        checkpoint: str | Path | Method = "bundled",
        *,
        tile: int | None = None,
        flips: Flips | None = None,
        precision: Precision | None = None,
        seed: int = 0,
        compile: bool = False,
    ) -> None:
        require_flips(flips)
        method = checkpoint if isinstance(checkpoint, Method) else load_model(checkpoint)
        method.prepare()
        if compile:
            method.compile()
        self.method, self.flips = method.to(default_device()).eval(), flips
        self.tile, self.precision, self.seed = tile, _precision_for(self.method, precision), seed

    def __call__(self, image: Image.Image, prompt: str = "", negative_prompt: str = "") -> Image.Image:
        """An upright RGB image of the same size, with the colour profile kept."""
        self.method.require_language(prompt, negative_prompt)
        pixels, profile = as_photograph(image)
        tile = Room(self.method, self.precision, self.flips).tile_for(image.size, self.tile)
        observation = observe(to_tensor(pixels), "", self.seed, prompt, negative_prompt)
        cleaned = Image.fromarray(
            to_pixels(separate(self.method, observation, self.precision, tile, flips=self.flips).transmission)
        )
        if profile:
            cleaned.info["icc_profile"] = profile
            cleaned.encoderinfo = {"icc_profile": profile}  # JPEG's writer does not look in `info`
        return cleaned


def predict(
    input: str | Path,
    out: str | Path,
    *,
    ckpt_path: str | Path | Method = "bundled",
    prompt: str | None = None,
    negative_prompt: str | None = None,
    tile: int | None = None,
    flips: Flips | None = None,
    precision: Precision | None = None,
    seed: int = 0,
    compile: bool = False,
    save_reflection: bool = False,
    overwrite: bool = False,
) -> Predicted:
    """Clean an image, or each image under a folder, and write it as `<out>/<id>.png`.

    A file that cannot be cleaned is listed in the result, and the rest go on. What would stop them all, or would
    replace a file unasked, raises `UserError` before anything is written.

    Args:
        input: An image, a folder of them, a set file or a list.
        out: The folder for <id>.png. A name that ends in .zip is a submission to the NTIRE challenge: JPEGs under the
            inputs' names, written only if every image is cleaned.
        ckpt_path: A checkpoint, an exported file, a released model's name, or a method that is already loaded.
        prompt: What is behind the glass, for methods that read language. By default, each image's caption.
        negative_prompt: What is reflected.
        tile: Separate larger images in tiles of this side; 0 for never. By default the method's own choice, or
            smaller ones if memory is short.
        flips: Average over the image and its mirror image (`horizontal`), or over `all` four flips.
        precision: By default bf16 where the hardware has it natively.
        seed: With an image's id, it decides the noise of diffusion methods.
        compile: Run the networks through `torch.compile`. A method that is given stays compiled.
        save_reflection: Also write each reflection layer, under reflections/.
        overwrite: Replace outputs that are already in --out. Inputs, and photographs among them, are never replaced.
    """
    require_flips(flips)
    source, out = Path(input).expanduser(), Path(out).expanduser()
    is_submission = out.suffix.lower() == ".zip"
    require(not (is_submission and save_reflection), "A zip holds no reflections. Leave out --save_reflection.")
    method = ckpt_path if isinstance(ckpt_path, Method) else load_model(ckpt_path, device=default_device())
    method.prepare()
    if compile:
        method.compile()
    method.require_language(prompt, negative_prompt)
    room = Room(method, _precision_for(method, precision), flips)
    outputs = Outputs(out, source, save_reflection, overwrite)
    inputs = find_inputs(source, outputs.holds, captions=method.reads_prompts)
    samples = told_apart(inputs.samples, outputs.reserved)
    result = Predicted(outputs.folder, failures=inputs.failures, passed_over=inputs.passed_over)

    def clean(sample: Sample, writer: Outputs | Submission) -> None:
        side = room.tile_for(stored_size(sample.mixture), tile)
        pixels, profile = read_photograph(sample.mixture)
        behind = sample.prompt if prompt is None else prompt
        reflected = sample.negative_prompt if negative_prompt is None else negative_prompt
        observation = observe(to_tensor(pixels), sample.id, seed, behind, reflected)
        del pixels  # a large photograph is held as few times as can be
        prediction = separate(method, observation, room.precision, side, flips=flips)
        reflections = [to_pixels(prediction.reflection_of(observation.mixture))] if save_reflection else []
        del observation
        layers = [to_pixels(prediction.transmission), *reflections]
        steps = {label: to_pixels(picture) for label, picture in prediction.intermediates.items()}
        result.written[sample.mixture] = writer.write(sample, layers, steps, profile)
        if side and side not in (tile, method.tile_size):
            result.tiled_to_fit[sample.mixture] = side

    claim = submitting(out, samples, overwrite=overwrite) if is_submission else outputs.claiming(samples)
    with claim as writer, _evaluating(method):
        for sample in tqdm(samples, desc="Predicting", unit="image", leave=False, delay=2):
            try:
                clean(sample, writer)
            except (UserError, OSError) as error:
                result.failures[sample.mixture] = f"{sample.id}: {error}"
            except (MemoryError, RuntimeError) as error:
                if not isinstance(error, MemoryError) and "can't allocate memory" not in str(error):  # as torch says it
                    raise
                result.failures[sample.mixture] = f"{sample.id}: Memory ran out. Give a smaller --tile."
            if is_submission and result.failures:
                raise UserError(f"{' '.join(result.failures.values())} {out} is not written: it must hold every image.")
    return result


@contextmanager
def _evaluating(method: Method) -> Iterator[None]:
    """A caller's method may be in the middle of its training."""
    modes = {module: module.training for module in method.modules()}
    method.eval()
    try:
        yield
    finally:
        for module, training in modes.items():
            module.training = training


def _precision_for(method: Method, given: Precision | None) -> Precision:
    known = get_args(Precision)
    require(given in (None, *known), f"The precision must be one of {', '.join(known)}, not {given}.")
    return given or default_precision(method.device)
