"""What tells one Metric from another in results: its class, its settings and weights, and its library's version."""

import hashlib
import inspect
import sys
from collections.abc import Iterator
from functools import partial
from importlib import metadata
from pathlib import Path
from types import CodeType
from typing import Any

import numpy as np
import torch
from torch import Tensor, nn
from torchmetrics import Metric

from sirr_bench.metrics.modules import PyIQA

_OF_RUNNING = {"_device", "orig_dtype"}


class _Bare(Metric):
    def update(self) -> None: ...

    def compute(self) -> None: ...


def definition_of(metric: Metric) -> str:
    """The settings that read well, and a hash of all of them. A path is only in the hash."""
    if isinstance(metric, PyIQA):
        name, settings, everything = metric.name, metric.options, _parts(metric.options)
    else:
        name, settings, everything = type(metric).__name__, _settings(metric), _parts(metric)
    shown = [
        f"{key}={value!r}"
        for key, value in sorted(settings.items())
        if key[0] != "_" and (isinstance(value, int | float) or (isinstance(value, str) and value.isidentifier()))
    ]
    return f"{name}({', '.join(shown)})" + (f" #{_digest(everything)}" if settings or name[0].isupper() else "")


def library_of(metric: Metric) -> tuple[str, str]:
    """A name and a version. For a class of the user's own, its module and a hash of the code that it runs."""
    if isinstance(metric, PyIQA):
        return "pyiqa", metadata.version("pyiqa")
    package = type(metric).__module__.partition(".")[0]
    if _is_users(type(metric)):
        return "own code", _digest(_code(type(metric), set()))
    version = getattr(sys.modules[package], "__version__", None)
    return package, version or _digest(iter([inspect.getsource(type(metric))]))


def _digest(parts: Iterator[str | bytes]) -> str:
    digest = hashlib.sha256()
    for part in parts:
        digest.update((part if isinstance(part, bytes) else ascii(part).encode()) + b"\0")
    return digest.hexdigest()[:12]


def _settings(module: nn.Module) -> dict[str, Any]:
    inherited = vars(_Bare() if isinstance(module, Metric) else nn.Module()).keys() | _OF_RUNNING
    return {key: value for key, value in vars(module).items() if key not in inherited}


def _parts(value: Any, depth: int = 0) -> Iterator[str | bytes]:
    """All that is in a value, without addresses in memory."""
    yield type(value).__name__
    inner: Any = ()
    if isinstance(value, nn.Module):
        own = [*value.named_parameters(recurse=False), *value.named_buffers(recurse=False), *value.named_children()]
        inner = [_settings(value), own, *(_code(type(value), set()) if depth else ())]
    elif isinstance(value, Tensor):
        yield str(tuple(value.shape))
        yield value.detach().cpu().contiguous().flatten().view(torch.uint8).numpy().tobytes()
    elif isinstance(value, np.ndarray):
        yield value.tobytes()
    elif isinstance(value, dict):
        inner = sorted(value.items(), key=lambda item: str(item[0]))
    elif isinstance(value, list | tuple | set | frozenset):
        inner = value if isinstance(value, list | tuple) else sorted(value, key=str)
    elif isinstance(value, partial):
        inner = [value.func, value.args, value.keywords]
    elif inspect.isroutine(value) or inspect.isclass(value):
        yield getattr(value, "__qualname__", "")
        yield from _code(value, set())
    elif hasattr(value, "digest") and isinstance(value.digest, str):  # our own weights
        yield value.digest
    elif " at 0x" not in repr(value):
        yield repr(value)
    else:
        inner = [getattr(value, "__dict__", None)]
    for each in inner if depth < 40 else ():
        yield from _parts(each, depth + 1)


def _is_users(thing: Any) -> bool:
    name = getattr(thing, "__module__", None) or "builtins"
    file = getattr(sys.modules.get(name), "__file__", None)
    if name.partition(".")[0] in {"sirr_bench", *sys.stdlib_module_names} - {"__main__"}:
        return False
    return {"site-packages", "dist-packages"}.isdisjoint(Path(file or "").parts)


def _code(thing: Any, seen: set[int]) -> Iterator[str | bytes]:
    """A user's class or function, with the functions and constants that it names, and not the rest of its file."""
    thing = inspect.unwrap(getattr(thing, "fget", thing))
    if id(thing) in seen or not (inspect.isclass(thing) or inspect.isfunction(thing)) or not _is_users(thing):
        return
    seen.add(id(thing))
    if inspect.isclass(thing):
        named = [*thing.__bases__, *(value for key, value in vars(thing).items() if key[:2] != "__" or callable(value))]
    else:
        names = sorted(set(_names(thing.__code__)))
        named = [thing.__globals__[name] for name in names if name in thing.__globals__]
        named += [vars(each)[name] for each in named if inspect.ismodule(each) for name in names if name in vars(each)]
        try:
            yield inspect.getsource(thing)
        except OSError:  # typed at a prompt
            yield thing.__code__.co_code + repr([x for x in thing.__code__.co_consts if not inspect.iscode(x)]).encode()
    for each in named:
        is_constant = isinstance(each, int | float | str | tuple | Tensor | np.ndarray)
        yield from _parts(each) if is_constant else _code(each, seen)


def _names(code: CodeType) -> Iterator[str]:
    yield from code.co_names
    for inner in filter(inspect.iscode, code.co_consts):
        yield from _names(inner)
