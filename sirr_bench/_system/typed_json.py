"""JSON as dataclasses, with each value's type checked. pydantic would refuse file names that are not UTF-8."""

import json
import math
from collections.abc import Sequence
from dataclasses import is_dataclass
from functools import cache
from pathlib import Path
from types import NoneType, UnionType
from typing import Any, Literal, get_args, get_origin, get_type_hints

#: What reading a damaged document can raise.
FAULTS = (ValueError, KeyError, TypeError, AttributeError, ArithmeticError, RecursionError)

_hints = cache(get_type_hints)


def typed(value: Any, kind: Any, folder: Path, where: str = "") -> Any:
    """`value` as a `kind`, which for a union is its first type or None. Paths are relative to `folder`."""
    if kind is Any or (type(value) is kind and (kind is not float or math.isfinite(value))):
        return value
    origin, inner = get_origin(kind), get_args(kind)
    if origin is UnionType:
        return None if value is None and NoneType in inner else typed(value, inner[0], folder, where)
    if origin in (list, Sequence) and isinstance(value, list):
        return [typed(each, inner[0], folder, f"{where}[{index}]") for index, each in enumerate(value)]
    if origin is dict and isinstance(value, dict):
        return {key: typed(each, inner[1], folder, f"{where}.{key}") for key, each in value.items()}
    if isinstance(kind, type) and is_dataclass(kind) and isinstance(value, dict):
        hints = _hints(kind)
        return kind(**{key: typed(each, hints.get(key, Any), folder, f"{where}.{key}") for key, each in value.items()})
    if kind is Path and isinstance(value, str) and "\0" not in value:
        return folder / value
    if (kind is float and type(value) is int) or (origin is Literal and value in inner):
        return float(value) if kind is float else value
    raise ValueError(f"{where.lstrip('.')} cannot be {json.dumps(value)[:40]}")


def cause_of(fault: Exception) -> str:
    return f"it lacks {fault}" if isinstance(fault, KeyError) else str(fault)
