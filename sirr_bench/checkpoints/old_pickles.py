"""Respelling a file that Python 2 saved, so that `torch.load(weights_only=True)` can read it. Nothing is run here."""

import io
import pickle
import pickletools
import struct
from typing import Any

import numpy as np

_PICKLES = 5  # a magic number, a version, the system, the content and its storages' keys; their bytes follow
_TEXTS = {"BINSTRING", "SHORT_BINSTRING"}


def respelt(data: bytes) -> io.BytesIO:
    """`weights_only` lacks the opcodes for Python 2's 64-bit integers and long strings, and reads strings as UTF-8."""
    result = io.BytesIO()
    source = io.BytesIO(data)
    for _ in range(_PICKLES):
        for opcode, value, start in pickletools.genops(source):
            if opcode.name in {"INT", "LONG"}:
                result.write(pickle.dumps(value, protocol=2)[2:-1])
            elif opcode.name in _TEXTS:  # read as Latin-1, which keeps every byte
                text = str(value).encode()
                result.write(pickle.BINUNICODE + struct.pack("<I", len(text)) + text)
            else:
                result.write(data[start : source.tell()])
    result.write(source.read())
    result.seek(0)
    return result


class _NumberType:
    """Stands in for NumPy's dtype, whose own unpickling trusts the file."""

    def __init__(self, code: str, *_: object) -> None:
        self.code = code

    def __setstate__(self, state: tuple[Any, ...]) -> None:
        self.code = state[1] + self.code  # the byte order


def _number(kind: _NumberType, data: str | bytes) -> object:
    return np.frombuffer(data.encode("latin-1") if isinstance(data, str) else data, kind.code).item()


#: For `safe_globals`. Training scripts often keep their best score, a NumPy number, beside the weights.
NUMPY_NUMBERS: list[Any] = [
    (_NumberType, "numpy.dtype"),
    (_number, "numpy.core.multiarray.scalar"),
    (_number, "numpy._core.multiarray.scalar"),
]
