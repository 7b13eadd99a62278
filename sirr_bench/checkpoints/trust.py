"""Whose classes a checkpoint may name. Building a class runs its code, so a stranger's file may only name ours.

A run that this account has trained or has trusted is noted in the cache, with the folders of its code.
"""

import hashlib
import json
import os
import sys
from collections.abc import Callable, Collection, Iterable
from contextlib import suppress
from importlib.util import find_spec
from pathlib import Path
from shlex import quote

from sirr_bench._system.environment import cache_folder
from sirr_bench._system.files import write_text
from sirr_bench.checkpoints.format import Checkpoint, Origin
from sirr_bench.config.code import find_code, is_installed
from sirr_bench.config.files import Config, merge
from sirr_bench.config.migration import migrated
from sirr_bench.config.vetting import foreign_names
from sirr_bench.config.yaml_files import read_yaml
from sirr_bench.errors import UserError, require


def trust(ckpt_path: str | os.PathLike[str], code: str | os.PathLike[str] = ".") -> list[str]:
    """Let this checkpoint, and its copies, build the classes that it names from now on. Returns their names.

    Args:
        ckpt_path: A checkpoint or an export.
        code: The folder that holds those classes' modules, if they are not installed.
    """
    require(Path(code).is_dir(), f"There is no folder {code}.")
    origin = Checkpoint.read(ckpt_path).origin
    _note(origin, [Path(code).resolve()])
    return foreign_names(origin.config)


def remember(origin: Origin) -> None:
    """Note a run as this account's own."""
    with suppress(OSError):  # a cache that cannot be written only means that the user will be asked
        if names := foreign_names(origin.config):
            _note(origin, [place.parent for name in names for place in _users_code(name)])


def remember_copy(origin: Origin, original: Checkpoint) -> None:
    """An export is trusted if its checkpoint is."""
    with suppress(OSError, UserError):
        if (record := _record(original.origin)).is_file():
            _note(origin, json.loads(record.read_bytes())["folders"])
        else:
            require_trusted(original, original.origin.config)
            remember(origin)


def require_trusted(checkpoint: Checkpoint, used: Config, named: Collection[str] = ()) -> None:
    """Refuse the `used` part of a checkpoint's config if it would run code that the user has not chosen.

    They have chosen the classes that they `named` themselves, their own modules that are already imported, and, in a
    run's folder, their own modules on the import path.
    """
    if not foreign_names(used):
        return
    record = _record(checkpoint.origin)
    if record.is_file():
        for folder in json.loads(record.read_bytes())["folders"]:
            find_code(used, Path(folder))
    elif names := foreign_names(used, _chosen_by_user(checkpoint, named)):
        raise UserError(
            f"{checkpoint.path} names code that is no part of sirr-bench: {', '.join(map(repr, names))}. Opening it "
            "would run that code. If you trust it, say so once: "
            f"sirr-bench weights trust --ckpt_path {quote(str(checkpoint.path))}"
        )


def _chosen_by_user(checkpoint: Checkpoint, named: Collection[str]) -> Callable[[str], bool]:
    in_its_folder = _is_in_its_run_folder(checkpoint)

    def is_chosen(name: str) -> bool:
        package, places = name.partition(".")[0], _users_code(name)
        came_with_it = any(checkpoint.path.resolve().is_relative_to(place.resolve()) for place in places)
        in_run = any(place.resolve().is_relative_to(checkpoint.path.resolve().parent.parent) for place in places)
        is_at_hand = package in sys.modules or (in_its_folder and not in_run)
        return name in named or package == "__main__" or (bool(places) and is_at_hand and not came_with_it)

    return is_chosen


def _is_in_its_run_folder(checkpoint: Checkpoint) -> bool:
    try:
        written = read_yaml(checkpoint.path.resolve().parents[1] / "config.yaml")
        return migrated(merge(written))["model"] == checkpoint.origin.config["model"]
    except (UserError, LookupError, OSError):
        return False


def _users_code(name: str) -> list[Path]:
    """The file or folders of a class's top-level module, unless it is installed. Nothing is imported."""
    try:
        spec = find_spec(name.partition(".")[0])
    except (ImportError, ValueError):
        return []
    found = spec and (spec.submodule_search_locations or [str(spec.origin)] * spec.has_location)
    return [place for place in map(Path, found or []) if not is_installed(place)]


def _record(origin: Origin) -> Path:
    run = [origin.run_id, migrated(merge(origin.config))]
    canonical = json.dumps(json.loads(json.dumps(run, default=repr)), sort_keys=True)
    return cache_folder() / "trusted" / f"{hashlib.sha256(canonical.encode()).hexdigest()}.json"


def _note(origin: Origin, folders: Iterable[Path | str]) -> None:
    write_text(_record(origin), json.dumps({"folders": list(dict.fromkeys(map(str, folders)))}))
