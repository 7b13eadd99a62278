"""Scoring outputs that are already on disk."""

from collections import defaultdict
from collections.abc import Collection, Sequence
from contextlib import ExitStack
from itertools import islice, takewhile
from pathlib import Path

from tqdm import tqdm

from sirr_bench._system.threads import thread_pool
from sirr_bench.data.sets.folders import plain, wrappers
from sirr_bench.data.sets.samples import ImageSet, Sample, as_id, listing
from sirr_bench.errors import UserError, require
from sirr_bench.evaluation.loading import SampleImages, load_sample
from sirr_bench.evaluation.scorer import ImageRecord, OutputLayers, Scorer
from sirr_bench.images import SUFFIXES, Pixels, list_images, read_pixels

Files = dict[tuple[str, str], Path]  # by (set name, id)


def find_predictions(
    sets: Sequence[ImageSet], folder: Path, pattern: str, allow_extra: bool = False, besides: Collection[Path] = ()
) -> Files:
    """Each image's file, at `pattern` in `folder/<set name>` or else in `folder`, leaving out the files `besides`.

    A pattern without a suffix fits any image format.
    """
    require(folder.is_dir(), f"There is no folder of predictions at {folder}.")
    require(pattern.count("{id}") == 1, f"The pattern `{pattern}` must hold {{id}} once, as in '{{id}}/out.png'.")
    pattern = as_id(Path(pattern).as_posix())
    by_root: dict[Path, list[tuple[str, str]]] = defaultdict(list)
    for images in sets:
        by_root[_root_of(images, folder, pattern)] += [(images.name, sample.id) for sample in images.samples]
    files = {}
    for root, keys in by_root.items():
        ids = [image_id for _, image_id in keys]
        require(len(set(ids)) == len(ids), f"The sets share ids: give each a folder of its name in {folder}.")
        found = _files_by_id(root, pattern, ids, besides)
        missing = [image_id for image_id in ids if image_id not in found]
        extra = [] if allow_extra else sorted(found.keys() - set(ids))
        require(not missing and not extra, _mismatch(root, pattern, missing, extra))
        for key in keys:
            first, *others = found[key[1]]
            require(not others, f"Image {key[1]} has several predictions: {listing([first, *others])}. Keep one.")
            files[key] = first
    return files


def score_sets(
    sets: Sequence[ImageSet], scorer: Scorer, outputs: Files | None = None, reflections: Files | None = None
) -> list[ImageRecord]:
    """Score `outputs`, or without them the unprocessed input. Each thread decodes and scores whole images."""

    def score(name: str, sample: Sample) -> ImageRecord:
        images = load_sample(sample, scorer.options.protocol, scorer.options.needs_photographed_reflection)
        layers = [_read_layer(files[name, sample.id], images, scorer) for files in (outputs, reflections) if files]
        return scorer.score(name, sample.id, images, OutputLayers(*layers or [images.mixture]))

    jobs = [(images.name, sample) for images in sets for sample in images.samples]
    with ExitStack() as stack:
        # Outside metrics take one image at a time, so they are better off with all of torch's threads.
        each = map if scorer.options.outside else stack.enter_context(thread_pool()).map
        records = each(score, *zip(*jobs, strict=True))
        return list(tqdm(records, total=len(jobs), desc="Scoring", unit="image", leave=False, disable=None))


def _read_layer(path: Path, images: SampleImages, scorer: Scorer) -> Pixels:
    pixels = read_pixels(path)
    try:
        return scorer.protocol.align(pixels, images.transmission)
    except UserError as error:
        raise UserError(f"{path}: {error}") from error


def _root_of(images: ImageSet, folder: Path, pattern: str) -> Path:
    """The set's own subfolder if there is one, through any extra levels that unzipping left above or below it.

    Such a level repeats the name of the one above it. A lone subfolder of another name may hold another set's outputs.
    """
    top = next((level / images.name for level in wrappers(folder) if (level / images.name).is_dir()), folder)
    levels = takewhile(lambda level: plain(level.name) == plain(top.resolve().name), islice(wrappers(top), 1, None))
    ids = {sample.id for sample in images.samples}
    return next((level for level in (top, *levels) if ids & _files_by_id(level, pattern, ids).keys()), top)


def _files_by_id(
    root: Path, pattern: str, ids: Collection[str], besides: Collection[Path] = ()
) -> dict[str, list[Path]]:
    """The images that fit the pattern, with an id of as many folders as the set's ids have."""
    before, after = pattern.split("{id}")
    depths = {image_id.count("/") for image_id in ids}
    has_suffix = Path(pattern).suffix.lower() in SUFFIXES
    found = defaultdict(list)
    for path in sorted(set(list_images(root, recursive=True)).difference(besides)):
        name = as_id((path if has_suffix else path.with_suffix("")).relative_to(root).as_posix())
        image_id = name.removeprefix(before).removesuffix(after)
        if image_id and name == before + image_id + after and image_id.count("/") in depths:
            found[image_id].append(path)
    return found


def _mismatch(root: Path, pattern: str, missing: list[str], extra: list[str]) -> str:
    lines = [f"The files at `{pattern}` in {root} do not match the set."]
    if missing:
        lines.append(f"No prediction for {len(missing)}: {listing(missing)}.")
    if extra:
        lines.append(f"Not in the set, {len(extra)}: {listing(extra)}.")
    if missing and (inner := list(wrappers(root))[-1]) != root:
        lines.append(f"If {inner} holds this set's outputs, give that folder.")
    remedy = "If they are named otherwise, say how, as in --pattern '{id}/out.png' or '{id}_T.png'."
    return "\n".join([*lines, remedy if missing else "Add --allow_extra if they are meant to be left out."])
