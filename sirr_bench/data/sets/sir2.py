"""SIR²'s layouts: the official tree, with one folder a shot, and the repacks, with one paired folder a subset."""

import re
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, replace
from pathlib import Path

from sirr_bench._system.image_files import list_images, require_readable
from sirr_bench.data.sets.captions import annotated
from sirr_bench.data.sets.folders import plain, subfolders, wrappers
from sirr_bench.data.sets.paired import paired_folders
from sirr_bench.data.sets.samples import Sample, as_id, listing
from sirr_bench.data.sets.scenes import SCENES_IN_A_SUBSET, with_scenes_by_content
from sirr_bench.errors import UserError, require

OBJECTS, POSTCARD, WILD = "SolidObjectDataset", "Postcard Dataset", "Wildscene"

_FOLDER_NAMES = {
    OBJECTS: r"(sir2)?(solid)?objects?(dataset)?\d*",
    POSTCARD: r"(sir2)?postcards?(dataset)?\d*",
    WILD: r"(sir2)?(wild(scenes?)?(dataset)?|withgt)\d*",
}
# Each object and each pair of postcards was shot at 7 apertures ("Focus") and through 3 panes ("Thick").
_SCENES = {
    OBJECTS: r"(?i)(\d+)[\W_]*(?:focus|thick)",
    POSTCARD: r"(?i)(?<![a-z])([abehi]{2})[\W_]*(?:focus|thick|\d)",
}
_LAYER_MARK = re.compile(r"(?:.*-)?([mgr])(?:-.*)?", re.IGNORECASE)  # m.jpg, or ab-5-m-11.png


def subset_named(name: str) -> str | None:
    return next((subset for subset, names in _FOLDER_NAMES.items() if re.fullmatch(names, plain(name))), None)


@dataclass(frozen=True)
class Subset:
    name: str  # its folder's name in the official tree
    folder: Path

    @property
    def _contents(self) -> Path:
        """Unzipping doubles the folder, and the older Wild keeps its pairs in `withgt`."""
        folder = self.folder
        while inner := [path for path in subfolders(folder) if subset_named(path.name) == self.name]:
            folder = inner[0]
        return folder

    @property
    def repacked(self) -> bool:
        return bool(paired_folders(self._contents))

    @property
    def has_truth(self) -> bool:
        """A folder of holiday postcards is not SIR², whatever its name."""
        return self.repacked or is_tree(self.folder)

    def samples(self, *, alone: bool) -> list[Sample]:
        """Ids start with the subset's name, except in a repacked subset read `alone`, where they are file stems."""
        contents, prefix = self._contents, f"{self.name}/"
        if pairs := paired_folders(contents):
            found = pairs[0].samples()
        else:
            found = annotated(read_tree(contents, prefix), contents)
        if self.name != WILD:
            found = with_scenes(found, self.name) if pairs else _with_named_scenes(found, self.name)
        found = [replace(sample, scene=prefix + sample.scene.removeprefix(prefix)) for sample in found]
        found = [replace(sample, id=prefix + sample.id) for sample in found] if pairs else found
        other_subsets = tuple(f"{name}/" for name in _FOLDER_NAMES if name != self.name)
        found = annotated(  # the folder above may describe all of SIR², or something else altogether
            found,
            self.folder.parent,
            lambda key: not key.startswith(prefix) if alone else key.startswith(other_subsets),
        )
        return [replace(sample, id=sample.id.removeprefix(prefix)) for sample in found] if pairs and alone else found


def with_scenes(repacked: list[Sample], subset: str = "") -> list[Sample]:
    """Scenes as a file beside the set gave them, else as the names tell, else as the images show."""
    named = _with_named_scenes(repacked, subset)
    told = all(sample.scene != sample.id for sample in named) and len({x.scene for x in named}) <= SCENES_IN_A_SUBSET
    if told or any(sample.scene != sample.id for sample in repacked):
        return named
    return with_scenes_by_content(repacked, postcards=subset == POSTCARD)


def _with_named_scenes(samples: list[Sample], subset: str) -> list[Sample]:
    matches = [re.search(_SCENES[subset], sample.scene) if subset else None for sample in samples]
    return [replace(x, scene=match[1].lower()) if match else x for x, match in zip(samples, matches, strict=True)]


def subsets_in(folder: Path) -> list[Subset]:
    named = [Subset(name, path) for path in subfolders(folder) if (name := subset_named(path.name))]
    return named if any(subset.has_truth for subset in named) else []


def is_tree(folder: Path) -> bool:
    """Whether some folder under `folder` holds a mixture and its truth under SIR²'s names."""
    return any({"m", "g"} <= layers.keys() for layers in shots_among(list_images(folder, recursive=True)).values())


def read_tree(folder: Path, prefix: str = "") -> list[Sample]:
    """One sample for each folder with an m and a g file, and perhaps an r. Its id is `prefix` and the folder's path."""
    require_readable(images := list_images(folder, recursive=True))
    shots = shots_among(images)
    require(shots, f"{folder} holds no images. Unpack the set there.")
    needed = "mgr" if any("r" in layers for layers in shots.values()) else "mg"
    top = folder if prefix else [path for path in wrappers(folder) if path not in shots or path == folder][-1]
    samples = []
    for shot, layers in shots.items():
        if strays := layers.get(""):
            raise UserError(f"{listing(strays)} is not named as a layer (m, g or r). Move it out of the set.")
        for mark in needed:
            require(mark in layers, f"{shot} has no `{mark}` image. Restore it.")
            require(len(layers[mark]) == 1, f"{listing(layers[mark])} are the same layer of one image. Keep one.")
        image_id = prefix + as_id(shot.name if shot == top else shot.relative_to(top).as_posix())
        reflection = layers["r"][0] if "r" in needed else None
        samples.append(Sample(image_id, image_id, layers["m"][0], layers["g"][0], reflection))
    return samples


def shots_among(paths: Iterable[Path]) -> dict[Path, dict[str, list[Path]]]:
    """The files of each folder by their layer's mark, which is "" where they have none."""
    shots: dict[Path, dict[str, list[Path]]] = defaultdict(dict)
    for path in paths:
        match = _LAYER_MARK.fullmatch(path.stem)
        shots[path.parent].setdefault(match[1].lower() if match else "", []).append(path)
    return shots
