"""The only downloader: it honours SIRR_BENCH_OFFLINE, and never leaves a partial or unchecked file behind."""

import hashlib
from collections.abc import Callable
from http.client import HTTPException
from pathlib import Path
from urllib.request import urlopen

from tqdm import tqdm

from sirr_bench.environment import offline
from sirr_bench.errors import UserError, require
from sirr_bench.files import atomic_path

TIMEOUT_SECONDS = 30
CHUNK_BYTES = 1 << 20


def file_sha256(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def download(url: str, path: Path, sha256: str = "", check: Callable[[Path], object] | None = None) -> None:
    """Save `url` as `path` if it arrives whole, its SHA-256 starts with `sha256`, and `check` raises nothing."""
    require(not offline(), "SIRR_BENCH_OFFLINE forbids downloads.")
    with atomic_path(path) as partial:
        try:
            _receive(url, partial, path.name)
        except (OSError, HTTPException) as error:
            raise UserError(f"The download of {url} failed: {error}.") from error
        found = file_sha256(partial)
        require(found.startswith(sha256), f"{url} gave another file: its SHA-256 starts {found[:8]}, not {sha256[:8]}.")
        if check:
            check(partial)


def _receive(url: str, path: Path, label: str) -> None:
    with urlopen(url, timeout=TIMEOUT_SECONDS) as response, path.open("wb") as file:
        size = int(response.headers.get("Content-Length", 0))
        with tqdm(total=size or None, desc=label, unit="B", unit_scale=True, leave=False, disable=None) as progress:
            while chunk := response.read(CHUNK_BYTES):
                progress.update(file.write(chunk))
        require(file.tell() >= size, f"The download of {url} stopped after {file.tell()} of {size} bytes.")
