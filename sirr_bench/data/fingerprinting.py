"""Reading every training image once, beside the training: for its fingerprint, and to find a damaged one early.

It is a process of its own, since a thread would keep the interpreter from the training loop.
"""

import json
import os
import shutil
import subprocess
import sys
import tempfile
import time
import weakref
from collections.abc import Callable, Sequence
from pathlib import Path

from PIL import Image

from sirr_bench._system.threads import thread_pool, usable_cores
from sirr_bench.data.overlap import FINGERPRINT_BYTES, Outline, read_outline
from sirr_bench.errors import UserError
from sirr_bench.images import read_aligned

Files = tuple[Path, ...]  # a photograph, or a pair's layers

LONGEST_WAIT_SECONDS = 30
_TRIAL_SECONDS = 2
_FEW_FILES, _FEW_BYTES = 64, 2**24  # which are read in less time than a process takes to start
_MANY_ITEMS = 5000  # above which training does not wait for the process, and goes first
_DAMAGED = 3  # the process's exit status


def count_fingerprints(items: Sequence[Files]) -> int:
    """A photograph has one, and a pair those of its mixture and its truth."""
    return sum(min(len(files), 2) for files in items)


def start_fingerprinting(items: Sequence[Files]) -> "Fingerprinted | Fingerprinting":
    paths = [path for files in items for path in files]
    is_little = len(paths) <= _FEW_FILES and sum(path.stat().st_size for path in paths) <= _FEW_BYTES
    return Fingerprinted(items) if is_little else Fingerprinting(items)


class Fingerprinted:
    """A `Fingerprinting` that is done at once."""

    has_ended = True

    def __init__(self, items: Sequence[Files]) -> None:
        self.fault, self._made = "", b""
        try:
            self._made = b"".join(map(_fingerprints_of, items))
        except UserError as error:
            self.fault = str(error)

    def fingerprints(self) -> bytes:
        return self._made

    def wait_briefly(self, is_hurried: Callable[[], bool]) -> None:
        pass

    def stop(self) -> None:
        pass


class Fingerprinting:
    def __init__(self, items: Sequence[Files]) -> None:
        self._total = count_fingerprints(items) * FINGERPRINT_BYTES
        self._bytes_a_second: float | None = None
        self._folder = tempfile.TemporaryDirectory(prefix="sirr-bench-")
        self._results = Path(self._folder.name, "fingerprints")
        self._results.touch()
        self._results.with_name("files").write_text(json.dumps([list(map(str, files)) for files in items]))
        environment = {"PYTHONPATH": os.pathsep.join(sys.path), "OMP_NUM_THREADS": "1", "OPENBLAS_NUM_THREADS": "1"}
        self._process = subprocess.Popen(
            [sys.executable, "-m", __name__, self._folder.name, str(os.getpid())],
            env=os.environ | environment,
            stdin=subprocess.DEVNULL,
            start_new_session=True,  # Ctrl-C is for the training
        )
        self._kill = weakref.finalize(self, self._process.kill)

    @property
    def has_ended(self) -> bool:
        return self._process.poll() is not None

    @property
    def fault(self) -> str:
        """What is wrong with the file at which the process stopped, if it did."""
        return json.loads(self._results.with_name("fault").read_text()) if self._process.poll() == _DAMAGED else ""

    def fingerprints(self) -> bytes:
        """Those that are made so far, in order."""
        found = self._results.read_bytes()
        return found[: len(found) - len(found) % FINGERPRINT_BYTES]

    def wait_briefly(self, is_hurried: Callable[[], bool]) -> None:
        """For the end, unless that is far off at the pace which the process keeps while training waits."""

        def wait(seconds: float, until: Callable[[], bool] = lambda: False) -> None:
            deadline = time.monotonic() + seconds
            while not (self.has_ended or is_hurried() or until()) and time.monotonic() < deadline:
                time.sleep(0.01)

        if self._bytes_a_second is None:
            wait(LONGEST_WAIT_SECONDS, until=lambda: self._made > 0)
            before = self._made
            wait(_TRIAL_SECONDS)
            self._bytes_a_second = max(FINGERPRINT_BYTES, self._made - before) / _TRIAL_SECONDS
        if self._total - self._made <= self._bytes_a_second * LONGEST_WAIT_SECONDS:
            wait(2 * LONGEST_WAIT_SECONDS)

    def stop(self) -> None:
        self._kill()
        self._process.wait()
        self._folder.cleanup()

    @property
    def _made(self) -> int:
        return self._results.stat().st_size


def _fingerprints_of(names: Sequence[str | Path]) -> bytes:
    """Each file is read as training reads it, so that the same faults show. A PNG need not be read again."""
    paths = list(map(Path, names))
    if len(paths) == 1:
        return read_outline(paths[0]).fingerprint()
    return b"".join(
        (Outline(Image.fromarray(layer)) if path.suffix == ".png" else read_outline(path)).fingerprint()
        for path, layer in zip(paths[:2], read_aligned(*paths), strict=False)
    )


def _work(folder: Path, parent: int) -> int:
    items = json.loads((folder / "files").read_text())
    if len(items) > _MANY_ITEMS and hasattr(os, "nice"):
        os.nice(10)
    try:
        with (
            (folder / "fingerprints").open("wb", buffering=0) as file,
            thread_pool(min(4, usable_cores() // 4) or 1) as pool,
        ):
            for start in range(0, len(items), 256):
                for fingerprints in pool.map(_fingerprints_of, items[start : start + 256]):
                    if os.name == "posix" and os.getppid() != parent:  # it was killed
                        shutil.rmtree(folder, ignore_errors=True)
                        return 1
                    file.write(fingerprints)
    except UserError as error:
        (folder / "fault").write_text(json.dumps(str(error)))
        return _DAMAGED
    return 0


if __name__ == "__main__":
    sys.exit(_work(Path(sys.argv[1]), int(sys.argv[2])))
