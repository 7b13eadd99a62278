"""What one image costs a method: time and memory, neither of which depends on the values of its weights."""

import os
import statistics
import time
from collections.abc import Callable
from itertools import accumulate, chain

import torch
from torch.profiler import ProfilerActivity, profile

from sirr_bench._system.hardware import default_device, default_precision
from sirr_bench.methods.base import Method
from sirr_bench.methods.inference import observe, separate
from sirr_bench.reporting.rows import Cost

REPEATS = 5
ENOUGH_SECONDS = 20


def measure_cost(method: Method, size: int) -> Cost:
    """The median time of separating one square image, and the most that its weights and tensors take up at once."""
    device = default_device()
    method.prepare()
    for name in method.training_modules:
        setattr(method, name, None)
    method.to(device).eval()
    # Two different prompts, so that guided methods do all their work.
    observation = observe(torch.rand(1, 3, size, size), "cost", 0, "a room", "a street")

    def separate_once() -> None:
        separate(method, observation, default_precision(device)).transmission.cpu()

    weights = sum(tensor.nbytes for tensor in chain(method.parameters(), method.buffers()))
    memory = weights + peak_allocation(separate_once, device)  # which also warms up
    seconds: list[float] = []
    while len(seconds) < REPEATS and sum(seconds) < ENOUGH_SECONDS:
        start = time.perf_counter()
        separate_once()
        seconds.append(time.perf_counter() - start)
    return Cost(method.parameter_counts()[1], statistics.median(seconds), memory)


def peak_allocation(work: Callable[[], object], device: torch.device) -> int:
    if device.type == "cuda":
        torch.cuda.reset_peak_memory_stats()
        before = torch.cuda.memory_allocated()
        work()
        return torch.cuda.max_memory_allocated() - before
    os.environ.setdefault("KINETO_LOG_LEVEL", "6")  # the profiler's own messages
    with profile(activities=[ProfilerActivity.CPU], profile_memory=True, acc_events=True) as profiler:
        work()
    events = profiler.profiler.kineto_results.events()
    changes = sorted((event.start_ns(), event.nbytes()) for event in events if event.name() == "[memory]")
    return max(accumulate((change for _, change in changes), initial=0))
