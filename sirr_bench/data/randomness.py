"""Randomness as a pure function of a seed and a name, so that batches, workers and ranks cannot change it."""

import hashlib
from collections.abc import Sequence

import numpy as np
import torch
from torch import Tensor

from sirr_bench._system.hardware import to_device


def derive_seed(*parts: int | str) -> int:
    """A 63-bit seed that depends on every part, such as (run seed, sample index) or (run seed, image id)."""
    digest = hashlib.blake2b(repr(parts).encode(), digest_size=8).digest()
    return int.from_bytes(digest) >> 1


def generator(*parts: int | str) -> np.random.Generator:
    return np.random.default_rng(derive_seed(*parts))


def normal_like(batch: Tensor, seeds: Sequence[int], purpose: str) -> Tensor:
    """Standard normal float32 noise, one seed a sample. It is drawn on the CPU, so every device gets the same."""
    draws = [generator(seed, purpose).standard_normal(batch.shape[1:], dtype=np.float32) for seed in seeds]
    return to_device(np.stack(draws), batch.device)


def integers(high: int, seeds: Sequence[int], purpose: str, device: torch.device) -> Tensor:
    """One integer in [0, high) a sample."""
    return to_device([int(generator(seed, purpose).integers(high)) for seed in seeds], device)
