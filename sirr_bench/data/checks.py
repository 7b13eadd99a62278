"""Checking sets before a run depends on them."""

from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path

from tqdm import tqdm

from sirr_bench.data.catalog import existing_root, find_sets, read_copy
from sirr_bench.data.copies import copies_under
from sirr_bench.data.samples import ImageSet, Sample
from sirr_bench.errors import UserError
from sirr_bench.images import read_aligned


@dataclass(frozen=True)
class Finding:
    name: str
    description: str
    faults: list[str]


def check_root(root: Path, *, decode: bool) -> list[Finding]:
    """Every copy of a public set under `root`."""
    findings = []
    decoded: dict[Path, str] = {}
    for copy in sorted(copies_under(existing_root(root)), key=lambda copy: copy.name):
        try:
            findings.append(_finding(read_copy(copy, copy.name), decoded if decode else None))
        except UserError as error:
            findings.append(Finding(copy.name, str(copy.folder), [str(error)]))
    return findings


def check_sets(names: Sequence[str], root: Path | None, *, decode: bool) -> list[Finding]:
    return [_finding(images, {} if decode else None) for name in names for images in find_sets(name, root)]


def _finding(images: ImageSet, decoded: dict[Path, str] | None) -> Finding:
    """`decoded` holds the fault, or "", of each mixture already seen: SIR² and its subsets share their files."""
    samples = images.samples
    facts = [images.variant or f"{len(samples)} images", f"{len({sample.scene for sample in samples})} scenes"]
    facts += ["no ground truth"] if samples[0].transmission is None else []
    facts += ["reflection layers"] if all(sample.reflection for sample in samples) else []
    if captioned := sum(bool(sample.prompt or sample.negative_prompt) for sample in samples):
        facts.append(f"{captioned} captioned")
    faults = []
    if decoded is not None:
        new = [sample for sample in samples if sample.mixture not in decoded]
        with ThreadPoolExecutor(4) as pool:
            found = tqdm(pool.map(_fault, new), images.name, len(new), leave=False, unit="image", disable=None)
            decoded.update(zip((sample.mixture for sample in new), found, strict=True))
        faults = [decoded[sample.mixture] for sample in samples if decoded[sample.mixture]]
    return Finding(images.name, f"{', '.join(facts)}: {images.folder}", faults)


def _fault(sample: Sample) -> str:
    try:
        read_aligned(*filter(None, (sample.mixture, sample.transmission, sample.reflection)))
    except UserError as error:
        return str(error)
    return ""
