"""The graphs that each shipped network compiles to: `python -m tests.speed.graphs [rddm/debug.yaml ...]`.

A graph break raises an error. It takes minutes, so the tests trace only a few of the networks.
"""

import sys
from pathlib import Path

from tests import seeded
from tests.compiling import counted_graphs, separated
from tests.running import built

ROOT = Path(__file__).parents[2]
#: The first is compiled for itself, and the second for any size.
SIZES = (70, 100), (135, 170), (97, 233), (192, 192)


def count(config):
    method, totals = built(config), {}
    method.prepare(for_training=not method.is_inference_only)
    with counted_graphs() as graphs:
        method.compile(fullgraph=True)
        for size in SIZES:
            separated(method, size)
            totals["{1}×{0}".format(*size)] = len(graphs)
        for update in () if method.is_inference_only else (1, 2):
            sum(method.train().losses(seeded.batch(32)).values()).backward()
            totals[f"update {update}"] = len(graphs)
    return totals


if __name__ == "__main__":
    for config in sys.argv[1:] or ["rddm/light.yaml", *sorted(ROOT.glob("[be]*/*/debug.yaml"))]:
        if "shared" not in Path(config).parts[-2:]:
            print(f"{config}, graphs so far:", ", ".join(f"{n} after {work}" for work, n in count(config).items()))
