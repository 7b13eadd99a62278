"""CoRRN's terms, which compare local structure and the statistics of gradients."""

import torch
from kornia.color import rgb_to_grayscale
from kornia.filters import gaussian_blur2d
from torch import Tensor
from torch.nn import functional as F

from sirr_bench._system.float32 import full_float32
from sirr_bench._system.hardware import no_autocast, to_device
from sirr_bench.batch import Batch
from sirr_bench.losses.gradient import sobel_responses
from sirr_bench.losses.term import Estimate, LayerTerm, Term, image_mean


class Ssim(LayerTerm):
    """One minus SSIM, with an 11×11 Gaussian window and zeros beyond the border."""

    def compare(self, image: Tensor, target: Tensor) -> Tensor:
        luminance, structure = _ssim_factors(image, target)
        return 1 - image_mean(luminance * structure)


class EdgeStructure(Term):
    """One minus SSIM's contrast-structure factor, between the output `edges` and the truth's Sobel magnitude."""

    def per_sample(self, estimate: Estimate, batch: Batch) -> Tensor:
        _, structure = _ssim_factors(estimate["edges"], _sobel(batch.transmission).norm(dim=1, keepdim=True))
        return 1 - image_mean(structure)


class GradientDiscrepancy(LayerTerm):
    """Maximum mean discrepancy between two batches' spatial softmaxes of the Sobel responses, along x plus along y."""

    def compare(self, image: Tensor, target: Tensor) -> Tensor:
        bordered = F.pad(torch.cat([image, target]), (1, 1, 1, 1))
        weights = _sobel(bordered)[..., 1:-1, 1:-1].flatten(2).softmax(dim=-1)
        distances = (weights[:, None] - weights).square().sum(dim=-1)
        # The signed sum below cancels a constant, so the kernel may be lowered by 1. That keeps its small digits.
        kernel = torch.stack([torch.expm1(-rate * distances) for rate in (0.5, 0.1, 0.05)]).mean(dim=0).sum(dim=-1)
        signs = to_device([1, -1], image.device).repeat_interleave(len(image)) / len(image)
        return (signs[:, None] * kernel * signs).sum()


def _sobel(images: Tensor) -> Tensor:
    """The grey image's responses along x and y, as two channels."""
    return sobel_responses(rgb_to_grayscale(images))[:, 0]


def _ssim_factors(x: Tensor, y: Tensor) -> tuple[Tensor, Tensor]:
    """The maps of luminance, and of contrast times structure (Wang et al. 2004, Eq. 13)."""
    with no_autocast(x.device), full_float32():
        moments = gaussian_blur2d(torch.cat([x, y, x * y, x * x + y * y]), 11, (1.5, 1.5), border_type="constant")
    mean_x, mean_y, mean_product, mean_squares = moments.chunk(4)
    product, squares = mean_x * mean_y, mean_x.square() + mean_y.square()
    c1, c2 = 0.01**2, 0.03**2
    return (2 * product + c1) / (squares + c1), (2 * (mean_product - product) + c2) / (mean_squares - squares + c2)
