"""What a file beside a set says about its images: their captions, and which of them show one scene."""

import json
from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

from sirr_bench._system.files import write_text
from sirr_bench._system.image_files import SUFFIXES
from sirr_bench._system.spreadsheets import read_csv, to_csv
from sirr_bench.data.sets.samples import Sample, as_id, listing
from sirr_bench.errors import UserError, require

# Each file's stem, and the fields of `Sample` that it sets.
_COLUMNS = {"captions": ("prompt", "negative_prompt"), "scenes": ("scene",)}


def write_captions(folder: Path, captions: Mapping[str, tuple[str, str]]) -> None:
    """Write each id's (prompt, negative prompt) beside the set in `folder`."""
    rows = [(image_id, *prompts) for image_id, prompts in captions.items()]
    write_text(folder / "captions.csv", to_csv([("id", *_COLUMNS["captions"]), *rows]))


def write_scenes(folder: Path, scenes: Mapping[str, str]) -> None:
    """Write each id's scene beside the set in `folder`."""
    write_text(folder / "scenes.csv", to_csv([("id", *_COLUMNS["scenes"]), *scenes.items()]))


def annotated(
    samples: Sequence[Sample], folder: Path, of_another_set: Callable[[str], bool] = lambda _: False
) -> list[Sample]:
    """`samples` with the captions and scenes that `folder` gives them. An image need not have either."""
    by_id = {sample.id: sample for sample in samples}
    for stem, columns in _COLUMNS.items():
        paths = [path for path in folder.iterdir() if path.name.lower() in {f"{stem}.csv", f"{stem}.json"}]
        require(len(paths) < 2, f"Both {' and '.join(map(str, paths))} describe the set. Keep one.")
        for path in paths:
            entries = _entries(path, columns, by_id)
            strays = [image_id for image_id in entries if image_id not in by_id and not of_another_set(image_id)]
            require(
                not strays,
                f"{path} names images that the set does not have: {listing(strays)}. Its ids look like "
                f"{samples[0].id!r}. Correct or remove those rows (a spreadsheet may have turned ids into numbers).",
            )
            by_id |= {key: replace(by_id[key], **fields) for key, fields in entries.items() if key in by_id}
    return list(by_id.values())


def _entries(path: Path, columns: Sequence[str], known: Mapping[str, Sample]) -> dict[str, dict[str, Any]]:
    entries: dict[str, dict[str, Any]] = {}
    for record in _read_json(path) if path.suffix.lower() == ".json" else read_csv(path, key="id"):
        unknown = record.keys() - {"id", *columns}
        require(  # a further column is the user's own business, unless it may be a misspelling of one that is absent
            not unknown or record.keys() >= set(columns),
            f"{path} has the unknown column {listing(unknown)}. Use id, {', '.join(columns)}.",
        )
        require(record.get("id") not in (None, ""), f"{path} has an entry without an id: {record}. Give it one.")
        image_id = as_id(str(record["id"]))
        if image_id not in known and (suffix := Path(image_id).suffix).lower() in SUFFIXES:
            image_id = image_id.removesuffix(suffix)
        require(image_id not in entries, f"{path} lists {image_id} twice. Keep one of the two.")
        texts = {column: record[column] for column in columns if record.get(column)}
        require(
            all(isinstance(text, str) for text in texts.values()),
            f"In {path}, the entry for {image_id} must hold one piece of text for each of {', '.join(columns)}.",
        )
        entries[image_id] = {column: " ".join(text.split()) for column, text in texts.items()}
    return entries


def _read_json(path: Path) -> list[dict[str, Any]]:
    """Either a list of records, or an object of records by id."""
    try:
        content = json.loads(path.read_bytes(), object_pairs_hook=_without_repeats)
    except ValueError as error:
        raise UserError(f"Cannot read {path} as JSON: {error}. Correct it there.") from error
    records = list(content.values()) if isinstance(content, dict) else content
    require(
        isinstance(records, list) and all(isinstance(record, dict) for record in records),
        f'{path} must be a list such as [{{"id": "3", "prompt": "a street"}}], or an object of such entries by id.',
    )
    return [{"id": key, **record} for key, record in content.items()] if isinstance(content, dict) else records


def _without_repeats(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    content: dict[str, Any] = {}
    for key, value in pairs:
        if key in content:
            raise ValueError(f"{key} appears twice")
        content[key] = value
    return content
