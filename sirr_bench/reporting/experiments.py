"""The settings that tell one experiment from another, as opposed to one seed from another."""

import json
import posixpath
import re
from collections.abc import Sequence
from pathlib import PureWindowsPath
from typing import Any

from sirr_bench.config.files import as_list, flattened
from sirr_bench.evaluation.results import Provenance

Settings = dict[str, Any]

# A setting that is not listed counts, so that a new one can only keep rows apart.
_WITHOUT_EFFECT = re.compile(
    r"(seed|name|out|ckpt_path|save_every|compile|wandb|data\.(seed|root|test|workers|cache_megabytes)"
    r"|validation\.(every|metrics|pictures|weights_folder)"
    r"|trainer\.(accelerator|devices|num_nodes|strategy|plugins|logger|log_every_n_steps|enable_\w+|default_root_dir"
    r"|profiler|num_sanity_val_steps|val_check_interval|check_val_every_n_epoch|benchmark|deterministic"
    r"|detect_anomaly|inference_mode))(\..*)?"
)
_WATCHING_CALLBACKS = re.compile(r"\b(ModelCheckpoint|\w*(ProgressBar|Monitor|ModelSummary))$")
_MOST_SHOWN = 3


def settings_of(provenance: Provenance) -> Settings:
    """All that decides a model's scores, but its seed. Empty values are left out."""
    config = dict(flattened(provenance.training_config or {}))
    settings = {key: value for key, value in config.items() if not _WITHOUT_EFFECT.fullmatch(key)}
    settings["trainer.callbacks"] = [
        each
        for each in as_list(config.get("trainer.callbacks"))
        if not _WATCHING_CALLBACKS.search(str(each.get("class_path") if isinstance(each, dict) else each))
    ]
    if isinstance(settings.get("data.batch_size"), int):
        settings["data.batch_size"] = _samples_an_update(config)
        settings.pop("trainer.accumulate_grad_batches", None)
    for key, value in flattened(provenance.inference):
        if settings.setdefault(f"model.init_args.{key}", value) != value:
            settings[f"test.{key}"] = value
    settings |= {"method": provenance.method_class, "ceiling": provenance.is_ceiling, "weights": provenance.weights}
    settings |= {"test.precision": provenance.precision, "training data": provenance.training_data}
    settings |= {"test.flips": provenance.flips}
    settings |= {f"weights of {name}": digest[:16] for name, digest in provenance.pretrained.items()}
    return {key: _normal(value) for key, value in settings.items() if value not in (None, "", [])}


def _samples_an_update(config: Settings) -> int | str:
    """The batch size is that of one rank."""
    devices = config.get("trainer.devices", "auto")
    if isinstance(devices, str) and "," in devices:
        devices = devices.strip("[], ").split(",")
    count = str(len(devices) if isinstance(devices, list) else devices)
    samples = config["data.batch_size"] * config.get("trainer.num_nodes", 1)
    samples *= config.get("trainer.accumulate_grad_batches", 1)
    return samples * int(count) if count.isdigit() else f"{samples} a device"


def _normal(value: Any) -> Any:
    """One spelling of a path, and of a list of one."""
    if isinstance(value, list | tuple):
        return _normal(value[0]) if len(value) == 1 else [_normal(each) for each in value]
    return posixpath.normpath(value) if isinstance(value, str) else value


def differing(settings: Sequence[Settings]) -> list[str]:
    keys = dict.fromkeys(key for each in settings for key in each)
    return [key for key in keys if any(each.get(key) != settings[0].get(key) for each in settings)]


def labels(settings: Sequence[Settings]) -> list[str]:
    """For each experiment, its values of the first few settings in which they differ, as in `lr 0.01`."""
    shown = {key: [without_places(each.get(key, "unset")) for each in settings] for key in sorted(differing(settings))}
    keys = [key for key, values in shown.items() if len(set(values)) > 1 and max(map(len, values)) <= 40]
    more = [f"{len(shown) - len(keys[:_MOST_SHOWN])} more"] if keys and len(shown) > len(keys[:_MOST_SHOWN]) else []
    return [
        ", ".join([*(f"{short_key(key)} {shown[key][index]}" for key in keys[:_MOST_SHOWN]), *more])
        for index in range(len(settings))
    ]


def short_key(key: str) -> str:
    return re.sub(r"^(model|data|trainer|optimizer)\.(?!class_path)|init_args\.|\.class_path", "", key)


def without_places(value: Any) -> str:
    """A setting as text, with each path cut to its last part: tables and reports are passed on."""
    if isinstance(value, dict):
        return "{" + ", ".join(f"{without_places(key)}: {without_places(each)}" for key, each in value.items()) + "}"
    if isinstance(value, list | tuple):
        return f"[{', '.join(map(without_places, value))}]"
    if not isinstance(value, str):
        return json.dumps(value, default=str)
    return PureWindowsPath(value).name if re.match(r"[/\\~]|\.\.[/\\]|[A-Za-z]:[/\\]", value) else value
