"""The sets that have a name, and finding a set by its name or its folder."""

from collections.abc import Sequence
from pathlib import Path

from sirr_bench._system.environment import data_root, places
from sirr_bench.data.sets.copies import EDGES, Copy, Variant, copies_under, variant
from sirr_bench.data.sets.folders import plain
from sirr_bench.data.sets.layouts import read_folder
from sirr_bench.data.sets.manifests import with_known_scenes
from sirr_bench.data.sets.samples import ImageSet
from sirr_bench.errors import UserError, require

REPACK = "https://checkpoints.mingjia.li/sirs.zip"
_REAL = "https://drive.google.com/drive/folders/1oGo4R4rZi_9VSgFFLG_WOrHFZtO3-AKw"
_NATURE = "https://drive.google.com/file/d/1YWkm80jWsjX6XwLTHOsa8zK3pSRalyCg"
_SIR2 = "https://sir2data.github.io"

# Each public set, and where its authors publish it.
SOURCES = {
    "real20": _REAL,
    "real89": _REAL,
    "nature": _NATURE,
    "nature200": _NATURE,
    "sir2": _SIR2,
    "sir2-objects": _SIR2,
    "sir2-postcard": _SIR2,
    "sir2-wild": _SIR2,
}
# Names that accept some variants only: the set, and those variants.
PINNED = {
    "real20-420": (
        "real20",
        [Variant(20, edge, (420, 420)) for edge in EDGES],
    ),
    "real20-512": ("real20", [Variant(20, "long side", (512, 512))]),
    "sir2-500": ("sir2", [Variant(500)]),
    "sir2-454": ("sir2", [Variant(454)]),
    "sir2-wild101": ("sir2-wild", [Variant(101)]),
    "sir2-wild55": ("sir2-wild", [Variant(55)]),
}


def find_sets(name_or_folder: str, root: Path | None) -> list[ImageSet]:
    """The sets that a name stands for under `root` (by default SIRR_BENCH_DATA), or the set in a folder."""
    root = data_root(root)
    if name_or_folder == "demo":
        from sirr_bench.data.sets.demo import demo_set_folder

        folder = demo_set_folder()
        return [ImageSet("demo", "", folder, read_folder(folder).samples)]
    if name_or_folder in SOURCES or name_or_folder in PINNED:
        return [_named_set(name_or_folder, root)]
    for folder in places(name_or_folder, root):
        if name_or_folder and folder.is_dir():
            return [read_folder(folder)]
    names = ", ".join([*SOURCES, *PINNED, "demo"])
    raise UserError(f"{name_or_folder!r} is neither a folder nor the name of a set. The names are {names}.")


def read_copy(copy: Copy, name: str) -> ImageSet:
    samples = copy.read()
    return ImageSet(name, str(variant(copy.name, samples)), copy.folder, with_known_scenes(samples))


def required_root(root: Path | None) -> Path:
    if root is None:
        raise UserError("Named sets need a data root. Set SIRR_BENCH_DATA to the folder for them, or give --data.root.")
    return root.absolute()


def existing_root(given: Path | None) -> Path:
    root = required_root(given)
    require(root.is_dir(), f"The data root {root} is not a folder. Point SIRR_BENCH_DATA at the one with the sets.")
    return root


def _named_set(name: str, root: Path | None) -> ImageSet:
    root = existing_root(root)
    family, wanted = PINNED.get(name, (name, None))
    copies = [copy for copy in copies_under(root) if copy.name == family]
    require(
        copies,
        f"No copy of {family} is under {root}. Get it from {SOURCES[family]} or in the repack {REPACK}, and unpack it "
        "by `sirr-bench data prepare`. `sirr-bench data check` lists what is found.",
    )
    if wanted:
        return _pinned_copy(name, wanted, copies)
    own_folder = {plain(name), plain(name.split("-")[0])}
    preferred = [copy for copy in copies if own_folder & set(map(plain, copy.folder.relative_to(root).parts[:1]))]
    found = [read_copy(copy, name) for copy in preferred or copies]
    pins = [pin for pin, (pinned, _) in PINNED.items() if pinned == name]
    require(
        len({image_set.variant for image_set in found}) == 1,
        f"Copies of {name} that score differently are under {root}: {'; '.join(map(_described, found))}. "
        f"Choose one by {' or '.join([*pins, 'its folder'])}, or move it to {root / name}.",
    )
    return found[0]


def _pinned_copy(name: str, wanted: Sequence[Variant], copies: Sequence[Copy]) -> ImageSet:
    rejected = []
    for copy in copies:
        try:
            image_set = read_copy(copy, name)
        except UserError as error:
            rejected.append(str(error))
        else:
            if variant(copy.name, image_set.samples) in wanted:
                return image_set
            rejected.append(f"{_described(image_set)} is another variant.")
    raise UserError(f"No copy is {name}. {' '.join(rejected)} `sirr-bench data check` says where to get the sets.")


def _described(image_set: ImageSet) -> str:
    return f"{image_set.folder} ({image_set.variant})"
