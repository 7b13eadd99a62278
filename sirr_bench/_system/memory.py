"""How much memory is left, and how much a computation takes, since Linux kills a process that takes too much."""

import math
import re
import sys
import weakref
from collections.abc import Callable, Iterator
from contextlib import suppress
from pathlib import Path
from typing import Any

from torch import Tensor
from torch.overrides import TorchFunctionMode

# For each version of cgroups: its line in /proc/self/cgroup, its folder, the limit's file, and what cannot be dropped.
_CGROUPS = (
    (r"^0::/(.*)", "sys/fs/cgroup", "memory.max", "anon"),
    (r"^\d+:[^:]*\bmemory\b[^:]*:/(.*)", "sys/fs/cgroup/memory", "memory.limit_in_bytes", "total_rss"),
)


def free_memory(root: Path = Path("/")) -> float:
    """The bytes that the machine, and the container or job, have left. Infinite on other systems, which swap."""
    return min(_allowances(root), default=math.inf)


def peak_memory() -> float:
    """The most bytes that this process has held. Linux's `getrusage` would count its parent's too."""
    if sys.platform == "linux":
        return 1024 * int(_field(Path("/proc/self/status"), r"^VmHWM:\s*(\d+)"))
    if sys.platform == "win32":
        return math.nan
    import resource

    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss


def _allowances(root: Path) -> Iterator[int]:
    with suppress(OSError, ValueError):
        yield 1024 * int(_field(root / "proc/meminfo", r"^MemAvailable: *(\d+)"))
    for line, mount, limit, held in _CGROUPS:
        with suppress(OSError, ValueError):
            own = Path(_field(root / "proc/self/cgroup", line))
            for group in (root / mount / each for each in (own, *own.parents)):
                with suppress(OSError, ValueError):  # it is outside the container, or its limit is `max`
                    yield int((group / limit).read_text()) - int(_field(group / "memory.stat", rf"^{held} (\d+)"))


def _field(file: Path, pattern: str) -> str:
    found, *_ = re.findall(pattern, file.read_text(), re.MULTILINE)
    return found


class TensorMemory(TorchFunctionMode):
    """While entered, counts the most bytes that were held at once by the results of this thread's torch calls."""

    def __init__(self) -> None:
        super().__init__()
        self.peak = 0
        self._held: weakref.WeakKeyDictionary[Any, int] = weakref.WeakKeyDictionary()

    def __torch_function__(self, func: Callable[..., Any], types: Any, args: Any = (), kwargs: Any = None) -> Any:
        result = func(*args, **kwargs or {})
        if isinstance(result, Tensor) and not result.is_sparse:
            storage = result.untyped_storage()
            if not any(isinstance(given, Tensor) and given.untyped_storage() is storage for given in args):  # a view
                self._held[storage] = storage.nbytes()
            self.peak = max(self.peak, sum(self._held.values()))
        return result
