"""The guided U-Net as a method. The bundled model is one."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

import torch
from torch import Tensor, nn
from torch.nn import functional as F

from sirr_bench.batch import Batch, Observation, Prediction
from sirr_bench.errors import require
from sirr_bench.losses.gradient import gradient_l1
from sirr_bench.losses.term import image_mean
from sirr_bench.methods.base import Method
from sirr_bench.methods.compact.dinov2 import DEPTH, Dinov2
from sirr_bench.methods.compact.encoder_file import DINOV2, locate, read_published
from sirr_bench.methods.compact.guided_unet import STRIDE, GuidedUNet
from sirr_bench.methods.rddm.reduced import shrunk

STRIP_PIXELS = 2**17
#: A view counts not at all below the first `sharpness`, and fully above the second.
BLURRED, SHARP = 0.5, 0.62


class Guided(Method):
    """A small U-Net, guided by a frozen DINOv2-small, that gives a gain and an offset for each pixel and colour.

    It looks at small copies of an image, so a photograph of any size is seen whole and needs no tiles.

    Args:
        encoder: Where DINOv2-small is: its name on the hub, or a folder with its model.safetensors. `random` is an
            untrained stand-in, which checkpoints then hold.
        widths: The U-Net's, at a half, a quarter, an eighth and a sixteenth of the resolution.
        tapped_blocks: The encoder's blocks, from 1 to 12, whose tokens the U-Net reads. Later ones are not run.
        adapted_blocks: Those whose linear layers get trained low-rank adapters.
        adapter_rank: The rank of those.
        gradient_weight: Of the gradient loss, beside each image's root mean square error.
        view_sizes: Inference merges its answers for copies shrunk to the area of squares with these sides.
    """

    inference_settings = ("view_sizes",)
    tile_size = None
    works_on_small_copies = True

    def __init__(
        self,
        encoder: str = DINOV2,
        widths: Sequence[int] = (32, 48, 96, 128),
        tapped_blocks: Sequence[int] = (3, 5, 8),
        adapted_blocks: Sequence[int] = (3, 4, 5, 6, 7, 8),
        adapter_rank: int = 32,
        gradient_weight: float = 0.5,
        view_sizes: Sequence[int] = (160, 224, 320, 448),
        **options: Any,
    ) -> None:
        super().__init__(**options)
        require(
            len(widths) == 4 and min(*widths, adapter_rank, min(view_sizes, default=0)) > 0,
            "Guided needs four widths, an adapter_rank and at least one of view_sizes, all positive.",
        )
        depth = max(tapped_blocks, default=0)
        require(
            0 < depth <= DEPTH and all(0 < number <= depth for number in (*tapped_blocks, *adapted_blocks)),
            f"Guided's tapped_blocks must be from 1 to {DEPTH}, and no adapted block may come after the last of them.",
        )
        self.encoder = Dinov2(depth)
        self.network = GuidedUNet(widths, tapped_blocks, adapted_blocks, adapter_rank)
        self.gradient_weight, self.view_sizes = gradient_weight, view_sizes
        self._source = None if encoder == "random" else encoder
        self._is_loaded = False
        self.unsaved_modules = ("encoder",) if self._source else ()

    def configure_model(self) -> None:
        if self._source and not self._is_loaded:
            self.encoder.load_published(read_published(self._source))
            self._is_loaded = True

    def external_files(self) -> list[Path]:
        return [locate(self._source)] if self._source else []

    def caveats(self) -> list[str]:
        return [] if self._source else ["Its encoder is random, not DINOv2."]

    def compiled_parts(self) -> list[nn.Module]:
        return [self.network]  # which calls the encoder

    def losses(self, batch: Batch) -> dict[str, Tensor]:
        height, width = batch.mixture.shape[-2:]
        require(
            height % STRIDE == width % STRIDE == 0, f"Guided needs a data.crop_size that is a multiple of {STRIDE}."
        )
        estimate = _applied(self.network(batch.mixture, self.encoder), batch.mixture)
        # Under the root, a faint or absent reflection counts as much as a strong one.
        error = (image_mean((estimate - batch.transmission).square()) + 1e-5).sqrt().mean()
        return {"error": error, "gradient": self.gradient_weight * gradient_l1(estimate, batch.transmission)}

    def separate(self, observation: Observation) -> Prediction:
        view, views = observation.mixture, {}  # a small image is the same in several views
        for side in sorted(self.view_sizes, reverse=True):
            view = shrunk(view, STRIDE, side).clamp(0, 1)
            views[view.shape] = view
        rising = list(reversed(views.values()))
        answers = [self._with_mirror_image(view) for view in rising]
        maps = merged([pair.mean(0) for pair in answers], [trust(view) for view in rising])
        changes = [_applied(each, view) - view for pair, view in zip(answers, rising, strict=True) for each in pair]
        return Prediction(applied_at_full_size(agreement(changes) * maps, observation.mixture))

    def _with_mirror_image(self, view: Tensor) -> Tensor:
        return torch.stack([self.network(view, self.encoder), self.network(view.flip(-1), self.encoder).flip(-1)])


def agreement(changes: Sequence[Tensor]) -> Tensor:
    """From 0 to 1, for each image. A reflection shows in every view, where the network's mistakes differ among them.

    It is 1 − σ² / 2μ², for the mean μ and the variance σ² of the changes that the views propose, the smallest first.
    """
    size = changes[0].shape[-2] // 4, changes[0].shape[-1] // 4
    variance, mean = torch.var_mean(torch.stack([F.adaptive_avg_pool2d(each, size) for each in changes]), dim=0)
    return (1 - image_mean(variance) / (2 * image_mean(mean.square()) + 1e-8)).clamp(min=0).view(-1, 1, 1, 1)


def sharpness(view: Tensor) -> Tensor:
    """Each image's strongest detail, over that of a copy of half its size. It is about 0.8, or 0.3 if blurred."""

    def detail(grey: Tensor) -> Tensor:
        return image_mean((grey[..., 1:-1, 1:-1] - F.avg_pool2d(grey, 3, stride=1)) ** 4) ** 0.25

    grey = view.mean(1, keepdim=True)
    return detail(grey) / (detail(F.avg_pool2d(grey, 2)) + 5e-4).clamp(min=4e-3)  # 8-bit rounding is no detail


def trust(view: Tensor) -> Tensor:
    """From 0 to 1. The network can take a view with nothing in focus for a reflection on black, and wipe it."""
    return ((sharpness(view) - BLURRED) / (SHARP - BLURRED)).clamp(0, 1).view(-1, 1, 1, 1)


def merged(answers: Sequence[Tensor], trusts: Sequence[Tensor]) -> Tensor:
    """Maps of rising size as one. Each scale of detail is the mean of those that resolve it, so edges stay sharp."""
    maps = trusts[0] * answers[0]
    for count, (finer, share) in enumerate(zip(answers[1:], trusts[1:], strict=True), start=1):
        difference = maps - F.interpolate(finer, maps.shape[-2:], mode="bilinear", antialias=True)
        maps, difference = (F.interpolate(each, finer.shape[-2:], mode="bilinear") for each in (maps, difference))
        maps = maps.lerp(finer + count / (count + 1) * difference, share)
    return maps


def applied_at_full_size(maps: Tensor, mixture: Tensor) -> Tensor:
    """The maps are enlarged a strip at a time, since a photograph can be very large."""
    height, width = mixture.shape[-2:]
    tall = F.interpolate(maps, (height, maps.shape[-1]), mode="bilinear")
    result, rows = torch.empty_like(mixture), max(1, STRIP_PIXELS // width)
    for narrow, strip, out in zip(*(image.split(rows, dim=2) for image in (tall, mixture, result)), strict=True):
        out.copy_(_applied(F.interpolate(narrow, strip.shape[-2:], mode="bilinear"), strip.contiguous()).clamp_(0, 1))
    return result


def _applied(maps: Tensor, mixture: Tensor) -> Tensor:
    gain, offset = maps.chunk(2, dim=1)
    return mixture + gain * mixture + offset / (3 * mixture + 0.6)  # added light lifts the shadows most
