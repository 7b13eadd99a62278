"""Looking through folders as people have them: with junk, and with an extra level left by unzipping."""

import re
from collections.abc import Iterator
from pathlib import Path

from sirr_bench._system.image_files import is_junk, list_images, require_readable
from sirr_bench.data.sets.samples import as_id
from sirr_bench.errors import require


def plain(name: str) -> str:
    """A folder's name without the case, spaces and punctuation in which copies differ."""
    return re.sub(r"[\W_]", "", name.lower())


def subfolders(folder: Path) -> list[Path]:
    return sorted(path for path in folder.iterdir() if not is_junk(path) and path.is_dir())


def wrappers(folder: Path) -> Iterator[Path]:
    """`folder`, then each folder inside it for as long as there is only one and no image lies beside it."""
    yield folder
    inner = subfolders(folder)
    if len(inner) == 1 and not list_images(folder):
        yield from wrappers(inner[0])


def images_by_id(folder: Path) -> dict[str, Path]:
    """Every image under `folder`, by its path without the extension."""
    *_, top = wrappers(folder)
    found: dict[str, Path] = {}
    require_readable(images := list_images(top, recursive=True))
    for path in images:
        image_id = as_id(path.relative_to(top).with_suffix("").as_posix())
        first = found.setdefault(image_id, path)
        require(first == path, f"{first} and {path} have the same id, {image_id}. Remove or rename one.")
    return found
