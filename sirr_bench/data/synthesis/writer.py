"""Writing a synthetic set to disk, in parallel, so that a run that was killed goes on where it stopped."""

import hashlib
import json
from collections.abc import Container, Iterator, Sequence
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from typing import Any

from PIL import Image
from tqdm import tqdm

from sirr_bench._system.files import remove_partials, sole_use, write_text
from sirr_bench._system.threads import thread_pool
from sirr_bench.data.crops import Reader
from sirr_bench.data.overlap import Outline
from sirr_bench.data.photos import Photo
from sirr_bench.data.randomness import derive_seed
from sirr_bench.data.sets.captions import write_captions, write_scenes
from sirr_bench.data.sets.recognition import UNFINISHED
from sirr_bench.data.sets.samples import listing
from sirr_bench.data.synthesis.pairs import PhotoPairs, draw_samples
from sirr_bench.data.synthesis.recipe import Recipe
from sirr_bench.errors import UserError, require
from sirr_bench.images import Pixels, to_pixels, write_pixels

SETTINGS = "synthesis.json"
RECORDS = "samples.jsonl"
_FOLDERS = {"reflection": "reflection_layer", "transmission": "transmission_layer", "mixture": "blended"}

Record = dict[str, Any]


def sample_seed(seed: int, index: int) -> int:
    return derive_seed(seed, "synthetic", index)


def describe(photos: Sequence[Photo], recipe: Recipe, size: int, seed: int, *, colour_captions: bool) -> Record:
    """All that decides the samples, as JSON holds it. The count does not: a larger set begins with the smaller."""
    names = sorted((photo.id, photo.scene, photo.captions) for photo in photos)
    settings = {
        "recipe": recipe,
        "size": size,
        "seed": seed,
        "colour_captions": colour_captions,
        "photos": {"count": len(photos), "fingerprint": hashlib.sha256(json.dumps(names).encode()).hexdigest()[:16]},
    }
    return _as_json(settings)


def _as_json(value: object) -> Any:
    return json.loads(json.dumps(value, default=_as_config))


def _as_config(value: object) -> object:
    if not hasattr(value, "__dict__"):
        return str(value)
    settings = {name: setting for name, setting in vars(value).items() if not name.startswith("_")}
    return {"class_path": f"{type(value).__module__}.{type(value).__qualname__}", "init_args": settings}


def write_set(
    out: Path,
    photos: Sequence[Photo],
    recipe: Recipe,
    *,
    count: int,
    size: int,
    seed: int = 0,
    workers: int | None = None,
    progress: bool = False,
    colour_captions: bool = False,
) -> int:
    """Write whichever of the first `count` samples `out` lacks, and return how many that was."""
    require(count >= 1, f"The count is {count}. Ask for at least one sample.")
    require(workers is None or workers >= 1, f"There must be at least one worker, not {workers}.")
    fingerprints: dict[Path, str] = {}
    pairs = PhotoPairs(
        photos, size, watch=lambda read: partial(_fingerprinted, fingerprints, read), colour_captions=colour_captions
    )
    with _claimed(out, describe(photos, recipe, size, seed, colour_captions=colour_captions), recipe):
        records = _finished(out)
        require(
            all(int(name) < count for name in records),
            f"{out} already holds samples beyond the first {count}. Raise the count, or choose another folder.",
        )
        _require_unchanged(out, records, photos)
        missing = [index for index in range(count) if _id(index) not in records]
        if not missing and not (out / UNFINISHED).exists():
            return 0
        write_text(out / UNFINISHED, "Run the same `sirr-bench data synth` command again to finish this set.\n")
        _write_records(out, records)  # drops a line that a kill cut short
        with thread_pool(workers) as pool, (out / RECORDS).open("a", encoding="utf-8", buffering=1) as journal:
            written = pool.map(lambda index: _write_sample(out, pairs, recipe, seed, index, fingerprints), missing)
            for record in tqdm(written, total=count, initial=len(records), disable=None if progress else True):
                journal.write(json.dumps(record) + "\n")
                records[record["id"]] = record
        _write_records(out, records)
        ids = sorted(records)
        write_scenes(out, {name: records[name]["scene"] for name in ids})
        if colour_captions or any(photo.captions for photo in photos):
            write_captions(out, {name: (records[name]["prompt"], records[name]["negative_prompt"]) for name in ids})
        (out / UNFINISHED).unlink()
    return len(missing)


@contextmanager
def _claimed(out: Path, settings: Record, recipe: Recipe) -> Iterator[None]:
    """Sole use of a folder that is empty or was begun with the same settings."""
    out.mkdir(parents=True, exist_ok=True)
    require(
        (out / SETTINGS).exists() or all(path.name.startswith(".") for path in out.iterdir()),
        f"{out} holds files that `data synth` did not write. Choose a new or empty folder.",
    )
    with sole_use(out):
        if any(out.glob("*/*.png")):
            _require_same(out / SETTINGS, settings, recipe)
        else:  # nothing to keep, as when the first photograph was corrupt
            write_text(out / SETTINGS, json.dumps(settings, indent=2) + "\n")
        remove_partials(out, *(out / folder for folder in _FOLDERS.values()))
        yield


def _require_same(file: Path, settings: Record, recipe: Recipe) -> None:
    try:
        earlier = {"colour_captions": False} | json.loads(file.read_bytes())
    except ValueError as error:
        raise UserError(f"{file} is damaged ({error}). Choose another folder.") from error
    stored = earlier.get("recipe", {}).get("init_args", {})
    for name in settings["recipe"]["init_args"].keys() - stored.keys():  # gained since, so it had its default
        stored[name] = _as_json(getattr(type(recipe), name, None))
    changed = [name for name in settings if earlier.get(name) != settings[name]]
    require(
        not changed,
        f"{file.parent} was made with other settings ({', '.join(changed)}: see {file.name} there). "
        "Give the same ones to go on, or choose another folder.",
    )


def _require_unchanged(out: Path, records: dict[str, Record], photos: Sequence[Photo]) -> None:
    """A photograph that no sample has used, such as a corrupt one, may be replaced."""
    present = {(photo.id, photo.path.stat().st_size) for photo in photos}
    used = {(record[side], record[f"{side}_bytes"]) for record in records.values() for side in ("front", "back")}
    changed = listing(name for name, _ in used - present)
    require(not changed, f"{out} was made from photos that have since changed: {changed}. Choose another folder.")


def _id(index: int) -> str:
    return f"{index:06d}"


def _fingerprinted(fingerprints: dict[Path, str], read: Reader, path: Path) -> list[Pixels]:
    layers = read(path)
    if path not in fingerprints:
        fingerprints[path] = Outline(Image.fromarray(layers[0])).fingerprint().hex()
    return layers


def photograph_fingerprints(folder: Path, ids: Container[str]) -> bytes:
    """Of the photographs that these samples were mixed from, if `folder` is such a set. Crops would not tell them."""
    records = _journal(folder) if (folder / SETTINGS).is_file() else {}
    found = {each for name, record in records.items() if name in ids for each in record.get("fingerprints", [])}
    return bytes.fromhex("".join(sorted(found)))


def _write_sample(
    out: Path, pairs: PhotoPairs, recipe: Recipe, seed: int, index: int, fingerprints: dict[Path, str]
) -> Record:
    own_seed = sample_seed(seed, index)
    pair = pairs.draw(own_seed)
    layers, (negative_prompt,) = draw_samples(recipe, [pair], [own_seed])
    for layer, folder in _FOLDERS.items():
        write_pixels(out / folder / f"{_id(index)}.png", to_pixels(getattr(layers, layer)))
    return {
        "id": _id(index),
        "scene": pair.sources[0].scene,
        "front": pair.sources[0].id,
        "back": pair.sources[1].id,
        "front_bytes": pair.sources[0].path.stat().st_size,
        "back_bytes": pair.sources[1].path.stat().st_size,
        "fingerprints": [fingerprints[photo.path] for photo in pair.sources],
        "prompt": pair.prompt,
        "negative_prompt": negative_prompt,
        "parameters": layers.parameters[0],
    }


def _finished(out: Path) -> dict[str, Record]:
    """The samples that have a whole line in the journal and all their pictures."""
    records = _journal(out)
    on_disk = set.intersection(*({path.stem for path in out.glob(f"{folder}/*.png")} for folder in _FOLDERS.values()))
    return {name: record for name, record in records.items() if name in on_disk}


def _journal(out: Path) -> dict[str, Record]:
    lines = (out / RECORDS).read_bytes().split(b"\n")[:-1] if (out / RECORDS).exists() else []
    try:
        return {record["id"]: record for record in map(json.loads, lines)}
    except ValueError as error:
        raise UserError(f"{out / RECORDS} is damaged ({error}). Delete it to write the samples again.") from error


def _write_records(out: Path, records: dict[str, Record]) -> None:
    write_text(out / RECORDS, "".join(json.dumps(records[name]) + "\n" for name in sorted(records)))
