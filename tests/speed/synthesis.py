"""`glass` against Mitsuba, and live synthesis against a training step: python -m tests.speed.synthesis --photos DIR"""

import argparse
import statistics
import time

import torch

from sirr_bench._system.hardware import autocast, default_precision, reuse_freed_memory
from sirr_bench.config.files import load_config, merge
from sirr_bench.data.stream import collate, to_batch
from sirr_bench.data.synthesis.path_traced import Mitsuba
from sirr_bench.data.synthesis.variants import LLVM
from sirr_bench.training.fit import prepare_fit
from tests.data.synthesis.oracle import CASES, photographs
from tests.running import settings

CPU = torch.device("cpu")


def timed(clock, work, *arguments):
    start = clock()
    result = work(*arguments)
    return clock() - start, result


def against_mitsuba(clock, rounds):
    inputs = *photographs(384, 0), [0]
    for name in ("glass-paper", "30 mm aperture, 5 mm pane, 30°"):
        glass = CASES[name]
        mitsuba = Mitsuba(**vars(glass), samples=256, variant=LLVM)
        mitsuba(*inputs)  # compiles its kernels
        traced, ours = [], []
        for _ in range(rounds):
            traced.append(timed(clock, mitsuba, *inputs)[0])
            ours += [timed(clock, glass, *inputs)[0] for _ in range(10)]
        slow, fast = statistics.median(traced), statistics.median(ours)
        print(f"{name}, 384²: Mitsuba {slow:.2f} s, glass {fast * 1000:.1f} ms: {slow / fast:.0f}×")


def against_training(clock, name, photos, steps):
    """The step is the forward and backward passes and the update, so it is a little shorter than `fit`'s."""
    config = merge(load_config(name), {"data.photos": photos})
    method, data, _ = prepare_fit(settings(config))
    optimizer = method.build_optimizer(default_precision(CPU))
    reuse_freed_memory()
    stream = data.stream(held_out=False)

    def make_batch(step):
        indices = range(step * data.batch_size, (step + 1) * data.batch_size)
        return to_batch(collate([stream[index] for index in indices]), data.recipe)

    def train(batch):
        with autocast(CPU, default_precision(CPU)):
            loss = sum(method.losses(batch).values())
        optimizer.zero_grad()
        loss.backward()
        optimizer.step()

    def measure(label):
        making, training = [], []
        for step in range(steps):
            seconds, batch = timed(clock, make_batch, step)
            making.append(seconds)
            training.append(timed(clock, train, batch)[0])
        made, trained = statistics.median(making), statistics.median(training)
        print(f"  {label}: {made * 1000:.1f} ms a batch, {trained * 1000:.0f} ms a step: {made / trained:.1%}")

    print(f"{name}, {data.batch_size} × {data.crop_size}², {len(data.photographs)} photographs")
    measure("first steps, which decode")
    measure("photographs in the cache")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--config", default="rddm/light.yaml")
    parser.add_argument("--photos", default="demo-train")
    parser.add_argument("--only", choices=["mitsuba", "training"])
    parser.add_argument("--rounds", type=int, default=3)
    parser.add_argument("--steps", type=int, default=20)
    parser.add_argument("--cpu_time", action="store_true", help="On a busy machine, with OMP_NUM_THREADS=1.")
    given = parser.parse_args()
    clock = time.process_time if given.cpu_time else time.perf_counter
    print(f"{torch.get_num_threads()} threads, {default_precision(CPU)}")
    if given.only != "mitsuba":
        against_training(clock, given.config, given.photos, given.steps)
    if given.only != "training":
        against_mitsuba(clock, given.rounds)
