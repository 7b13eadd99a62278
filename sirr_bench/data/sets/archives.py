"""Unpacking a zip, and the zips inside it, without writing outside one folder or past the limits."""

import lzma
import shutil
import stat
import zlib
from dataclasses import dataclass
from pathlib import Path, PureWindowsPath
from zipfile import BadZipFile, ZipFile, ZipInfo

from tqdm import tqdm

from sirr_bench._system.image_files import is_junk
from sirr_bench.data.sets.folders import plain
from sirr_bench.errors import UserError, require

MAX_BYTES = 200 * 10**9
MAX_FILES = 1_000_000
MAX_NESTING = 3

_BY_HAND = "Unpack it under the data root with another tool, and run `sirr-bench data check`."
_AGAIN = "Download it again."


@dataclass
class Unpacker:
    """The limits hold for all that one unpacker writes."""

    bytes_written: int = 0
    files_written: int = 0

    def unpack(self, archive: Path, folder: Path, label: str, depth: int = 1) -> None:
        """A zip inside `archive` becomes a folder of its name. `label` is what messages call the archive."""
        require(depth <= MAX_NESTING, f"{label} is a zip more than {MAX_NESTING} deep, which is the limit. {_BY_HAND}")
        _require_zip(archive, label)
        folder.mkdir(parents=True, exist_ok=True)
        try:
            written = self._write_files(archive, folder, label)
        except (BadZipFile, EOFError, ValueError, zlib.error, lzma.LZMAError) as error:
            raise UserError(f"{label} is damaged or cut short ({error}). {_AGAIN}") from error
        except NotImplementedError as error:
            raise UserError(f"{label} is a kind of zip that cannot be read here ({error}). {_BY_HAND}") from error
        except (FileExistsError, NotADirectoryError) as error:
            raise UserError(f"{label} holds a second {Path(error.filename).name}. {_BY_HAND}") from error
        except OSError as error:  # a disk that fills up meanwhile, or a damaged bzip2 stream, names no file
            raise UserError(f"Cannot unpack {label}: {error}.") from error
        for inner in (path for path in written if path.suffix.lower() == ".zip"):
            self.unpack(inner, inner.with_suffix(""), f"{inner.name} in {label}", depth + 1)
            inner.unlink()

    def _write_files(self, archive: Path, folder: Path, label: str) -> list[Path]:
        with _opened(archive) as zipped:
            # A zip of zips that is cut short can end like its last whole member, which would then pass for it.
            if min((member.header_offset for member in zipped.infolist()), default=0):
                raise BadZipFile("its index is that of another zip")
            places = _places(zipped.infolist(), folder, label)
            self._admit(list(places), folder, label)
            for member, path in tqdm(places.items(), folder.name, leave=False, unit="file", disable=None):
                path.parent.mkdir(parents=True, exist_ok=True)
                with zipped.open(member) as packed, path.open("xb") as file:  # reads no more than the index states
                    shutil.copyfileobj(packed, file)
        return list(places.values())

    def _admit(self, members: list[ZipInfo], folder: Path, label: str) -> None:
        size, free = sum(member.file_size for member in members), shutil.disk_usage(folder).free
        self.bytes_written += size
        self.files_written += len(members)
        require(members, f"{label} holds no files. {_AGAIN}")
        require(
            self.bytes_written <= MAX_BYTES and self.files_written <= MAX_FILES,
            f"{label} unpacks to more than {MAX_BYTES / 1e9:g} GB or {MAX_FILES:,} files, which are the limits. "
            f"{_BY_HAND}",
        )
        require(size <= free, f"{label} needs {size / 1e9:.2f} GB, and the data root has {free / 1e9:.2f} GB free.")


def _opened(archive: Path) -> ZipFile:
    """macOS writes UTF-8 names without setting the flag that says so."""
    try:
        return ZipFile(archive, metadata_encoding="utf-8")
    except UnicodeDecodeError:
        return ZipFile(archive)


def _require_zip(archive: Path, label: str) -> None:
    with archive.open("rb") as file:
        start = file.read(512)
    require(start, f"{label} is empty. {_AGAIN}")
    if not start.startswith(b"PK"):
        require(
            b"html" not in start.lower(),
            f"{label} is a web page, not an archive. Download the archive in a browser, and give that file.",
        )
        raise UserError(f"{label} is not a zip, which is the only kind of archive that is read. {_BY_HAND}")


def _places(members: list[ZipInfo], folder: Path, label: str) -> dict[ZipInfo, Path]:
    """Where each file goes. Junk is left out, and so is a top folder that only repeats the name of `folder`."""
    paths = {}
    for member in members:
        path = PureWindowsPath(member.filename)  # which reads both kinds of slash, and knows drives
        leads_out = any(part == ".." or PureWindowsPath(part).anchor for part in path.parts)
        require(
            not (leads_out or stat.S_ISLNK(member.external_attr >> 16)),
            f"{label} holds {member.filename!r}, which is a link or leads out of its folder. Get another copy.",
        )
        require(not member.flag_bits & 1, f"{label} needs a password. {_BY_HAND}")
        if path.parts and not member.filename.endswith(("/", "\\")) and not any(map(is_junk, map(Path, path.parts))):
            paths[member] = path.parts
    doubled = all(len(parts) > 1 and plain(parts[0]) == plain(folder.name) for parts in paths.values())
    return {member: folder.joinpath(*parts[doubled:]) for member, parts in paths.items()}
