"""Linear light: to and from sRGB, a camera's tone curve, and how the reflected scene is lit."""

import torch
from torch import Tensor

from sirr_bench.data.synthesis.draws import Drawn, column

MIDDLE_GREY = 0.18
HIGHLIGHT_START = 0.6  # in linear light; a photograph has compressed whatever was brighter


# These two are much of a sample's cost, so they avoid `where` and `pow`, which are slow on a CPU.
def to_linear(srgb: Tensor) -> Tensor:
    above = srgb.clamp(min=0.04045)
    below = srgb - above
    return above.add_(0.055).div_(1.055).log_().mul_(2.4).exp_().add_(below, alpha=1 / 12.92)


def to_srgb(light: Tensor) -> Tensor:
    """Light above 1 is clipped, as a sensor clips it."""
    curve = light.clamp(0.0031308, 1).log_().div_(2.4).exp_().mul_(1.055).sub_(0.055)
    return torch.minimum(curve, light * 12.92, out=curve)


class ToneCurve:
    """What a camera does to light L before sRGB: y = (1 + s)·u / (1 + s·u), with u = (m·L)^p.

    The toe p deepens shadows and the shoulder s flattens highlights, so a reflection shows less in both.
    m keeps middle grey where it is. With p = 1 and s = 0 the curve changes nothing.
    """

    def __init__(self, lighting: list[Drawn], like: Tensor) -> None:
        self.is_straight = all((drawn["toe"], drawn["shoulder"]) == (1, 0) for drawn in lighting)
        if self.is_straight:
            return
        self.toe, self.shoulder = column(lighting, "toe", like), column(lighting, "shoulder", like)
        self.scale = self._unscaled_light(like.new_tensor(MIDDLE_GREY)) / MIDDLE_GREY

    def photograph(self, light: Tensor) -> Tensor:
        if self.is_straight:
            return to_srgb(light)
        raised = _power(light * self.scale, self.toe)
        return to_srgb(raised * (1 + self.shoulder) / (1 + self.shoulder * raised))

    def light(self, photograph: Tensor) -> Tensor:
        linear = to_linear(photograph)
        return linear if self.is_straight else self._unscaled_light(linear).div_(self.scale)

    def _unscaled_light(self, toned: Tensor) -> Tensor:
        return _power(toned / (1 + self.shoulder * (1 - toned)), 1 / self.toe)


def _power(base: Tensor, exponent: Tensor) -> Tensor:
    return base.clamp(min=1e-12).log_().mul_(exponent).exp_()


def lit(back: Tensor, lighting: list[Drawn]) -> Tensor:
    """The radiance of the reflected scene, from its photograph in linear light."""

    def drawn(name: str) -> Tensor:
        return column(lighting, name, back)

    if any(sample["contrast"] != 1 for sample in lighting):
        back = _power(back, drawn("contrast"))
    whiteness = ((back.amax(1, keepdim=True) - HIGHLIGHT_START) / (1 - HIGHLIGHT_START)).clamp(min=0)
    radiance = back * (1 + (drawn("highlights") - 1) * whiteness * whiteness)
    radiance += drawn("veil") * back.mean((2, 3), keepdim=True)
    if any(sample["partial"] for sample in lighting):
        radiance *= torch.lerp(back.new_ones(()), _corner(back, lighting), drawn("partial"))
    warmth = drawn("warmth") ** back.new_tensor([1, 0, -1]).view(3, 1, 1)
    return radiance.mul_(drawn("brightness") * warmth)


def _corner(like: Tensor, lighting: list[Drawn]) -> Tensor:
    """A mask that is 1 within two soft edges at right angles, as where a window or a shadow ends."""
    angle, first, second, softness = (
        column(lighting, f"edge_{name}", like) for name in ("angle", "first", "second", "softness")
    )
    y, x = (torch.linspace(-0.5, 0.5, length, device=like.device) for length in like.shape[-2:])
    cos, sin = angle.cos() / softness, angle.sin() / softness
    along = x * cos + (y[:, None] * sin + first / softness)
    across = x * -sin + (y[:, None] * cos + second / softness)
    return along.clamp_(-12, 12).sigmoid_() * across.clamp_(-12, 12).sigmoid_()
