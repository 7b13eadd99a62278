"""The scene's optics in closed form, batched on any device.

A ray that crosses the pane c times leaves it parallel to where it would have gone, but moved. For a ray (x, y, 1), a
pane of thickness d and normal (nx, ny, nz), and k = cos θi / (n·cos θt), it meets a picture at a distance z at

    z·(x, y) + s·d·(nz·x − nx, nz·y − ny),    s = c·k − 1 if it is transmitted (c odd), c·k if reflected (c even).

Its weight is F for c = 0, and (1 − F)²·F^(c−1) otherwise. Three images are drawn: the transmission (c = 1), the
reflection (c = 0) and its ghost (c = 2). Later ones are 600 times fainter head-on; their weight goes to c = 1 and 2,
so that no light is lost. A picture's pixels are squares of even colour, and their mean over a pixel of the sensor is
one bilinear look-up.
"""

import math
from dataclasses import dataclass
from functools import cache

import torch
from torch import Tensor
from torch.nn import functional as F

from sirr_bench.data.synthesis.draws import table
from sirr_bench.data.synthesis.optical import Optical, PaperScene
from sirr_bench.data.synthesis.views import Views

GOLDEN_ANGLE = math.pi * (3 - math.sqrt(5))
LENS_POINTS = 512
FFT_MULTIPLE = 16  # lengths with small factors transform fastest


@dataclass(frozen=True)
class Glass(Optical):
    """Fresnel weights, ghosts, refraction and defocus, fast enough to render during training."""

    def render(self, front: Tensor, back: Tensor, views: Views) -> tuple[Tensor, Tensor]:
        incident, refracted = views.cosines
        k = incident / refracted
        transmission = _moved(front, views, k - 1, views.front_reach).mul_(views.transmittance)
        first = defocused(back.flip(-1), [scene.blur_radius for scene in views.scenes])
        ghost = _moved(first, views, 2 * k, views.back_reach)
        return transmission, first.addcmul_(ghost, views.transmittance).mul_(views.fresnel)


@dataclass(frozen=True)
class PaperGlass(PaperScene, Glass):
    """`Glass` with Hsu and Lee's scene for its defaults."""


def _moved(picture: Tensor, views: Views, s: Tensor, reach: Tensor) -> Tensor:
    """The picture as seen by rays that the pane has moved by s."""
    (height, width), (across, down) = picture.shape[-2:], views.slants
    grid = picture.new_empty(2, *s.shape)  # it spans 2 units
    torch.mul(s, across * (reach * (2 / width)), out=grid[0]).add_(_centres(width, s.device))
    torch.mul(s, down * (reach * (2 / height)), out=grid[1]).add_(_centres(height, s.device)[:, None])
    return F.grid_sample(picture, grid[:, :, 0].movedim(0, -1), padding_mode="border", align_corners=False)


def _centres(length: int, device: torch.device) -> Tensor:
    return torch.arange(1 - length, length, 2, device=device) / length


def defocused(pictures: Tensor, radii: list[float]) -> Tensor:
    """Each picture spread over a disc of its own radius in pixels, with its border continued."""
    reach, (height, width) = math.ceil(max(radii)), pictures.shape[-2:]
    taps = torch.arange(-reach, reach + 1, device=pictures.device)
    points = _lens_points(pictures.device) * table([[radius] for radius in radii], pictures)
    down, across = (1 - (points - taps).abs_()).clamp_(min=0).unbind(1)  # each point's bilinear weights
    kernels = (down.mT @ across)[:, None] / LENS_POINTS
    spare_y, spare_x = (-(length + 2 * reach) % FFT_MULTIPLE for length in (height, width))
    padded = F.pad(pictures, (reach, reach + spare_x, reach, reach + spare_y), mode="replicate")
    size = padded.shape[-2:]
    blurred = torch.fft.irfft2(torch.fft.rfft2(padded).mul_(torch.fft.rfft2(kernels, size)), size)
    return blurred[..., 2 * reach : 2 * reach + height, 2 * reach : 2 * reach + width].clamp(min=0)


@cache
def _lens_points(device: torch.device) -> Tensor:
    """2×LENS_POINTS×1 coordinates that cover the unit disc evenly, on a sunflower's spiral."""
    count = torch.arange(0.5, LENS_POINTS, device=device)
    angle = count * GOLDEN_ANGLE
    return (torch.stack([angle.sin(), angle.cos()]) * (count / LENS_POINTS).sqrt())[..., None]
