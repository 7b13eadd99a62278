"""Weights and batches that are the same on every machine and version of torch."""

import numpy as np
import torch

from sirr_bench.batch import Batch
from sirr_bench.data.randomness import generator


def uniform(*shape, seed=0):
    return torch.from_numpy(generator(seed).random(shape, dtype=np.float32))


def seed_weights(module):
    with torch.no_grad():
        for name, parameter in module.named_parameters():
            parameter.copy_((uniform(*parameter.shape, seed=name) - 0.5) * (0.5 if parameter.ndim > 1 else 2))
    return module


def batch(size=16, has_reflection=(True, True)):
    count = len(has_reflection)
    transmission, reflection = 0.7 * uniform(count, 3, size, size), 0.3 * uniform(count, 3, size, size, seed=1)
    return Batch(
        transmission + reflection,
        transmission,
        reflection,
        torch.tensor(has_reflection),
        list(range(count)),
        [""] * count,
        [""] * count,
        [{}] * count,
    )
