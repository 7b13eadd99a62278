"""Captions written by a rule: language that is true of each crop, and that a model of any size can learn."""

import colorsys
from collections.abc import Mapping

from torch import Tensor

#: Each word, with the value up to which it applies.
LIGHTNESS = {"very dark": 0.2, "dark": 0.32, "dim": 0.44, "medium": 0.56, "light": 0.7, "very light": 1}
CHROMA = {"grey": 0.05, "dull": 0.18, "vivid": 1}
HUE = {"red": 15, "orange": 45, "yellow": 70, "green": 160, "cyan": 195, "blue": 255, "purple": 335, "crimson": 360}


def colour_caption(crop: Tensor) -> str:
    """The mean colour of a uint8 3×H×W crop, such as "dark dull green" or "light grey"."""
    colour = (crop.double().mean((1, 2)) / 255).tolist()  # in float32, white can come out above 1
    lightness, chroma = _word(LIGHTNESS, sum(colour) / 3), _word(CHROMA, max(colour) - min(colour))
    hue = _word(HUE, 360 * colorsys.rgb_to_hsv(*colour)[0])
    return f"{lightness} grey" if chroma == "grey" else f"{lightness} {chroma} {hue}"


def _word(words: Mapping[str, float], value: float) -> str:
    return next(word for word, most in words.items() if value <= most)
