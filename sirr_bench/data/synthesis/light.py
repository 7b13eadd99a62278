"""Linear light: to and from sRGB, a camera's tone curve, and how the reflected scene is lit."""

import math

import torch
from torch import Tensor

from sirr_bench.data.synthesis.draws import Drawn, table

MIDDLE_GREY = 0.18
HIGHLIGHT_START = 0.6  # in linear light; a photograph has compressed whatever was brighter


# These two are much of a sample's cost, so they avoid `where`, `pow` and `exp`, which are slow on a CPU.
def to_linear(srgb: Tensor) -> Tensor:
    above = srgb.clamp(min=0.04045)
    below = srgb - above
    return above.add_(0.055).div_(1.055).log2_().mul_(2.4).exp2_().add_(below, alpha=1 / 12.92)


def to_srgb(light: Tensor) -> Tensor:
    """Light above 1 is clipped, as a sensor clips it."""
    curve = light.clamp(0.0031308, 1).log2_().mul_(1 / 2.4).exp2_().mul_(1.055).sub_(0.055)
    return torch.minimum(curve, light * 12.92, out=curve)


class ToneCurve:
    """What a camera does to light L before sRGB: y = (1 + s)·u / (1 + s·u), with u = (m·L)^p.

    The toe p deepens shadows and the shoulder s flattens highlights, so a reflection shows less in both.
    m keeps middle grey where it is. With p = 1 and s = 0 the curve changes nothing.
    """

    def __init__(self, lighting: list[Drawn], like: Tensor) -> None:
        def numbers(p: float, s: float) -> list[float]:
            m = (MIDDLE_GREY / (1 + s * (1 - MIDDLE_GREY))) ** (1 / p) / MIDDLE_GREY
            return [p, s, m, (1 + s) * m**p, s * m**p]  # y = top / (L^−p + bottom)

        curves = [(drawn["toe"], drawn["shoulder"]) for drawn in lighting]
        self.is_straight = set(curves) == {(1, 0)}
        if not self.is_straight:
            columns = table([numbers(*curve) for curve in curves], like).split(1, dim=1)
            self.toe, self.shoulder, self.scale, self.top, self.bottom = columns

    def photograph(self, light: Tensor) -> Tensor:
        if not self.is_straight:
            light = _power(light, -self.toe).add_(self.bottom)
            torch.div(self.top, light, out=light)
        return to_srgb(light)

    def light(self, photograph: Tensor) -> Tensor:
        linear = to_linear(photograph)
        if self.is_straight:
            return linear
        linear /= (1 - linear).mul_(self.shoulder).add_(1)
        return _power(linear, self.toe.reciprocal()).div_(self.scale)


def _power(base: Tensor, exponent: Tensor) -> Tensor:
    return base.clamp(min=1e-12).log2_().mul_(exponent).exp2_()


def lit(photograph: Tensor, lighting: list[Drawn]) -> Tensor:
    """The light of the reflected scene, as it is exposed."""

    def varies(name: str, neutral: float) -> bool:
        return any(drawn[name] != neutral for drawn in lighting)

    def numbers(drawn: Drawn) -> list[float]:
        colour = [drawn["exposure"] * drawn["brightness"] * drawn["warmth"] ** power for power in (1, 0, -1)]
        boost = (drawn["highlights"] - 1) / (1 - HIGHLIGHT_START) ** 2
        return [*colour, drawn["contrast"], boost, drawn["veil"], drawn["partial"], *_edges(drawn)]

    back = to_linear(photograph)
    colour, contrast, boost, veil, partial, edges = table([*map(numbers, lighting)], back).split([3, 1, 1, 1, 1, 6], 1)
    if varies("contrast", 1):
        back = _power(back, contrast)
    if varies("highlights", 1) or varies("veil", 0):
        factor = back.amax(1, keepdim=True).sub_(HIGHLIGHT_START).relu_().square_().mul_(boost).add_(1)
        even = veil * back.mean((2, 3), keepdim=True)
        back.mul_(factor).add_(even)
    if varies("partial", 0):
        back *= torch.lerp(back.new_ones(()), _corner(back, edges), partial)
    return back.mul_(colour)


def _edges(drawn: Drawn) -> list[float]:
    """Two lines at right angles, in units of their softness: both factors of x, both of y, and both constants."""
    cos, sin = math.cos(drawn["edge_angle"]), math.sin(drawn["edge_angle"])
    return [each / drawn["edge_softness"] for each in (cos, -sin, sin, cos, drawn["edge_first"], drawn["edge_second"])]


def _corner(like: Tensor, edges: Tensor) -> Tensor:
    """A mask that is 1 within two soft edges, as where a window or a shadow ends."""
    of_x, of_y, constant = edges.chunk(3, dim=1)
    y, x = (torch.linspace(-0.5, 0.5, length, device=like.device) for length in like.shape[-2:])
    along, across = (x * of_x + (y[:, None] * of_y + constant)).clamp_(-12, 12).sigmoid_().chunk(2, dim=1)
    return along * across
