"""The only image reader and writer. Reading is safe from several threads, and does not import torch."""

from __future__ import annotations

import io
import struct
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray
from PIL import Image, ImageCms, UnidentifiedImageError
from PIL.ExifTags import Base as Tag
from PIL.PngImagePlugin import PngInfo

from sirr_bench._system.files import atomic_path
from sirr_bench._system.image_files import SUFFIXES as SUFFIXES
from sirr_bench._system.image_files import list_images as list_images
from sirr_bench._system.image_files import require_readable
from sirr_bench._system.pillow import MAX_PIXELS, open_image, own_settings
from sirr_bench.errors import UserError, require

if TYPE_CHECKING:
    from torch import Tensor

Pixels = NDArray[np.uint8]  # height × width × RGB

NOTE_KEYWORD = "sirr-bench"  # the keyword of a PNG's text chunk
_DAMAGE = (OSError, SyntaxError, IndexError, ValueError, EOFError, RuntimeError, struct.error, ImageCms.PyCMSError)
_UPRIGHTING = {  # by EXIF orientation
    2: Image.Transpose.FLIP_LEFT_RIGHT,
    3: Image.Transpose.ROTATE_180,
    4: Image.Transpose.FLIP_TOP_BOTTOM,
    5: Image.Transpose.TRANSPOSE,
    6: Image.Transpose.ROTATE_270,
    7: Image.Transpose.TRANSVERSE,
    8: Image.Transpose.ROTATE_90,
}


def stored_size(path: Path) -> tuple[int, int]:
    """Width and height from the file's header, without decoding it."""
    with _opened(path) as image:
        return image.size


def read_pixels(path: Path) -> Pixels:
    """An image to score or train on: upright, with its stored values. What has no one RGB reading is refused."""
    with _opened(path) as stored:
        animated = stored.format in {"GIF", "PNG", "WEBP", "AVIF"} and getattr(stored, "is_animated", False)
        require(not animated, f"{path} is an animation. Save the frame that is meant.")
        image = _upright_8_bits(stored, path)
        require(image.mode not in {"CMYK", "LAB"}, f"{path} holds {image.mode} colours. Save it as RGB.")
        require(_alpha(image) is None, f"{path} has transparent pixels, which have no colour. Save it without them.")
        return _rgb(image)


def read_aligned(*paths: Path) -> list[Pixels]:
    """The layers of one sample, which must have one size."""
    layers = [read_pixels(path) for path in paths]
    if len({layer.shape for layer in layers}) > 1:
        sizes = ", ".join(f"{path} is {x.shape[1]}×{x.shape[0]}" for path, x in zip(paths, layers, strict=True))
        raise UserError(f"The layers of one image differ in size: {sizes}. Replace the wrong file.")
    return layers


def read_photograph(path: Path) -> tuple[Pixels, bytes | None]:
    with _opened(path) as stored:
        return _photograph(stored, path)


def read_reduced(path: Path, side: int) -> Image.Image:
    """A photograph, quickly. A JPEG is read to its end, but decoded at as little as an eighth, down to `side`."""
    with _opened(path) as stored:
        if stored.format in {"JPEG", "MPO"}:
            stored.draft(None, (side, side))
        return Image.fromarray(_photograph(stored, path)[0])


def read_note(path: Path) -> str:
    """What `write_pixels` noted in a file: nothing, if it is any other file."""
    try:
        with _opened(path) as image:
            return str(image.info.get(NOTE_KEYWORD, ""))
    except UserError:
        return ""


def as_photograph(image: Image.Image) -> tuple[Pixels, bytes | None]:
    """`read_photograph` for an image that the caller has opened."""
    require(isinstance(image, Image.Image), f"Give a PIL image, as from Image.open, not a {type(image).__name__}.")
    name = getattr(image, "filename", "") or "given"
    with own_settings, _damage_named(name):
        return _photograph(image, name)


def _photograph(stored: Image.Image, name: Path | str) -> tuple[Pixels, bytes | None]:
    """A user's photograph, and the colour profile to write with whatever is made from it.

    RGB values stay in their own colour space. Grey and CMYK go through their profile to sRGB. Transparency shows white.
    """
    profile = stored.info.get("icc_profile") or b""
    image = _upright_8_bits(stored, name)
    alpha = _alpha(image)
    space = profile[16:20]  # the ICC header's colour space field
    if mode := {b"GRAY": "L", b"CMYK": "CMYK"}.get(space):
        srgb = ImageCms.createProfile("sRGB")
        if image.mode.startswith(mode):
            transform = ImageCms.buildTransform(io.BytesIO(profile), srgb, mode, "RGB")
            image = transform.apply(image.convert(mode))
    if alpha is not None:
        image = Image.composite(image.convert("RGBA"), Image.new("RGBA", image.size, "white"), alpha)
    return _rgb(image), profile if space == b"RGB " else None


def write_pixels(path: Path, pixels: Pixels, profile: bytes | None = None, note: str = "") -> None:
    """Write a PNG atomically."""
    text = PngInfo()
    if note:
        text.add_text(NOTE_KEYWORD, note)
    with atomic_path(path) as partial:
        Image.fromarray(pixels).save(partial, format="PNG", compress_level=1, icc_profile=profile, pnginfo=text)


def to_tensor(pixels: Pixels) -> Tensor:
    """One image as a 1×3×H×W float32 tensor in [0, 1]."""
    import torch

    return torch.from_numpy(pixels).permute(2, 0, 1)[None].to(torch.float32, copy=True).div_(255)


def to_pixels(image: Tensor) -> Pixels:
    """One image, 3×H×W or 1×3×H×W, clipped and rounded to 8 bits."""
    rows = image.detach().reshape(image.shape[-3:]).permute(1, 2, 0)
    pixels = np.empty(rows.shape, np.uint8)
    for top in range(0, len(rows), 64):  # in strips, since a photograph can be very large
        pixels[top : top + 64] = rows[top : top + 64].float().clamp(0, 1).mul_(255).round_().byte().cpu().numpy()
    return pixels


def round_to_8_bits(images: Tensor) -> Tensor:
    """The values that `images` would have after being saved and read again."""
    return images.clamp(0, 1).mul_(255).round_().div_(255)


@contextmanager
def _opened(path: Path) -> Iterator[Image.Image]:
    require_readable([path])
    too_large = f"{path} has more than {MAX_PIXELS:,} pixels, which is the limit. Make it smaller."
    try:
        with _damage_named(path), open_image(path) as image:
            require(image.width * image.height <= MAX_PIXELS, too_large)
            require(  # Pillow would round its whites up to black
                image.format != "JPEG2000" or image.mode == "I;16" or _jpeg2000_bits(path) <= 8,
                f"{path} is a JPEG 2000 with more than 8 bits a colour. Convert it to PNG or TIFF.",
            )
            yield image
    except Image.DecompressionBombError as error:
        raise UserError(too_large) from error


@contextmanager
def _damage_named(path: Path | str) -> Iterator[None]:
    try:
        yield
    except UnidentifiedImageError as error:
        raise UserError(f"{path} is damaged, or is in a format that cannot be read. Replace it.") from error
    except _DAMAGE as error:
        raise UserError(f"Cannot read the image {path}: {str(error).strip()}. Replace it with a whole copy.") from error


def _upright_8_bits(image: Image.Image, path: Path | str) -> Image.Image:
    if (image.format, image.mode) == ("PPM", "I"):  # which Pillow scales to 16 bits
        image = image.convert("I;16")
    require(image.mode not in {"I", "F"}, f"{path} holds values of unknown range. Save it with 8 or 16 bits.")
    tiff: Any = getattr(image, "tag_v2", {})
    bits = tiff.get(Tag.BitsPerSample, (16,))
    require(  # Pillow would decode it to noise
        not (tiff.get(Tag.PlanarConfiguration) == 2 and len(bits) > 1 and bits[0] > 8),
        f"{path} stores its 16-bit colours one channel after another. Save it interleaved, or as a PNG.",
    )
    require(not tiff.get(Tag.NewSubfileType, 0) & 1, f"{path} starts with a preview, as raw files do. Convert it.")
    # Pillow only warns, and goes on without the tags that it could not read, or with empty ones.
    if tiff and (tiff.next == tiff.offset or tiff.get(Tag.InterColorProfile) == b""):
        raise EOFError("its list of tags is cut short")
    image.load()  # which turns a TIFF upright, and removes its tag
    # `ImageOps.exif_transpose` also writes the other tags back, and fails on those that cameras get wrong.
    turn = _UPRIGHTING.get(image.getexif().get(Tag.Orientation, 1))
    if image.mode.startswith("I;16"):  # Pillow keeps the high byte of 16-bit colour, but would clip grey to white
        grey = (np.asarray(image) >> (bits[0] - 8)).astype(np.uint8)
        image = Image.fromarray(~grey if tiff.get(Tag.PhotometricInterpretation) == 0 else grey)  # 0: white is zero
    return image if turn is None else image.transpose(turn)


def _jpeg2000_bits(path: Path) -> int:
    """The first channel's depth, from the SIZ segment that starts the codestream."""
    content = path.read_bytes()
    return (content[content.index(b"\xff\x4f\xff\x51") + 42] & 0x7F) + 1


def _alpha(image: Image.Image) -> Image.Image | None:
    """The alpha channel, unless every pixel is opaque."""
    if not image.has_transparency_data:
        return None
    alpha = image.convert("RGBA").getchannel("A")
    return None if alpha.getextrema() == (255, 255) else alpha


def _rgb(image: Image.Image) -> Pixels:
    if image.has_transparency_data:
        image = image.convert("RGBA")  # Pillow warns when a palette with alpha goes straight to RGB
    return np.array(image if image.mode == "RGB" else image.convert("RGB"))
