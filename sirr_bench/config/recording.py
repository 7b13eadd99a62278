"""From objects back to the plain settings that build them, which is what checkpoints and logs keep."""

import inspect
import re
import sys
import zlib
from collections.abc import Iterator, Mapping
from dataclasses import is_dataclass
from datetime import timedelta
from enum import Enum
from functools import partial
from itertools import accumulate
from os import PathLike, fspath
from typing import Any

import numpy as np

#: How the text ends that stands for an object whose settings cannot be known. It must be given again on loading.
UNRECORDED = ", as given in Python>"


class Recorded:
    """A mixin for a network or loss that checkpoints can build again, though it was made in Python and not by a config.

    Put it first, as in `class MyNetwork(Recorded, nn.Module)`.
    """

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.init_args = constructor_arguments(self)


def constructor_arguments(instance: object) -> dict[str, Any]:
    """What the class of an object under construction was called with. Call it from a base class's `__init__`.

    Lightning's `save_hyperparameters` also takes what a subclass fixes for its parent, and copies whole networks.
    """
    arguments: dict[str, Any] = {}
    frame = inspect.currentframe()
    while frame := frame and frame.f_back:
        names, _, options, values = inspect.getargvalues(frame)
        if frame.f_code.co_name == "__init__" and names and values.get(names[0]) is instance:
            is_ours = frame.f_globals["__name__"].startswith("sirr_bench.")  # ours pass on their options, and no more
            inherited = (arguments if is_ours else {}) | values[options] if options else {}
            arguments = {name: values[name] for name in names[1:]} | inherited
    return without_default_code(type(instance), arguments)


def without_default_code(kind: type, arguments: dict[str, Any]) -> dict[str, Any]:
    """A default such as `activation=nn.ReLU()` cannot be written down, and need not be."""
    defaults = {name: each.default for name, each in inspect.signature(kind.__init__).parameters.items()}  # type: ignore[misc]
    return {
        name: value
        for name, value in arguments.items()
        if not (callable(value) and repr(value) == repr(defaults.get(name)))
    }


def plain(value: Any) -> Any:
    """`value` as numbers, text, lists and mappings, with an object as its `class_path` and `init_args`."""
    if isinstance(value, Enum):
        return value.name
    if isinstance(value, np.generic):
        return value.item()
    if value is None or isinstance(value, bool | int | float | str):
        return value
    if isinstance(value, PathLike | timedelta):
        return str(value) if isinstance(value, timedelta) else fspath(value)
    if isinstance(value, Mapping):
        return {plain(key): plain(each) for key, each in value.items()}
    if isinstance(value, list | tuple | set | range):
        return [plain(each) for each in value]
    if type(value).__module__ == "torch" and type(value).__name__ == "dtype":
        return str(value)
    if inspect.isclass(value) or inspect.isfunction(value):
        return _unrecorded(value) if "<" in value.__qualname__ else class_path(value)
    if isinstance(value, partial) and inspect.isclass(value.func) and not value.args:
        return {"class_path": class_path(value.func), "init_args": plain(value.keywords)}
    return _unrecorded(value.func, repr(value)) if isinstance(value, partial) else _described(value)


def _described(value: object) -> Any:
    kind = type(value)
    parameters = list(inspect.signature(kind.__init__).parameters)[1:]
    if isinstance(value, Recorded):
        arguments = value.init_args
    elif not parameters or (is_dataclass(value) and all(hasattr(value, name) for name in parameters)):
        arguments = {name: getattr(value, name) for name in parameters}
    else:
        return _unrecorded(kind, repr(value))
    if is_dataclass(value) and kind.__bases__ == (object,):  # a group of settings, which has no alternatives
        return plain(arguments)
    return {"class_path": class_path(kind), "init_args": plain(arguments)}


def _unrecorded(kind: Any, description: str = "") -> str:
    """A digest of what can be seen of it keeps tables from taking two such networks for one."""
    code = getattr(kind, "__code__", None)
    seen = re.sub(r" at 0x\w+", "", description + (repr((code.co_code, code.co_names, code.co_consts)) if code else ""))
    return f"<{getattr(kind, '__name__', 'function').strip('<>')} {zlib.crc32(seen.encode()):08x}{UNRECORDED}"


def is_unrecorded(value: object) -> bool:
    return isinstance(value, str) and value.endswith(UNRECORDED)


def class_path(kind: Any) -> str:
    """The shortest import path below the top of its package, such as `torch.optim.Adam`."""
    packages = list(accumulate(kind.__module__.split("."), "{}.{}".format))[1:]
    home = next((name for name in packages if vars(sys.modules[name]).get(kind.__name__) is kind), kind.__module__)
    return f"{home}.{kind.__qualname__}"


def leaves(settings: Any) -> Iterator[Any]:
    """Every single value in nested settings."""
    if isinstance(settings, Mapping | list | tuple):
        for each in settings.values() if isinstance(settings, Mapping) else settings:
            yield from leaves(each)
    else:
        yield settings
