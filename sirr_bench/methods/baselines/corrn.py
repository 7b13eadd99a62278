"""Wan et al., "CoRRN: Cooperative Reflection Removal Network", TPAMI 2019."""

import torch
from torch import Tensor, nn

from sirr_bench.config.recording import Recorded
from sirr_bench.errors import require
from sirr_bench.losses.term import Estimate
from sirr_bench.losses.vgg import POOLS_OF_VGG16_BN, Vgg
from sirr_bench.methods.baselines.blocks import conv

#: The authors run each doubling of the image decoder this many times on one input, and concatenate the results.
COPIES = 3


class CoRRNetwork(Recorded, nn.Module):
    """One trained VGG-16 under two decoders: that of the edge map guides that of the transmission.

    Args:
        width: Channels of VGG's first block, which all others follow; a multiple of 4. Only a random VGG can be
            narrower than 64.
    """

    size_multiple = 32

    def __init__(self, width: int = 64) -> None:
        super().__init__()
        require(width > 0 and width % 4 == 0, f"CoRRN's width must be a multiple of 4, not {width}.")
        w = width
        self.vgg = Vgg(POOLS_OF_VGG16_BN, w, name="vgg16_bn").requires_grad_(True)

        self.edge_stages = nn.ModuleList([_chain(8 * w, (16 * w, 7), (8 * w, 1), (4 * w, 3), (4 * w, 5))])
        for after in (2 * w, w, w // 2):
            self.edge_stages.append(nn.Sequential(_unit(6 * after, after, 3), _doubling(after, after)))
        self.edge_head = nn.Sequential(_doubling(3 * w // 2, w), conv(w, 1, 5), nn.Sigmoid())
        self.guides = nn.ModuleList(_unit(before, before // 2, 7) for before in (4 * w, 2 * w, w, w // 2))

        self.bottom = nn.Sequential(
            _unit(8 * w, 4 * w, 3),
            _Branches(
                _chain(4 * w, (3 * w // 2, 1), (3 * w, 7)),
                _chain(4 * w, (3 * w, 3)),
                _chain(4 * w, (4 * w, 1), (4 * w, 3), (3 * w, 3)),
            ),
        )
        self.middle = _Branches(
            _chain(11 * w, (2 * w, 1), (3 * w, 7)),
            _chain(11 * w, (2 * w, 1), (3 * w, 3)),
            _chain(11 * w, (2 * w, 1), (2 * w, 3)),
            _chain(11 * w, (2 * w, 1), (2 * w, 3), (2 * w, 3)),
        )
        widths = [(9 * w, 4 * w), (22 * w, 2 * w), (10 * w, w), (11 * w // 2, w // 2), (11 * w // 4, w // 4)]
        self.doublings = nn.ModuleList(_doubling(before, after, runs=COPIES) for before, after in widths)
        self.head = _chain(COPIES * w // 4 + 1, (w // 4, 3), (3, 3))

    def forward(self, mixture: Tensor) -> Estimate:
        *skips, deepest = self.vgg(mixture)
        edges, image = skips[-1], self.bottom(deepest)
        for level, skip in enumerate(reversed(skips)):
            edges = self.edge_stages[level](edges)
            image = torch.cat([*[self.doublings[level](image)] * COPIES, skip, self.guides[level](edges)], dim=1)
            image = self.middle(image) if level == 1 else image
            edges = torch.cat([edges, skip], dim=1)
        edges = self.edge_head(edges)
        transmission = self.head(torch.cat([*[self.doublings[-1](image)] * COPIES, edges], dim=1))
        return Estimate(transmission, mixture - transmission, {"edges": edges})


class _Branches(nn.ModuleList):
    def __init__(self, *branches: nn.Module) -> None:
        super().__init__(branches)

    def forward(self, features: Tensor) -> Tensor:
        return torch.cat([branch(features) for branch in self], dim=1)


def _unit(before: int, after: int, kernel: int) -> nn.Sequential:
    return _normalised(conv(before, after, kernel, bias=False))


def _chain(before: int, *layers: tuple[int, int]) -> nn.Sequential:
    """Units in a row, each given as (channels, kernel)."""
    widths = [before, *(after for after, _ in layers)]
    return nn.Sequential(*(_unit(channels, *layer) for channels, layer in zip(widths, layers, strict=False)))


def _doubling(before: int, after: int, runs: int = 1) -> nn.Sequential:
    """Computed once, with running statistics that move as far as `runs` identical passes would move them."""
    return _normalised(nn.ConvTranspose2d(before, after, 4, stride=2, padding=1, bias=False), momentum=1 - 0.9**runs)


def _normalised(layer: nn.Conv2d | nn.ConvTranspose2d, momentum: float = 0.1) -> nn.Sequential:
    return nn.Sequential(layer, nn.BatchNorm2d(layer.out_channels, eps=1e-3, momentum=momentum), nn.ReLU(inplace=True))
