"""Finding the runs that 0.2.0 left in a store, under keys of its own."""

import inspect
import pkgutil
from pathlib import Path
from typing import Any

from sirr_bench.config.code import dotted_names
from sirr_bench.config.files import Config, merge
from sirr_bench.config.recording import plain
from sirr_bench.config.sections import FIT
from sirr_bench.config.settings import Settings
from sirr_bench.config.yaml_files import read_yaml
from sirr_bench.methods.base import Method
from sirr_bench.methods.optimization import DEFAULT_OPTIMIZER
from sirr_bench.studies.code import source_files
from sirr_bench.studies.fingerprints import Fingerprints, what_trains
from sirr_bench.studies.steps import REQUEST


class EarlierRuns(Fingerprints):
    def key(self, *parts: Any) -> str:
        return super().key("0.2.0", *parts)

    def of_settings(self, settings: Any) -> Any:
        if not isinstance(settings, dict):
            return super().of_settings(settings)
        name = settings.get("class_path", "torch")
        is_users = name.split(".")[0] not in {"sirr_bench", "torch", "lightning"}
        code = self.of_files([Path(inspect.getfile(pkgutil.resolve_name(name))) if is_users else None])
        return [code, {key: self.of_settings(value) for key, value in settings.items()}]

    def find(self, store: Path, settings: Settings, method: Method) -> Path | None:
        """The folder of a run with these settings, whose key shows that its data and its files are still the same."""
        requests = sorted(store.glob(f"*-seed{settings.parsed.seed}/{REQUEST}"))
        if not requests:
            return None
        wanted = _compared(settings.config, method)
        code = source_files(dotted_names(settings.config))
        edited = max([file.stat().st_mtime for name, file in code.items() if not name.startswith("sirr_bench")] or [0])
        for request in requests:
            stored = read_yaml(request)
            # That key did not cover the modules that a user's class imports.
            if "lr_scheduler" in stored or request.stat().st_mtime < edited or not _may_be(stored, wanted):
                continue
            identity = what_trains(stored, (*method.inference_settings, *["view_sizes"] * hasattr(method, "diffusion")))
            key = self.key(
                self.of_settings(identity),
                self.of_trees(method.external_files()),
                self.of_training_data(settings.build("data")),
                self.of_files([settings.parsed.init_weights and Path(settings.parsed.init_weights)]),
            )
            if request.parent.name.startswith(key) and _compared(Settings.read(FIT, stored).config, method) == wanted:
                return request.parent
        return None


def _may_be(stored: Config, wanted: Config) -> bool:
    """Before any class that it names is imported."""
    foreign = {name for name in dotted_names(stored.get("model")) if not name.startswith("sirr_bench.")}
    return foreign <= dotted_names(wanted)


def _compared(config: Config, method: Method) -> Config:
    """Validation leaves the weights as they are, and has other defaults now."""
    kept = what_trains(config, method.inference_settings) | {"validation": None}
    if kept["optimizer"] is None:
        kept["optimizer"] = Settings.read(FIT, merge({"optimizer": plain(DEFAULT_OPTIMIZER)})).config["optimizer"]
    return kept
