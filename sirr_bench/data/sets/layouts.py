"""Telling which layout a folder has, and reading it as a set of any size."""

import os
from pathlib import Path

from sirr_bench._system.image_files import list_images
from sirr_bench.data.sets import sir2
from sirr_bench.data.sets.captions import annotated
from sirr_bench.data.sets.folders import images_by_id, plain, subfolders, wrappers
from sirr_bench.data.sets.manifests import with_known_scenes
from sirr_bench.data.sets.paired import paired_folders
from sirr_bench.data.sets.samples import ImageSet, Sample, listing
from sirr_bench.errors import UserError, require


def read_folder(folder: Path) -> ImageSet:
    """The set in `folder`. Loose images make a set without ground truth."""
    folder = absolute(folder)
    samples = labelled(folder)
    if samples is None:
        *_, inner = wrappers(folder)
        contents = listing(path.name for path in subfolders(inner)) or "no images"
        require(
            list_images(inner),
            f"{folder} is not one set of images: it holds {contents}. A set has the folders blended/ and "
            "transmission_layer/, or SIR²'s tree, or loose images. If it is further down, give that folder.",
        )
        samples = _loose(folder)
    return ImageSet(folder.name, "", folder, with_known_scenes(samples))


def read_any(folder: Path) -> ImageSet:
    """The set in `folder`, or else every image under it."""
    folder = absolute(folder)
    return ImageSet(folder.name, "", folder, tuple(labelled(folder) or _loose(folder)))


def absolute(path: Path) -> Path:
    return Path(os.path.abspath(path.expanduser()))  # noqa: PTH100 (`resolve` would rename a link after its target)


def labelled(folder: Path) -> list[Sample] | None:
    for inner in wrappers(folder):
        samples = _labelled_here(inner)
        if samples is not None:
            return samples if inner == folder else annotated(samples, folder)
    return annotated(sir2.read_tree(folder), folder) if sir2.is_tree(folder) else None


def _labelled_here(folder: Path) -> list[Sample] | None:
    pairs = paired_folders(folder)
    require(len(pairs) < 2, f"{folder} holds several sets. Make it the data root, and name one: nature or nature200.")
    if name := sir2.subset_named(folder.name):
        subset = sir2.Subset(name, folder)
        if subset.has_truth:
            return subset.samples(alone=True)
    if pairs:
        samples = pairs[0].samples()
        return sir2.with_scenes(samples) if plain(folder.name).startswith("sir2") else samples
    subsets = sir2.subsets_in(folder)
    if subsets and len(subsets) == len(subfolders(folder)):
        return [sample for subset in subsets for sample in subset.samples(alone=len(subsets) == 1)]
    return None


def _loose(folder: Path) -> list[Sample]:
    samples = [Sample(image_id, image_id, path) for image_id, path in images_by_id(folder).items()]
    if not samples:
        raise UserError(f"{folder} holds no images. Check the path.")
    for level in wrappers(folder):
        samples = annotated(samples, level)
    return samples
