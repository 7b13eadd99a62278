"""Finding the copies of the public sets under a data root, and checking that each is whole."""

import os
import re
from collections.abc import Callable, Collection, Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from operator import itemgetter
from pathlib import Path

from sirr_bench.data.sets import manifests, sir2
from sirr_bench.data.sets.folders import plain, subfolders
from sirr_bench.data.sets.paired import PairedFolder, paired_folders
from sirr_bench.data.sets.samples import Sample, listing
from sirr_bench.errors import require
from sirr_bench.images import stored_size

EDGES: dict[str, Callable[[tuple[int, int]], int]] = {
    "long side": max,
    "short side": min,
    "width": itemgetter(0),
    "height": itemgetter(1),
}
_DEPTH = 4  # enough for <root>/sirs/sirs/test/SIR2
_REAL_TRAINING_PAIRS = 89
_SIR2_NAMES = {sir2.OBJECTS: "sir2-objects", sir2.POSTCARD: "sir2-postcard", sir2.WILD: "sir2-wild"}
_SIR2_IDS = {
    sir2.OBJECTS: [manifests.SIR2_OBJECTS],
    sir2.POSTCARD: [manifests.SIR2_POSTCARD],
    sir2.WILD: [manifests.SIR2_WILD_101, manifests.SIR2_WILD_55],
}
_POSTCARD_FILE_NAMES = 179  # repacks that kept the file names lost the 20 shots whose names repeat
_ADVICE = "Restore the set, or give its folder instead of its name to use it as it is."


@dataclass(frozen=True)
class Copy:
    name: str
    folder: Path
    read: Callable[[], list[Sample]]  # raises UserError unless the copy is whole


@dataclass(frozen=True)
class Variant:
    """What tells one copy from another: the count, and for Real20 the rule by which it was resized."""

    count: int
    edge: str = ""
    lengths: tuple[int, int] = (0, 0)  # of that edge: the least and the greatest

    def __str__(self) -> str:
        least, greatest = self.lengths
        rule = f", {self.edge} {least}" if least == greatest else f", {self.edge}s {least} to {greatest}"
        return f"{self.count} images{rule if self.edge else ''}"


def copies_under(root: Path) -> list[Copy]:
    """Whatever is named like a public set, shallowest first. No image is opened."""
    found = _search(root, (plain(root.absolute().name),))
    return sorted(found, key=lambda copy: len(copy.folder.parts))


def variant(name: str, samples: Sequence[Sample]) -> Variant:
    if name != "real20":
        return Variant(len(samples))
    sizes = [stored_size(sample.mixture) for sample in samples]
    edges = {edge: set(map(length, sizes)) for edge, length in EDGES.items()}
    edge = next((edge for edge, lengths in edges.items() if len(lengths) == 1), "long side")
    return Variant(len(samples), edge, (min(edges[edge]), max(edges[edge])))


def _search(folder: Path, names: tuple[str, ...]) -> Iterator[Copy]:
    """`names` are those of the folders from the root down to this one."""
    if not os.access(folder, os.R_OK | os.X_OK):
        return
    pairs = paired_folders(folder)
    for pair in pairs:
        yield from (Copy(name, folder, partial(_READERS[name], pair)) for name in _sets_in(pair, names))
    subsets = sir2.subsets_in(folder)
    yield from (Copy(_SIR2_NAMES[subset.name], subset.folder, partial(_read_subset, subset)) for subset in subsets)
    if subsets:
        yield Copy("sir2", folder, partial(_read_sir2, folder, subsets))
    taken = {subset.folder for subset in subsets} | {x for pair in pairs for x in (pair.mixture, pair.transmission)}
    if len(names) <= _DEPTH:
        for inner in subfolders(folder):
            if inner not in taken:
                yield from _search(inner, (*names, plain(inner.name)))


def _sets_in(pair: PairedFolder, names: tuple[str, ...]) -> list[str]:
    """The public sets that a paired folder's path says it holds."""
    if official := {"testb": "nature", "naturali": "nature200"}.get(plain(pair.mixture.name)):
        return [official]
    for name in reversed(names[-2:]):
        if match := re.fullmatch(r"(real|nature)(?:dataset)?(|train\w*|test\w*|89|90|200|20\w*)", name):
            training, test = {"real": ("real89", "real20"), "nature": ("nature200", "nature")}[match[1]]
            split = match[2] or next((word for word in reversed(names[-3:]) if word in {"train", "test"}), "")
            if split.startswith("train") or split in {"89", "90", "200"}:
                return [training]
            return [test] if split or test == "nature" else [training, test]
    return []


def _read_real20(pair: PairedFolder) -> list[Sample]:
    samples = pair.samples()
    if len(samples) > _REAL_TRAINING_PAIRS:  # the official download holds both splits in one folder
        samples = [sample for sample in samples if sample.id in manifests.REAL20]
    return _with_ids(samples, [manifests.REAL20], pair.folder)


def _read_real89(pair: PairedFolder) -> list[Sample]:
    samples = [sample for sample in pair.samples() if sample.id not in manifests.REAL20]
    return _with_count(samples, [_REAL_TRAINING_PAIRS], pair.folder)


def _read_nature(pair: PairedFolder) -> list[Sample]:
    samples = pair.samples()
    if manifests.NATURE.isdisjoint(sample.id for sample in samples):  # a renamed copy
        return _with_count(samples, [len(manifests.NATURE)], pair.folder)
    return _with_ids(samples, [manifests.NATURE], pair.folder)


def _read_nature200(pair: PairedFolder) -> list[Sample]:
    return _with_count(pair.samples(), [200], pair.folder)


_READERS = {"real20": _read_real20, "real89": _read_real89, "nature": _read_nature, "nature200": _read_nature200}


def _read_subset(subset: sir2.Subset, *, alone: bool = True) -> list[Sample]:
    samples, known = subset.samples(alone=alone), _SIR2_IDS[subset.name]
    if not subset.repacked:
        return _with_ids(samples, known, subset.folder)
    short_postcard = [_POSTCARD_FILE_NAMES] if alone and subset.name == sir2.POSTCARD else []
    return _with_count(samples, [*map(len, known), *short_postcard], subset.folder)


def _read_sir2(folder: Path, subsets: Sequence[sir2.Subset]) -> list[Sample]:
    samples = []
    for name in _SIR2_NAMES:
        folders = [subset for subset in subsets if subset.name == name]
        require(len(folders) == 1, f"{folder} must hold one folder of SIR²'s {name}, not {len(folders)}. {_ADVICE}")
        samples += _read_subset(folders[0], alone=False)
    return samples


def _with_ids(samples: list[Sample], known: Sequence[frozenset[str]], folder: Path) -> list[Sample]:
    found = {sample.id for sample in samples}
    nearest = min(known, key=lambda ids: (len(found - ids), len(ids)))
    faults = [
        f"{kind}: {listing(ids)}." for kind, ids in (("Missing", nearest - found), ("Extra", found - nearest)) if ids
    ]
    require(not faults, f"{folder} is not the set of {len(nearest)} images. {' '.join(faults)} {_ADVICE}")
    return samples


def _with_count(samples: list[Sample], known: Collection[int], folder: Path) -> list[Sample]:
    counts = " or ".join(map(str, known))
    require(len(samples) in known, f"{folder} has {len(samples)} images of a set of {counts}. {_ADVICE}")
    return samples
