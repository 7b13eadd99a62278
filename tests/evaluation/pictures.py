"""Small image sets for the scoring tests."""

import numpy as np
from skimage import data

from sirr_bench.images import write_pixels

FRONT, BACK = data.astronaut(), data.coffee()


def pair(index=0, height=48, width=64):
    """A mixture and its transmission, cut from two photographs."""
    top, left = 11 * index, 17 * index + 60
    truth = FRONT[top : top + height, left : left + width]
    mixture = truth + 0.3 * BACK[top : top + height, left : left + width]
    return mixture.clip(0, 255).astype(np.uint8), truth.copy()


def halfway(mixture, truth):
    return mixture // 2 + truth // 2


def write_set(folder, ids=("a", "b", "c"), outputs=None, **size):
    """A paired folder and, in `outputs`, a prediction for each image."""
    for index, name in enumerate(ids):
        mixture, truth = pair(index, **size)
        write_pixels(folder / "blended" / f"{name}.png", mixture)
        write_pixels(folder / "transmission_layer" / f"{name}.png", truth)
        if outputs:
            write_pixels(outputs / f"{name}.png", halfway(mixture, truth))
    return folder
