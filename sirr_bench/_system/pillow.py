"""Opening images with Pillow, whose limits and flags are the whole process's: ours hold only while a file is open."""

import os
import re
import threading
import warnings
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any, cast

from PIL import Image, ImageFile, PngImagePlugin, UnidentifiedImageError

MAX_PIXELS = 256_000_000  # the largest phone sensors have 200 million

# Those that Pillow decodes itself. For EPS it would run Ghostscript.
_FORMATS = ("JPEG", "PNG", "WEBP", "TIFF", "BMP", "AVIF", "GIF", "PPM", "JPEG2000", "QOI", "PSD", "SGI", "SUN")
_BY_SUFFIX_ONLY = {".tga": ("TGA",), ".pcx": ("PCX",), ".dib": ("DIB",)}  # almost any bytes pass for these
_SETTINGS = {
    (Image, "MAX_IMAGE_PIXELS"): MAX_PIXELS,
    (ImageFile, "LOAD_TRUNCATED_IMAGES"): False,  # importing pyiqa turns it on
    (PngImagePlugin, "MAX_TEXT_CHUNK"): 64 * 2**20,  # editors' histories and profiles pass the usual 1 MB
}
# Pillow warns of sizes, which the reader checks itself, and of faults in metadata that is not used.
_QUIET = ("ignore", None, Warning, re.compile(r"PIL\."), 0)


class _OwnSettings:
    """In force from when the first thread enters until the last leaves, which `catch_warnings` cannot do."""

    def __init__(self) -> None:
        self._readers = 0
        self._found: dict[tuple[Any, str], object] = {}
        self._lock = threading.Lock()

    def __enter__(self) -> None:
        with self._lock:
            if not self._readers:
                self._filters = cast(list[object], warnings.filters)
                self._filters.insert(0, _QUIET)
            self._readers += 1
            for setting, own in _SETTINGS.items():
                if getattr(*setting) != own:
                    self._found[setting] = getattr(*setting)
                    setattr(*setting, own)

    def __exit__(self, *_: object) -> None:
        with self._lock:
            self._readers -= 1
            if not self._readers:
                with suppress(ValueError):  # the filters were reset meanwhile
                    self._filters.remove(_QUIET)
                while self._found:
                    setting, found = self._found.popitem()
                    if getattr(*setting) == _SETTINGS[setting]:
                        setattr(*setting, found)

    def unlock(self) -> None:
        """A forked process lacks the thread that held the lock."""
        self._lock = threading.Lock()


own_settings = _OwnSettings()
if hasattr(os, "register_at_fork"):
    os.register_at_fork(after_in_child=own_settings.unlock)


@contextmanager
def open_image(path: Path) -> Iterator[Image.Image]:
    with own_settings, _identified(path) as image:
        yield image


def _identified(path: Path) -> Image.Image:
    try:
        return Image.open(path, formats=_FORMATS + _BY_SUFFIX_ONLY.get(path.suffix.lower(), ()))
    except UnidentifiedImageError as error:
        from pillow_heif import HeifImageFile  # used without registering it, which would change `Image.open` for all

        try:
            return HeifImageFile(path)
        except SyntaxError:
            raise error from None
