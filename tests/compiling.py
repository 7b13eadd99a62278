"""Counting the graphs that torch.compile makes, without the cost of generating their code."""

from contextlib import contextmanager

import torch

from sirr_bench import Observation
from sirr_bench.methods.inference import separate
from tests import seeded


@contextmanager
def counted_graphs():
    graphs = []

    def backend(graph, _):
        graphs.append(graph)
        return graph.forward

    torch.compiler.reset()
    with torch.compiler.set_stance(force_backend=backend):
        yield graphs
    torch.compiler.reset()


def separated(method, size):
    """Two images, since for a single small one on a CPU, torch itself chooses convolutions by the size."""
    observation = Observation(seeded.uniform(2, 3, *size), [0, 1], [""] * 2, [""] * 2)
    return separate(method.eval(), observation, is_training=True).transmission
