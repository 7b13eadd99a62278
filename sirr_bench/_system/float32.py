"""Computing float32 in full. By default a GPU's convolutions round it to TensorFloat-32, which has ten bits."""

import threading
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from typing import Any

import torch

_BACKENDS: Any = torch.backends
#: Those that have an `fp32_precision`, each after the one that it inherits from.
_LEVELS = (
    _BACKENDS,
    *(_BACKENDS.cudnn, _BACKENDS.cudnn.conv, _BACKENDS.cudnn.rnn, _BACKENDS.cuda.matmul),
    *(_BACKENDS.mkldnn.conv, _BACKENDS.mkldnn.matmul),
)
_LOCK, _UNDOING = threading.Lock(), ExitStack()
_users = 0


@contextmanager
def full_float32() -> Iterator[None]:
    """The switches are the whole process's, so they are put back when the last thread leaves."""
    global _users
    with _LOCK:
        # What a later user finds switched on is a library's doing, as under `cudnn.flags`, and not to be put back.
        _switch_off_rounding(ExitStack() if _users else _UNDOING)
        _users += 1
    try:
        yield
    finally:
        with _LOCK:
            _users -= 1
            if not _users:
                _UNDOING.close()


def set_until_closed(stack: ExitStack, owner: object, name: str, value: object) -> None:
    stack.callback(setattr, owner, name, getattr(owner, name))
    setattr(owner, name, value)


def _switch_off_rounding(undoing: ExitStack) -> None:
    """torch has two sets of switches. Libraries still read the older, which raise if the newer disagree with them."""
    with suppress(RuntimeError):
        if _BACKENDS.cudnn.allow_tf32:
            set_until_closed(undoing, _BACKENDS.cudnn, "allow_tf32", False)
    with suppress(RuntimeError):
        if (chosen := torch.get_float32_matmul_precision()) != "highest":
            set_until_closed(undoing, _BACKENDS.mkldnn.matmul, "fp32_precision", "ieee")  # the next line overwrites it
            undoing.callback(torch.set_float32_matmul_precision, chosen)
            torch.set_float32_matmul_precision("highest")
    for level in _LEVELS:
        if level.fp32_precision not in ("none", "ieee"):
            set_until_closed(undoing, level, "fp32_precision", "ieee")
