"""Interleaved timing, so that a machine whose speed drifts slows every contender alike."""

import statistics
import time
from collections.abc import Callable, Hashable
from dataclasses import dataclass
from typing import Any


@dataclass
class Timing:
    seconds: float  # the median
    result: Any  # of the last call, for checking that the contenders agree


def race(
    contenders: dict[Hashable, Callable[[], Any]],
    rounds: int = 5,
    warmup: int = 1,
    clock: Callable[[], float] = time.perf_counter,
    before: Callable[[Hashable], None] = lambda name: None,
) -> dict[Hashable, Timing]:
    """Call each contender in turn, `warmup + rounds` times. `before` readies it, and is not timed."""
    seconds = {name: [] for name in contenders}
    results = {}
    for _ in range(warmup + rounds):
        for name, run in contenders.items():
            before(name)
            start = clock()
            results[name] = run()
            seconds[name].append(clock() - start)
    return {name: Timing(statistics.median(times[warmup:]), results[name]) for name, times in seconds.items()}


def report(path: str, ours: Timing, peer: Timing) -> None:
    ratio = peer.seconds / ours.seconds
    print(f"{path}: ours {ours.seconds:.4g} s, peer {peer.seconds:.4g} s, {ratio:.2f}×", flush=True)
