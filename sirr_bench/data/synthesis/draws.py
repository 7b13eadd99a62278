"""Drawing a recipe's parameters, and handing them to batched maths."""

import math
from collections.abc import Sequence

import numpy as np
from torch import Tensor

from sirr_bench._system.hardware import to_device
from sirr_bench.errors import require

Range = tuple[float, float]  # (lowest, highest); equal ends fix the value
Drawn = dict[str, float]


def log_uniform(rng: np.random.Generator, bounds: Range) -> float:
    low, high = bounds
    share = rng.random()
    return low if low == high else low * (high / low) ** share


def column(parameters: list[Drawn], name: str, like: Tensor) -> Tensor:
    """One parameter of every sample, shaped to broadcast over a batch of images."""
    return table([[drawn[name]] for drawn in parameters], like)


def table(rows: Sequence[Sequence[float]], like: Tensor) -> Tensor:
    """Several numbers of every sample, as the channels of a batch of pixels. They reach the device in one copy."""
    return to_device(rows, like.device, like.dtype).view(len(rows), -1, 1, 1)


def check_settings(owner: object, *names: str, above: float = -math.inf, least: float = 0, most: float = 1e6) -> None:
    """Refuse a named setting, a number or a range, that is out of order or out of bounds."""
    for name in names:
        given = getattr(owner, name)
        ends = np.atleast_1d(given)
        floor = f"above {above:g}" if above >= least else f"at least {least:g}"
        require(
            above < ends[0] and least <= ends[0] <= ends[-1] <= most,
            f"{type(owner).__name__}'s {name} is {given}. It must be {floor} and at most {most:g}, low end first.",
        )
