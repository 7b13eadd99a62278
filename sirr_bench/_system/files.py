"""Writing files so that a reader, or a crash, never sees half of one, and telling when one has changed."""

import errno
import hashlib
import os
import uuid
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import BinaryIO

from filelock import FileLock, Timeout

from sirr_bench.errors import UserError, require

_NO_ROOM = {errno.ENOSPC, errno.EDQUOT, errno.EFBIG}


@contextmanager
def atomic_path(path: Path) -> Iterator[Path]:
    """Yield a hidden path beside `path`, which replaces it only if the block ends without an error."""
    path.parent.mkdir(parents=True, exist_ok=True)
    partial = path.with_name(f".{uuid.uuid4().hex}.partial")
    try:
        yield partial
        partial.replace(path)
    except OSError as error:
        if error.errno in _NO_ROOM:  # these name no file
            raise UserError(
                f"Could not write {path} ({error.strerror}). Any earlier version of it is whole. Make room, and go on."
            ) from error
        raise
    finally:
        partial.unlink(missing_ok=True)


@contextmanager
def durable_file(path: Path) -> Iterator[BinaryIO]:
    """Like `atomic_path`, and the new file is on the disk before the old one goes, in case the power fails."""
    with atomic_path(path) as partial, partial.open("wb") as file:
        yield file
        file.flush()
        os.fsync(file.fileno())


def write_text(path: Path, text: str) -> None:
    with durable_file(path) as file:
        file.write(text.encode("utf-8"))


def remove_partials(*folders: Path) -> None:
    """Delete what a kill during a write left. Only the folders' sole user may."""
    for folder in folders:
        for partial in folder.glob(".*.partial"):
            partial.unlink()


@contextmanager
def sole_use(folder: Path, lock_name: str = ".lock") -> Iterator[None]:
    """Keep other runs out of `folder`. The system lifts the lock when its holder dies."""
    folder.mkdir(parents=True, exist_ok=True)
    try:
        lock = FileLock(folder / lock_name).acquire(timeout=1)
    except Timeout as error:
        raise UserError(f"Another run is writing to {folder}. Let it finish, or choose another folder.") from error
    with lock:
        yield


def require_free_output(out: Path, source: Path, *, overwrite: bool) -> None:
    """For commands that make one file from another."""
    require(not out.is_dir(), f"--out names the file to write, and {out} is a folder.")
    require(out.resolve() != source.resolve(), f"--out is the input itself, {source}. Choose another.")
    require(overwrite or not out.exists(), f"{out} exists. Choose another --out, or add --overwrite.")


def content_hash(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()
