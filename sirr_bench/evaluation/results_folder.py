"""Taking a folder for one run's results, and replacing those of an earlier run."""

import shutil
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, suppress
from functools import partial
from pathlib import Path

from sirr_bench._system.files import sole_use
from sirr_bench.config.files import write_config
from sirr_bench.errors import UserError, require
from sirr_bench.evaluation.result_files import write_results
from sirr_bench.evaluation.results import PER_IMAGE_FILE, RESULTS_FILE, TRAINING_CONFIG, Results, saved_output

_LOCK = ".test.lock"  # not `fit`'s lock: a run's folder may take results while it trains


def waiting_folder(out: Path) -> Path:
    """Pictures wait here, laid out as in `out`, so that a run that fails leaves the folder as it was."""
    return out / ".unfinished-outputs"


@contextmanager
def claim_results(
    out: Path, *, overwrite: bool, reads: Iterable[Path | None] = (), writes: Iterable[Path] = ()
) -> Iterator[Callable[[Results], None]]:
    """Keep other runs out of `out`, and yield the function that publishes this one's results there.

    Args:
        out: The folder.
        overwrite: Whether an earlier run's results, pictures and config may go. No other file does.
        reads: The files being scored, which stay even if an earlier run wrote them.
        writes: Where this run's pictures will be.
    """
    require(out.is_dir() or not out.exists(), f"--out names a folder, and {out} is a file.")
    kept = {path.resolve() for path in reads if path}
    with sole_use(out, _LOCK):
        for path in (out / RESULTS_FILE, out / PER_IMAGE_FILE, out / TRAINING_CONFIG, *writes):
            if path.exists():
                require(path.resolve() not in kept, f"{path} is being scored, and would be lost. Choose another --out.")
                require(overwrite, f"{path} exists. Choose another --out, or add --overwrite.")
        shutil.rmtree(waiting_folder(out), ignore_errors=True)
        try:
            yield partial(_publish, out=out, kept=kept)
        finally:
            shutil.rmtree(waiting_folder(out), ignore_errors=True)


def _publish(results: Results, out: Path, kept: set[Path]) -> None:
    """Everything is written before anything is deleted, and results.json is never seen beside another run's files."""
    waiting = waiting_folder(out)
    write_results(results, waiting, home=out)
    if results.provenance.training_config is not None:
        write_config(waiting / TRAINING_CONFIG, results.provenance.training_config)
    earlier = [path for path in _earlier_pictures(out) if path.resolve() not in kept]
    for path in (out / RESULTS_FILE, out / TRAINING_CONFIG, *earlier):
        path.unlink(missing_ok=True)
    for folder in sorted({out / each for path in earlier for each in path.relative_to(out).parents[:-1]}, reverse=True):
        with suppress(OSError):  # it holds other files
            folder.rmdir()
    for path in sorted(filter(Path.is_file, waiting.rglob("*")), key=lambda path: path == waiting / RESULTS_FILE):
        final = out / path.relative_to(waiting)
        final.parent.mkdir(parents=True, exist_ok=True)
        path.replace(final)


def _earlier_pictures(out: Path) -> list[Path]:
    """Those that `test` saved. The outputs that `score` read are the user's own, wherever they lie."""
    try:
        earlier = Results.read(out)
    except UserError:
        return []
    pictures = []
    for name, dataset in earlier.datasets.items() if earlier.provenance.method_class else ():
        for image in dataset.images:
            if image.output == saved_output(out, name, image.id):
                pictures += [image.output, *(out / "intermediates" / name / image.id).glob("*.png")]
    return [path for path in pictures if path.parent.resolve().is_relative_to(out.resolve())]
