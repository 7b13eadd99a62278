"""Hashes of settings and of the files behind them, under which runs and results are stored."""

import hashlib
import json
import os
from collections.abc import Iterable
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any

from sirr_bench import __version__
from sirr_bench.data.module import ReflectionData
from sirr_bench.data.samples import ImageSet
from sirr_bench.files import content_hash


def key_of(*parts: Any) -> str:
    return hashlib.sha256(json.dumps([__version__, *parts], sort_keys=True).encode()).hexdigest()[:16]


class Fingerprints:
    """Reads each file once. Contents count and places do not, so a store stays valid when the data move."""

    def __init__(self) -> None:
        self._hashes: dict[Path, str] = {}

    def of_files(self, paths: Iterable[Path | None]) -> str:
        listed = list(paths)
        unread = list({path for path in listed if path and path not in self._hashes})
        with ThreadPoolExecutor() as pool:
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
            return {key: self.of_settings(value) for key, value in settings.items()}
        if isinstance(settings, list):
            return [self.of_settings(value) for value in settings]
        if isinstance(settings, str) and settings and os.path.exists(path := Path(settings).expanduser()):  # noqa: PTH110
            files = [path] if path.is_file() else sorted(each for each in path.rglob("*") if each.is_file())
            return [settings, self.of_files(files)]
        return settings
