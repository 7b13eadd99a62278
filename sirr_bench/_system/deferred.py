"""A dataclass field whose value is worked out only if it is read."""

from collections.abc import Callable
from dataclasses import MISSING
from typing import Any, Generic, TypeVar

Value = TypeVar("Value")


class Deferred(Generic[Value]):
    """It takes a value, or a function that gives one. Reading numbers from a GPU would wait for all its queued work."""

    def __set_name__(self, owner: type, name: str) -> None:
        self.name = name

    def __set__(self, holder: object, value: Value | Callable[[], Value]) -> None:
        vars(holder)[self.name] = value

    def __get__(self, holder: object, owner: type) -> Value:
        if holder is None:
            return MISSING  # type: ignore[return-value]  # which tells `dataclass` that there is no default
        held = vars(holder)
        if callable(held[self.name]):
            held[self.name] = held[self.name]()
        return held[self.name]


class HasDeferred:
    """Pickles and copies hold the values, since the functions cannot be pickled."""

    def __getstate__(self) -> dict[str, Any]:
        return {name: getattr(self, name) for name in vars(self)}
