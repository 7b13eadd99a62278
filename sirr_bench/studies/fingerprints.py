"""Hashes of settings and of the files behind them, under which runs and results are stored."""

import hashlib
import inspect
import json
import os
import pkgutil
from collections.abc import Iterable
from pathlib import Path
from typing import Any

from sirr_bench import __version__
from sirr_bench._system.files import content_hash
from sirr_bench._system.threads import thread_pool
from sirr_bench.data.module import ReflectionData
from sirr_bench.data.sets.samples import ImageSet


def key_of(*parts: Any) -> str:
    return hashlib.sha256(json.dumps([__version__, *parts], sort_keys=True).encode()).hexdigest()[:16]


def _users_module(class_path: str | None) -> Path | None:
    """The file that defines a user's own class: editing it must not leave a study with the old network's results."""
    if class_path is None or class_path.split(".")[0] in {"sirr_bench", "torch", "lightning"}:
        return None
    return Path(inspect.getfile(pkgutil.resolve_name(class_path)))


class Fingerprints:
    """Reads each file once. Contents count and places do not, so a store stays valid when the data move."""

    def __init__(self) -> None:
        self._hashes: dict[Path, str] = {}

    def of_files(self, paths: Iterable[Path | None]) -> str:
        listed = list(paths)
        unread = list({path for path in listed if path and path not in self._hashes})
        with thread_pool() as pool:
            self._hashes.update(zip(unread, pool.map(content_hash, unread), strict=True))
        return key_of([path and self._hashes[path] for path in listed])

    def of_set(self, images: ImageSet) -> str:
        labels = [(each.id, each.scene, each.prompt, each.negative_prompt) for each in images.samples]
        layers = (path for each in images.samples for path in (each.mixture, each.transmission, each.reflection))
        return key_of(images.name, labels, self.of_files(layers))

    def of_training_data(self, data: ReflectionData) -> str:
        pairs = [(self.of_set(images), weight) for images, weight in data.pair_sets]
        labels = [(photo.id, photo.scene, photo.captions) for photo in data.photographs]
        return key_of(pairs, labels, self.of_files(photo.path for photo in data.photographs))

    def of_settings(self, settings: Any) -> Any:
        """The settings, with the contents of any file or folder that one of them names, such as a backbone."""
        if isinstance(settings, dict):
            code = self.of_files([_users_module(settings.get("class_path"))])
            return [code, {key: self.of_settings(value) for key, value in settings.items()}]
        if isinstance(settings, list):
            return [self.of_settings(value) for value in settings]
        if isinstance(settings, str):
            # A bare word such as `glass` is a name, even if a folder happens to share it.
            exists = os.path.exists if os.sep in settings else os.path.isfile
            if exists(path := Path(settings).expanduser()):
                return [settings, self.of_trees([path])]
        return settings

    def of_trees(self, paths: Iterable[Path]) -> str:
        return self.of_files(file for path in paths for file in (path, *sorted(path.rglob("*"))) if file.is_file())
