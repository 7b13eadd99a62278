"""Finding what a config would import or build besides this project's own parts, without importing any of it.

The parser takes text for a class, a function or a further config wherever a setting's type allows an object. So the
types say where to look.
"""

import inspect
import pkgutil
import re
from collections.abc import Callable, Iterator
from dataclasses import is_dataclass
from datetime import timedelta
from enum import Enum
from pathlib import Path
from typing import Any, Literal, get_args, get_origin, get_type_hints

from sirr_bench.config.files import Config
from sirr_bench.config.recording import is_unrecorded, leaves

_PLAIN = (str, int, float, type(None), Path, timedelta, Enum)
_OWN_KINDS = (
    "sirr_bench.methods.base:Method",
    "sirr_bench.config.recording:Recorded",
    "sirr_bench.data.synthesis.recipe:Recipe",
    "torch.optim:Optimizer",
    "torch.optim.lr_scheduler:LRScheduler",
    "torchmetrics:Metric",
)
#: What each section names, or takes the settings of. The others hold plain values alone.
_CLASSES = {
    "model": "sirr_bench.methods.base:Method",
    "optimizer": "torch.optim:Optimizer",
    "lr_scheduler": "torch.optim.lr_scheduler:LRScheduler",
}
_GROUPS = {"data": "sirr_bench.data.module:ReflectionData", "trainer": "lightning.pytorch:Trainer"}

IsChosen = Callable[[str], bool]


def foreign_names(config: Config, is_chosen: IsChosen = lambda _: False) -> list[str]:
    """The classes, and the text that could be taken for one, that are neither ours nor chosen by the user."""
    found: list[str] = []
    for section, value in config.items():
        if section in _GROUPS and isinstance(value, dict):
            found += _in_arguments(value, pkgutil.resolve_name(_GROUPS[section]), is_chosen)
        elif section == "validation" and isinstance(value, dict):
            found += [str(key) for key in value if not str(key).isidentifier()]
            found += _in_value({key: each for key, each in value.items() if key != "metrics"}, str, is_chosen)
            found += _in_value(value.get("metrics"), pkgutil.resolve_name("torchmetrics:Metric") | str, is_chosen)
        else:
            hint = pkgutil.resolve_name(_CLASSES[section]) if section in _CLASSES else object
            found += _in_value(value, hint if section in _CLASSES or not _is_plain(section, value) else str, is_chosen)
    return list(dict.fromkeys(found))


def _is_plain(section: str, value: Any) -> bool:
    """A group of settings that is given as text would be read from the file of that name."""
    return isinstance(value, dict) or section in {"name", "init_weights", "lr_scheduler_interval"}


def _in_arguments(arguments: Any, owner: type, is_chosen: IsChosen) -> Iterator[str]:
    hints: dict[str, Any] = {}
    for base in reversed(owner.__mro__):
        try:
            hints |= get_type_hints(base.__init__)  # type: ignore[misc]
        except NameError:  # annotations for the type checker alone
            continue
    if not isinstance(arguments, dict):
        yield str(arguments)
        return
    for name, value in arguments.items():
        if not str(name).isidentifier():  # the parser gives `name+` and `a.b` meanings of their own
            yield str(name)
        elif hints.get(name, Any) is Any:  # and takes a missing type from the default, or from a stub file
            paths = (
                each for each in leaves(value) if isinstance(each, str) and re.fullmatch(r"\w+(\.\w+)+", each.strip())
            )
            yield from (path for path in paths if not is_chosen(path))
        yield from _in_value(value, hints.get(name, Any), is_chosen)


def _in_value(value: Any, hint: Any, is_chosen: IsChosen) -> Iterator[str]:
    kinds = tuple(_object_types(hint))
    if isinstance(value, dict) and "class_path" in value:
        name = str(value["class_path"])
        kind = _allowed_class(name, kinds, is_chosen)
        if kind is None:
            yield name
        else:
            yield from _in_arguments(value.get("init_args") or {}, kind, is_chosen)
            yield from _in_value(
                [each for key, each in value.items() if key not in ("class_path", "init_args")], object, is_chosen
            )
    elif isinstance(value, dict | list | tuple):
        for each in value.values() if isinstance(value, dict) else value:
            yield from _in_value(each, hint, is_chosen)
    elif isinstance(value, str) and not is_unrecorded(value):
        is_a_name = str in get_args(hint) and re.fullmatch(
            r"[\w+-]+(:[\w+-]+)?", value
        )  # `glass`, `ddp`, `pyiqa:dists`
        could_be_a_config = hint is not str and str not in get_args(hint) and re.search(r"[{]|:\s", value)
        if (kinds and not is_a_name and not is_chosen(value)) or could_be_a_config:
            yield value


def _allowed_class(name: str, kinds: tuple[type, ...], is_chosen: IsChosen) -> type | None:
    """A module's attributes include all that it imports, so the class must also be defined where its name says."""
    is_ours = name.startswith(("sirr_bench.", "torch.optim."))
    if not (is_ours or is_chosen(name)):
        return None
    try:
        kind = pkgutil.resolve_name(name)
    except (ImportError, AttributeError, ValueError):
        return object  # the parser fails in the same way, and says why
    if not inspect.isclass(kind):
        return None
    if is_ours and not (issubclass(kind, tuple(map(pkgutil.resolve_name, _OWN_KINDS))) and issubclass(kind, kinds)):
        return None
    package = "torch.optim" if name.startswith("torch.optim.") else name.partition(".")[0]
    return kind if f"{kind.__module__}.".startswith(f"{package}.") else None


def _object_types(hint: Any) -> Iterator[Any]:
    """The classes in a type that are neither plain values, containers nor groups of settings."""
    origin = get_origin(hint)
    if origin is Callable or origin is type:
        yield origin
    elif origin is not None:
        for inner in () if origin is Literal else get_args(hint):
            yield from _object_types(inner)
    elif inspect.isclass(hint) and hint is not Any and not issubclass(hint, _PLAIN):
        if is_dataclass(hint) and hint.__bases__ == (object,):
            yield from (kind for inner in get_type_hints(hint).values() for kind in _object_types(inner))
        else:
            yield hint
