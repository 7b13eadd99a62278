"""Zhao, Li, Hu and Guo, "Reversible Decoupling Network for Single Image Reflection Removal", CVPR 2025."""

import torch
from torch import Tensor, nn

from sirr_bench.config.recording import Recorded
from sirr_bench.errors import require
from sirr_bench.losses.term import Estimate
from sirr_bench.methods.baselines.backbones import FocalNet, RateEstimator
from sirr_bench.methods.baselines.streams import GatedBlock, Spatial, doubling, gated_blocks, halving, one_stream
from sirr_bench.methods.linear import replace_linear_layers

_FIRST_SCALE = 1e-6
_LEAST_KEPT = 1e-3


class RDNet(Recorded, nn.Module):
    """Columns of four levels that refine FocalNet's features in turn, and one decoder for them all.

    Args:
        width: Channels of the finest level, at half size.
        blocks: A column's blocks at each level, finest first.
        columns: How many there are. Training decodes each, and inference the last.
        backbone_width: Channels of FocalNet's first stage.
        backbone_blocks: Blocks of each of its stages.
        estimator_width: Channels of the first stage of ConvNeXt, which estimates the transmission rate.
        estimator_blocks: Blocks of each of its stages.
        backbone_weights: Where training gets both: `authors` (a download), a folder with their files, or `random`.
    """

    size_multiple = 16
    #: Which branch of the decoder gives T. The two differ, so it goes with the weights and not with the config.
    transmission_first: Tensor

    def __init__(
        self,
        width: int = 64,
        blocks: tuple[int, int, int, int] = (2, 2, 4, 2),
        columns: int = 4,
        backbone_width: int = 192,
        backbone_blocks: tuple[int, int, int, int] = (2, 2, 18, 2),
        estimator_width: int = 96,
        estimator_blocks: tuple[int, int, int, int] = (3, 3, 27, 3),
        backbone_weights: str = "authors",
    ) -> None:
        super().__init__()
        require(width > 0 and width % 2 == 0 and columns > 0, "RDNet needs an even width and at least one column.")
        self.prompt = nn.Sequential(nn.Linear(6, 512), _StarRelu(), nn.Linear(512, width), _StarRelu())
        self.columns = nn.ModuleList(_Column(width, blocks, is_first=not index) for index in range(columns))
        self.branches = nn.ModuleList(_Branch(width, activates) for activates in (True, False))
        for layer in self.modules():
            if isinstance(layer, nn.Linear | nn.Conv2d) and layer.bias is not None:
                nn.init.normal_(layer.weight, std=0.02)
                nn.init.zeros_(layer.bias)
        self.backbone = FocalNet(backbone_weights, backbone_width, backbone_blocks)
        self.adapters = nn.ModuleList(nn.Linear(backbone_width << level, width << level) for level in (0, 0, 1, 2, 3))
        self.estimator = RateEstimator(backbone_weights, estimator_width, estimator_blocks)
        self.register_buffer("transmission_first", torch.tensor(False))
        replace_linear_layers(self)

    def forward(self, mixture: Tensor) -> Estimate:
        maps = zip(self.adapters, self.backbone(mixture), strict=True)
        stem, *levels = (adapt(one_stream(features)) for adapt, features in maps)
        stem = stem * self.prompt(self.estimator(mixture))[:, None, None]
        estimates = []
        for count, column in enumerate(self.columns, start=1):
            levels = column(stem, levels)
            if self.training or count == len(self.columns):
                first, second = (mixture - branch(levels) for branch in self.branches)
                order = self.transmission_first
                estimates.append(Estimate(first.where(order, second), second.where(order, first)))
        return Estimate(estimates[-1].transmission, estimates[-1].reflection, earlier=estimates[:-1])


class _StarRelu(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        self.scale, self.bias = nn.Parameter(torch.ones(1)), nn.Parameter(torch.zeros(1))

    def forward(self, features: Tensor) -> Tensor:
        return (self.scale * features.relu().square() + self.bias).to(features.dtype)


class _Column(nn.ModuleList):
    """Each level reads the new finer level and, but in the first column, the old coarser one."""

    def __init__(self, width: int, blocks: tuple[int, ...], is_first: bool) -> None:
        super().__init__(
            _Level(width << level, count, reads_finer=level > 0, reads_coarser=level < 3 and not is_first)
            for level, count in enumerate(blocks)
        )

    def forward(self, stem: Tensor, levels: list[Tensor]) -> list[Tensor]:
        refined = [stem]
        for level, old, coarser in zip(self, levels, [*levels[1:], None], strict=True):
            refined.append(level(refined[-1], old, coarser))
        return refined[1:]


class _Level(nn.Module):
    def __init__(self, width: int, blocks: int, reads_finer: bool, reads_coarser: bool) -> None:
        super().__init__()
        self.down = nn.Sequential(halving(width // 2), nn.LayerNorm(width, eps=1e-6)) if reads_finer else nn.Identity()
        self.up = nn.Sequential(*_narrowing(width), _enlarging(align_corners=False)) if reads_coarser else None
        self.blocks = gated_blocks(width, blocks, (1, 1), 2 * width, _FIRST_SCALE)
        self.kept = nn.Parameter(torch.full((width,), 0.5))

    def forward(self, finer: Tensor, old: Tensor, coarser: Tensor | None) -> Tensor:
        fused = self.down(finer) if self.up is None else self.down(finer) + self.up(coarser)
        # The share of the old level stays away from zero, which is what makes a column reversible.
        kept = self.kept + (self.kept.abs().clamp(min=_LEAST_KEPT) * self.kept.sign() - self.kept).detach()
        return torch.addcmul(self.blocks(fused.to(kept.dtype)), old, kept)  # levels stay float32 under autocast


class _Branch(nn.Module):
    """From the levels to what must be taken from the mixture to leave one layer. It multiplies by its skips."""

    def __init__(self, width: int, activates: bool) -> None:
        super().__init__()
        self.stages = nn.ModuleList(
            nn.Sequential(
                *_narrowing(after),
                nn.GELU() if activates else nn.Identity(),
                _enlarging(align_corners=True),
                GatedBlock(after, (1, 1), after // 2, _FIRST_SCALE),
            )
            for after in (4 * width, 2 * width, width)
        )
        self.head = doubling(width, 3)

    def forward(self, levels: list[Tensor]) -> Tensor:
        features, *skips = reversed(levels)
        for stage, skip in zip(self.stages, skips, strict=True):
            features = stage(features) * skip
        return self.head(features)[0].movedim(-1, 1)


def _narrowing(after: int) -> list[nn.Module]:
    return [nn.Linear(2 * after, after), nn.LayerNorm(after, eps=1e-6)]


def _enlarging(align_corners: bool) -> Spatial:
    return Spatial(nn.Upsample(scale_factor=2, mode="bilinear", align_corners=align_corners))
