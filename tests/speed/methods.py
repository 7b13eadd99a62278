"""Each method against its peer, like with like: `python -m tests.speed.methods [rddm dsit ...]`.

It prints a Markdown table, and exits with 1 if a row's results differ from its peer's or do not fit in memory.
"""

import argparse
import gc
import time
from dataclasses import dataclass
from functools import partial

import torch

from sirr_bench._system.float32 import full_float32
from sirr_bench._system.hardware import default_precision, reuse_freed_memory
from sirr_bench.reporting.costs import hardware, peak_allocation
from tests.speed.contenders import ROWS, STEPS, Inference, Update
from tests.speed.machine import DEVICE, TYPES, operations, peak_rates, synchronised_clock
from tests.speed.timing import race

FORMATS = {"contiguous": torch.contiguous_format, "channels-last": torch.channels_last}
TOLERANCES = {"32-true": 1e-4, "bf16-mixed": 0.1}
COLUMNS = ["path", "peer", "precision", "ours, s", "peer, s", "peer's format", "ratio", "ours, of peak", "difference"]
ON_CUDA = DEVICE.type == "cuda"


@dataclass
class Measured:
    seconds: float
    result: torch.Tensor
    memory: int  # its peak in bytes, with the weights and the optimiser's state, if asked for
    operations: int  # counted for ours alone


def measured(works, given):
    """Of `ours`, and of the peer under the name of each format. They take turns."""

    def lay_out(name):
        works[name].lay_out(FORMATS.get(name, works[name].method.memory_format))

    def finished(name, timing):
        lay_out(name)
        work = works[name]
        memory = given.memory and sum(each.nbytes for each in work.held()) + peak_allocation(work, DEVICE)
        return Measured(timing.seconds, timing.result.cpu(), memory, name == "ours" and operations(work))

    times = race(works, given.rounds, 3 if ON_CUDA else 1, given.clock, lay_out)
    return {name: finished(name, timing) for name, timing in times.items()}


def compared(row, work, given):
    """`work` makes what is timed from a method, and from whether that is the peer."""

    def ours():
        method = row.ours(given.scale)
        if given.compile:
            torch.compiler.reset()
            method.compile()
        return {"ours": work(method, False)}

    def peer():
        return dict.fromkeys(FORMATS, work(row.peer_of(row.ours(given.scale)), True))

    found = {}
    for group in [[ours, peer]] if row.fits_twice else [[ours], [peer]]:
        gc.collect()
        found |= measured({name: each for make in group for name, each in make().items()}, given)
    return found


def difference(ours, peer):
    """The largest, as a share of the peer's largest value if that is above 1."""
    return float((ours.result - peer.result).abs().max() / peer.result.abs().max().clamp(min=1))


def paths(name, given):
    """(label, work) for each that was asked for."""
    config, (height, width) = ROWS[name].config(given.scale), given.size
    side, clip = given.crop or config["data"]["crop_size"], config["trainer"].get("gradient_clip_val")
    count = given.batch or (config["data"]["batch_size"] if ON_CUDA else 1)
    if "inference" in given.paths:
        label = f"{config['name']}, {f'{STEPS} steps, ' * (name == 'ldiffer')}{width}×{height}"
        yield label, lambda precision, method, is_peer: Inference(method, precision, given.size)
    if "update" in given.paths:
        label = f"{config['name']} update, {count}×{side}²"
        yield label, lambda precision, method, is_peer: Update(method, precision, side, count, clip, is_peer)


def print_path(row, label, work, peaks, given):
    """A line for each precision. Gives whether the results agree in all."""
    agree, by_default = [], None
    for precision, peak in peaks.items():
        found = compared(row, partial(work, precision), given)
        ours = found.pop("ours")
        best = min(found, key=lambda name: found[name].seconds)
        # The peer's two formats round differently and drop other features, so ours may match either.
        gap = min(difference(ours, peer) for peer in found.values())
        agree.append(gap <= TOLERANCES[precision])
        by_default = found["contiguous"].seconds if precision == "32-true" else by_default
        is_default = by_default and precision == default_precision(DEVICE)
        print_cells(
            *(label, row.peer_name, precision, f"{ours.seconds:.3g}", f"{found[best].seconds:.3g}", best),
            f"{found[best].seconds / ours.seconds:.2f}×",
            f"{ours.operations / ours.seconds / peak:.0%}",
            f"{gap:.0e}" + " TOO LARGE" * (not agree[-1]),
            *(f"{each.memory / 2**30:.2f}" for each in (ours, found[best]) if given.memory),
            f"{by_default / ours.seconds:.2f}×" if is_default else "",
        )
    return all(agree)


def print_cells(*cells):
    print("|", " | ".join(cells), "|", flush=True)


def read_options(arguments):
    native = list(dict.fromkeys(["32-true", default_precision(DEVICE)]))
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("rows", nargs="*", default=list(ROWS), help=", ".join(ROWS))
    parser.add_argument("--paths", nargs="+", choices=["inference", "update"], default=["inference", "update"])
    parser.add_argument("--precisions", nargs="+", choices=TYPES, default=native)
    parser.add_argument("--size", nargs=2, type=int, default=(384, 384), help="Inference's height and width.")
    parser.add_argument("--crop", type=int, help="By default the paper's. XReflection's DSIT needs a multiple of 192.")
    parser.add_argument("--batch", type=int, help="By default the paper's on a GPU, and 1 on a CPU.")
    parser.add_argument("--rounds", type=int, default=10 if ON_CUDA else 3)
    parser.add_argument("--memory", action="store_true", default=ON_CUDA, help="Peak memory on a CPU too.")
    parser.add_argument("--compile", action="store_true", help="Compile ours. The peer stays eager.")
    parser.add_argument("--scale", choices=["paper", "debug"], default="paper", help="XReflection has only `paper`.")
    parser.add_argument(
        "--processor_time",
        dest="clock",
        action="store_const",
        const=time.process_time,
        default=synchronised_clock,
        help="For one thread of a busy machine.",
    )
    return parser.parse_args(arguments)


@full_float32()
def main(arguments=None):
    given = read_options(arguments)
    reuse_freed_memory()  # as the command line does. The peers get it too
    print(f"{hardware(DEVICE)}, torch {torch.__version__}{', ours compiled' * given.compile}\n")
    side, peaks = 256 if given.scale == "debug" else 8192 if ON_CUDA else 2048, {}
    for precision in given.precisions:
        rates = peak_rates(precision, side, given.clock)
        peaks[precision] = max(rates.values())
        print(f"- Peak in {precision}:", ", ".join(f"{name} {rate / 1e9:,.0f} GFLOP/s" for name, rate in rates.items()))
    columns = [*COLUMNS, *["ours, GiB", "peer, GiB"] * given.memory, "default against default"]
    print()
    print_cells(*columns)
    print("|---" * len(columns) + "|")
    sound = []
    for name in given.rows:
        for label, work in paths(name, given):
            try:
                sound.append(print_path(ROWS[name], label, work, peaks, given))
            except torch.OutOfMemoryError:
                print_cells(label, "out of memory: give a smaller --batch or --size")
                sound.append(False)
    return int(not all(sound))


if __name__ == "__main__":
    raise SystemExit(main())
