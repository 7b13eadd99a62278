"""Working on many images at once, within the cores that this process was given."""

import os
import sys
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, contextmanager

MOST_THREADS = 16


def usable_cores() -> int:
    """On a cluster's node, this is the job's share and not the whole machine."""
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


@contextmanager
def thread_pool(workers: int | None = None) -> Iterator[ThreadPoolExecutor]:
    """By default a thread a core, with torch, if loaded, on one thread in each. An error drops the waiting work."""
    with ExitStack() as stack:
        one_thread_each = {}
        if torch := sys.modules.get("torch"):
            stack.callback(torch.set_num_threads, torch.get_num_threads())
            one_thread_each = {"initializer": torch.set_num_threads, "initargs": (1,)}
        pool = ThreadPoolExecutor(workers or min(usable_cores(), MOST_THREADS), **one_thread_each)
        stack.callback(pool.shutdown, cancel_futures=True)
        yield pool
