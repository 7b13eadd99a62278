"""The only downloader: it honours SIRR_BENCH_OFFLINE and HF_ENDPOINT, and leaves no partial or unchecked file."""

import math
from collections.abc import Callable
from http.client import HTTPException
from pathlib import Path
from urllib.request import Request, urlopen

from tqdm import tqdm

from sirr_bench import __version__
from sirr_bench._system.environment import at_hub_endpoint, offline
from sirr_bench._system.files import atomic_path, content_hash
from sirr_bench.errors import UserError, require

TIMEOUT_SECONDS = 30
CHUNK_BYTES = 1 << 20


def download(
    url: str, path: Path, sha256: str = "", check: Callable[[Path], object] | None = None, most_bytes: float = math.inf
) -> None:
    """Save `url` as `path` if it arrives whole, its SHA-256 starts with `sha256`, and `check` raises nothing."""
    require(not offline(), "SIRR_BENCH_OFFLINE forbids downloads.")
    url = at_hub_endpoint(url)
    with atomic_path(path) as partial:
        try:
            _receive(url, partial, path.name, most_bytes)
        except (OSError, HTTPException, ValueError) as error:
            raise UserError(f"The download of {url} failed: {error}.") from error
        found = content_hash(partial) if sha256 else ""
        require(found.startswith(sha256), f"{url} gave another file: its SHA-256 starts {found[:8]}, not {sha256[:8]}.")
        if check:
            check(partial)


def _receive(url: str, path: Path, label: str, most_bytes: float) -> None:
    request = Request(url, headers={"User-Agent": f"sirr-bench/{__version__}"})
    too_large = f"{url} is larger than {most_bytes / 1e9:g} GB, which is the limit."
    with urlopen(request, timeout=TIMEOUT_SECONDS) as response, path.open("wb") as file:
        size = int(response.headers.get("Content-Length", 0))
        require(size <= most_bytes, too_large)
        with tqdm(total=size or None, desc=label, unit="B", unit_scale=True, leave=False, disable=None) as progress:
            while chunk := response.read(CHUNK_BYTES):
                progress.update(file.write(chunk))
                require(file.tell() <= most_bytes, too_large)
        require(file.tell() >= size, f"The download of {url} stopped after {file.tell()} of {size} bytes.")
