"""From archives to a checked folder under the data root, which appears whole or not at all."""

import os
import shutil
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path
from urllib.parse import unquote

from sirr_bench._system.downloads import download
from sirr_bench._system.files import sole_use
from sirr_bench._system.image_files import is_junk
from sirr_bench.data.sets import archives
from sirr_bench.data.sets.checks import Finding, check_folder, check_root
from sirr_bench.errors import require

_WORK = ".preparing"  # hidden, so that no search for sets looks into it


def plan(sources: Sequence[str], root: Path, name: str | None, *, overwrite: bool) -> dict[Path, list[str]]:
    """The sources of each folder to make, once it is certain that making them loses nothing."""
    files = [Path(source).expanduser() for source in sources if not _is_url(source)]
    for file in files:
        require(file.is_file(), f"{file} is not a file. Give a zip, or its http or https address.")
    folders: dict[Path, list[str]] = {}
    for source in sources:
        own = name or Path(unquote(source.split("?")[0]) if _is_url(source) else source).stem
        folder = root / own
        require(folder.name == own and own and not is_junk(folder), f"{own!r} cannot name a folder. Choose a --name.")
        require(name or folder not in folders, f"Two archives are called {own}. Prepare each under its own --name.")
        _require_free(folder, overwrite)
        for file in files:
            require(not file.resolve().is_relative_to(folder.resolve()), f"Replacing {folder} would delete {file}.")
        folders.setdefault(folder, []).append(source)
    return folders


def prepare(sources: Sequence[str], folder: Path, *, overwrite: bool) -> list[Finding]:
    """Unpack `sources` as `folder`, and check it. A faulty result is kept to be mended, but replaces nothing."""
    with _work_folder(folder.parent.resolve()) as work:  # one spelling, so that `_moved` finds it in any message
        staged, unpacker = work / "root" / folder.name, archives.Unpacker()
        for source in sources:
            archive = work / "download" if _is_url(source) else Path(source).expanduser()
            if _is_url(source):
                download(source, archive, most_bytes=archives.MAX_BYTES)
            unpacker.unpack(archive, staged, source)
        found = check_root(staged.parent, decode=True) or [check_folder(staged)]
        findings = [_moved(finding, staged, folder) for finding in found]
        _require_free(folder, overwrite)  # again, since a download can take hours
        if os.path.lexists(folder):
            faults = [fault for finding in findings for fault in finding.faults]
            require(not faults, "\n  ".join([f"{folder} was not replaced, since the new copy is faulty:", *faults[:8]]))
            folder.rename(work / "replaced")
        staged.rename(folder)
    return findings


def _require_free(folder: Path, overwrite: bool) -> None:
    require(overwrite or not os.path.lexists(folder), f"{folder} exists. Choose a --name, or add --overwrite.")


def _is_url(source: str) -> bool:
    return source.lower().startswith(("http://", "https://"))


@contextmanager
def _work_folder(root: Path) -> Iterator[Path]:
    """An empty folder on the root's own disk. What a killed run left in it is removed."""
    work = root / _WORK
    with sole_use(root, f"{_WORK}.lock"):
        if work.exists():
            shutil.rmtree(work)
        try:
            yield work
        finally:
            shutil.rmtree(work, ignore_errors=True)


def _moved(finding: Finding, old: Path, new: Path) -> Finding:
    description, *faults = (text.replace(str(old), str(new)) for text in (finding.description, *finding.faults))
    return replace(finding, description=description, faults=faults)
