"""Hashes of settings and of the files behind them, under which runs and results are stored."""

import hashlib
import json
import os
import sys
from collections.abc import Callable, Iterable
from functools import cache
from importlib import metadata
from pathlib import Path
from typing import Any

from sirr_bench._system.files import content_hash
from sirr_bench._system.threads import thread_pool
from sirr_bench.config.code import dotted_names
from sirr_bench.config.files import Config, merge
from sirr_bench.data.module import ReflectionData
from sirr_bench.data.sets.samples import ImageSet
from sirr_bench.errors import UserError
from sirr_bench.studies.code import source_files

# Settings that say where and how visibly a run happens. The data's contents stand in for their places.
_INCIDENTAL = {
    "": ("name", "wandb", "save_every", "compile", "init_weights"),
    "data": ("root", "pairs", "photos", "val", "test", "workers"),
    "trainer": ("enable_progress_bar", "log_every_n_steps"),
}
_TRAINING_SAMPLES_ONLY = ("batch_size", "crop_size", "epoch_size", "pair_variation", "cache_megabytes")


def what_trains(config: Config, inference_settings: Iterable[str]) -> Config:
    """A resolved config less its seed, and less all that leaves the weights as they are."""
    kept = {key: value for key, value in merge(config).items() if key not in _INCIDENTAL[""]}
    for section, keys in (*_INCIDENTAL.items(), ("init_args", inference_settings)):
        settings = kept["model"].setdefault("init_args", {}) if section == "init_args" else kept.get(section, {})
        for key in keys:
            settings.pop(key, None)
    return kept | {"seed": None}


class Fingerprints:
    """Reads each file once. Contents count and places do not, so a store stays valid when the data move."""

    def __init__(self) -> None:
        self._hashes: dict[Path, str] = {}
        self._stamps: dict[Path, object] = {}
        self._read: set[Path] = set()

    def key(self, *parts: Any) -> str:
        return hashlib.sha256(json.dumps(parts, sort_keys=True, default=str).encode()).hexdigest()[:16]

    def of_files(self, paths: Iterable[Path | None]) -> str:
        listed = list(paths)
        self._read.update(filter(None, listed))
        unread = list({path for path in listed if path and path not in self._hashes})
        self._stamps.update((path, _stamp(path)) for path in unread)
        with thread_pool() as pool:
            self._hashes.update(zip(unread, pool.map(content_hash, unread), strict=True))
        return self.key([path and self._hashes[path] for path in listed])

    def of_set(self, images: ImageSet) -> str:
        labels = [(each.id, each.scene, each.prompt, each.negative_prompt) for each in images.samples]
        layers = (path for each in images.samples for path in (each.mixture, each.transmission, each.reflection))
        return self.key(images.name, labels, self.of_files(layers))

    def of_training_data(self, data: ReflectionData) -> str:
        pairs = [(self.of_set(images), weight) for images, weight in data.pair_sets]
        labels = [(photo.id, photo.scene, photo.captions) for photo in data.photographs]
        photos = self.of_files(photo.path for photo in data.photographs)
        return self.key(pairs, labels, photos, *map(self.of_set, data.val_sets))

    def of_validation_data(self, data: ReflectionData, settings: Config) -> str:
        """The named sets, or else the crops that are held out, which follow from most settings of the training data."""
        if data.val:
            return self.key(*map(self.of_set, data.val_sets))
        ignored = {*_INCIDENTAL["data"], *_TRAINING_SAMPLES_ONLY}
        drawn_by = {key: value for key, value in settings.items() if key not in ignored}
        return self.key(self.of_training_data(data), self.of_settings(drawn_by), data.validation_size)

    def of_settings(self, settings: Any) -> Any:
        """The settings, with the contents of any file or folder that one of them names, such as a backbone."""
        if isinstance(settings, dict):  # the Trainer's folders are those that a run writes
            return {str(key): value if key == "trainer" else self.of_settings(value) for key, value in settings.items()}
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

    def of_code(self, settings: Any) -> str:
        """Of the classes that the settings name: the source of ours and of the user's, and libraries' versions."""
        names = dotted_names(settings)
        packages = {name.partition(".")[0] for name in names} & sys.modules.keys() - {
            "sirr_bench",
            "torch",
            "lightning",
        }
        versions = {name: metadata.version(name) for package in packages for name in _distributions().get(package, ())}
        return self.key(versions, {module: self.of_files([file]) for module, file in source_files(names).items()})

    def change(self, key: Callable[[], str], planned: str) -> str | None:
        """Why `key()` no longer stands for what it did, if it does not."""
        self._read = set()
        try:
            is_same = key() == planned
            touched = [path for path in self._read if _stamp(path) != self._stamps[path]]
        except (UserError, OSError) as error:
            return str(error)
        return (
            f"{min(touched)} has changed."
            if touched
            else None
            if is_same
            else "Its files or their labels have changed."
        )


_distributions = cache(metadata.packages_distributions)


def _stamp(path: Path) -> object:
    """The time of the last change also shows a file that was edited and then put back."""
    status = path.stat()
    return status.st_size, status.st_mtime_ns, status.st_ctime_ns
