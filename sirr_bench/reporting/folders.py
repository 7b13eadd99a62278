"""From the folders on a command line to a comparison: studies expand to their rows, and seeds join into one."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from sirr_bench.evaluation.results import RESULTS_FILE, Provenance, Results
from sirr_bench.reporting.comparison import Comparison, compare
from sirr_bench.reporting.rows import ROWS_FILE, Row, load_rows


def compare_folders(
    folders: Sequence[Path], reference: str | None = None, title: str = "", metrics: Sequence[str] | None = None
) -> Comparison:
    """What is not given comes from the first study among `folders`."""
    rows: list[tuple[Row, Path]] = []
    studies = []
    read: dict[Path, Results] = {}
    for folder in _distinct(folders):
        if (folder / ROWS_FILE).is_file():
            studies.append(load_rows(folder))
            rows += [(row, folder) for row in studies[-1].rows]
            continue
        results = read[folder] = Results.read(folder)
        for index, (row, origin) in enumerate(rows):
            if origin in read and all(_belong_together(results, read[other]) for other in row.folders):
                rows[index] = replace(row, folders=[*row.folders, folder]), origin
                break
        else:
            rows.append((Row(results.provenance.method, [folder]), folder))
    uses = Counter(row.name for row, _ in rows)
    named = [replace(row, name=f"{row.name} ({origin})") if uses[row.name] > 1 else row for row, origin in rows]
    if studies:
        first = studies[0]
        reference = reference or (first.reference if uses[first.reference or ""] < 2 else None)
        title, metrics = title or first.title, metrics or first.metrics
    return compare(named, reference, title, [note for study in studies for note in study.notes], metrics)


def _distinct(paths: Sequence[Path]) -> list[Path]:
    folders = [path.parent if path.name in {RESULTS_FILE, ROWS_FILE} else path for path in paths]
    return list({folder.resolve(): folder for folder in folders}.values())


def _belong_together(first: Results, second: Results) -> bool:
    """Whether they are two training seeds of one method, or one model on different sets."""
    a, b = first.provenance, second.provenance
    if _settings(a) != _settings(b):
        return False
    if a.training_seed != b.training_seed:
        return None not in (a.training_seed, b.training_seed)
    return a.checkpoint_hash == b.checkpoint_hash and first.datasets.keys().isdisjoint(second.datasets)


def _settings(provenance: Provenance) -> Provenance:
    """Without what follows from the seed, the machine or the test sets."""
    return replace(
        provenance, checkpoint_hash="", training_seed=None, evaluation_seed=None, caveats=[], prompts={}, libraries={}
    )
