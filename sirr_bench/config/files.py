"""Reading YAML configs: finding the shipped ones, and laying one over those it `extends`."""

from collections.abc import Iterator
from difflib import get_close_matches
from pathlib import Path
from typing import Any, TypeVar

import yaml

from sirr_bench._system.files import write_text
from sirr_bench.config.code import find_code
from sirr_bench.config.migration import migrated, renamed
from sirr_bench.config.yaml_files import read_yaml
from sirr_bench.errors import UserError, require

Config = dict[str, Any]
T = TypeVar("T")

_PACKAGE = Path(__file__).parents[1]
#: The folder that holds `experiments/` and `baselines/`: inside the package in a wheel, beside it in a checkout.
SHIPPED = _PACKAGE / "shipped" if (_PACKAGE / "shipped").is_dir() else _PACKAGE.parent


def find_config(name: str | Path, beside: Path = Path()) -> Path:
    """The file `name` relative to `beside`, else the shipped config of that name, such as `rddm/small.yaml`."""
    for folder in (beside, SHIPPED, SHIPPED / "experiments"):
        path = folder / Path(name).expanduser()
        if path.is_file():
            return path.resolve()
    raise UserError(f"There is no config {beside / name}, and none of that name among those shipped in {SHIPPED}.")


def shipped_named(file: str) -> dict[str, Path]:
    """Each method's shipped config of that name, by its folder's name."""
    paths = [path for folder in ("experiments", "baselines") for path in sorted(SHIPPED.glob(f"{folder}/*/{file}"))]
    return {path.parent.name: path for path in paths if path.parent.name != "shared"}


def load_config(name: str | Path, beside: Path = Path(), _including: tuple[Path, ...] = ()) -> Config:
    """A config with its `extends` expanded. Later files win over earlier ones, and the file itself over all.

    The classes that it names become importable, if their modules lie beside it.
    """
    path = find_config(name, beside)
    require(path not in _including, f"{path} extends itself.")
    own = read_yaml(path)
    find_code(own, path.parent)
    parents = as_list(own.pop("extends", None))
    if misspelt := get_close_matches("extends", list(map(str, own)), cutoff=0.8):
        raise UserError(f"{path}: `{misspelt[0]}` is not a setting. Did you mean extends?")
    below = (load_config(str(parent), path.parent, (*_including, path)) for parent in parents)
    return migrated(merge(*below, renamed(own)))


def merge(*layers: Config) -> Config:
    """Lay each config over those before it. Mappings merge by key, unless they name another class; lists replace."""
    merged: Config = {}
    for layer in layers:
        for dotted, given in layer.items():
            key, value = _nest(dotted, given)
            if key == "init_args" and value is None:  # every line under it is commented out
                value = {}
            if isinstance(value, dict):
                below = merged.get(key)
                inherits = isinstance(below, dict) and value.get("class_path") in (None, below.get("class_path"))
                value = _with_init_args(merge(merged[key] if inherits else {}, value))
            merged[key] = value
    return merged


def flattened(config: Config, prefix: str = "") -> Iterator[tuple[str, Any]]:
    for key, value in config.items():
        yield from flattened(value, f"{prefix}{key}.") if isinstance(value, dict) else [(f"{prefix}{key}", value)]


def as_list(given: list[T] | T | None) -> list[T]:
    """The items of a setting that takes none, one or several."""
    return list(given) if isinstance(given, list | tuple) else [] if given is None else [given]


def _with_init_args(section: Config) -> Config:
    """`model.width` means `model.init_args.width`, as it does on the command line."""
    stray = {key: value for key, value in section.items() if key not in {"class_path", "init_args", "dict_kwargs"}}
    if "class_path" not in section or not stray:
        return section
    return merge({key: value for key, value in section.items() if key not in stray}, {"init_args": stray})


def _nest(key: Any, value: Any) -> tuple[Any, Any]:
    """`data.batch_size: 4` means `data: {batch_size: 4}`, as it does on the command line."""
    if isinstance(key, str) and "." in key and all(part.isidentifier() for part in key.split(".")):
        first, rest = key.split(".", 1)
        return first, {rest: value}
    return key, value


def write_config(path: Path, config: Config) -> None:
    write_text(path, yaml.safe_dump(config, sort_keys=False, allow_unicode=True))
