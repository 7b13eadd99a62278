"""The only image reader and writer."""

from pathlib import Path

import numpy as np
import torch
from numpy.typing import NDArray
from PIL import Image, ImageOps
from torch import Tensor

from sirr_bench.errors import UserError
from sirr_bench.files import atomic_path

Pixels = NDArray[np.uint8]  # height × width × RGB

SUFFIXES = frozenset({".jpg", ".jpeg", ".png", ".webp", ".tif", ".tiff", ".bmp", ".heic", ".heif"})


def list_images(folder: Path, *, recursive: bool = False) -> list[Path]:
    """The image files in `folder`, sorted, without hidden files."""
    paths = folder.rglob("*") if recursive else folder.iterdir()
    return sorted(path for path in paths if path.suffix.lower() in SUFFIXES and not path.name.startswith("."))


def read_pixels(path: Path) -> Pixels:
    try:
        with Image.open(path) as image:
            return np.array(ImageOps.exif_transpose(image).convert("RGB"))
    except OSError as error:
        raise UserError(f"Cannot read the image {path}: {error}") from error


def read_photograph(path: Path) -> tuple[Pixels, bytes | None]:
    """A user's photograph, and the colour profile to write with whatever is made from it."""
    return read_pixels(path), None


def write_pixels(path: Path, pixels: Pixels, profile: bytes | None = None) -> None:
    """Write a PNG atomically."""
    with atomic_path(path) as partial:
        Image.fromarray(pixels).save(partial, format="PNG", compress_level=1, icc_profile=profile)


def to_tensor(pixels: Pixels) -> Tensor:
    """One image as a 1×3×H×W float32 tensor in [0, 1]."""
    return torch.from_numpy(pixels).permute(2, 0, 1)[None] / 255


def to_pixels(image: Tensor) -> Pixels:
    """One image, 3×H×W or 1×3×H×W, clipped and rounded to 8 bits."""
    levels = (image.detach().float().clamp(0, 1) * 255).round().to(torch.uint8)
    return levels.reshape(levels.shape[-3:]).permute(1, 2, 0).contiguous().cpu().numpy()


def round_to_8_bits(images: Tensor) -> Tensor:
    """The values that `images` would have after being saved and read again."""
    return (images.clamp(0, 1) * 255).round() / 255
