"""Dong et al., "Location-aware Single Image Reflection Removal", ICCV 2021."""

from dataclasses import replace

import torch
from torch import Tensor, nn
from torch.nn import functional as F
from torchvision.ops import SqueezeExcitation

from sirr_bench._system.hardware import no_autocast
from sirr_bench.config.recording import Recorded
from sirr_bench.losses.term import Estimate
from sirr_bench.methods.baselines.blocks import ConvLstm, ConvRelu, ImageHead, Memory, ResidualBlock, conv
from sirr_bench.methods.baselines.hourglass import ROUNDS, Decoder, Encoder


class Dong(Recorded, nn.Module):
    """Three rounds that each find where the reflection is and what it shows, then restore the transmission.

    Args:
        width: Channels of the restoring network at full size.
    """

    size_multiple = 8

    def __init__(self, width: int = 64) -> None:
        super().__init__()

        def attend(level: int) -> list[nn.Module]:
            return [
                ResidualBlock(width << level, _BlockAttention(width << level, width // 2)) for _ in range(level + 1)
            ]

        self.detector = _Detector(width // 2)
        self.encoder, self.decoder = Encoder(10, width, attend), Decoder(width)

    def forward(self, mixture: Tensor) -> Estimate:
        transmission, memory = mixture, None
        rounds = []
        for _ in range(ROUNDS):
            images = torch.cat([mixture, transmission], dim=1)
            reflection, confidence, memory = self.detector(images, memory)
            transmission, coarse = self.decoder(*self.encoder(torch.cat([images, reflection, confidence], dim=1)))
            rounds.append(Estimate(transmission, reflection, coarse | {"confidence": confidence}))
        return replace(rounds[-1], earlier=rounds[:-1])


class _Detector(nn.Module):
    """The reflection, and the confidence that it dominates a pixel, from the images and their Laplacians."""

    def __init__(self, width: int) -> None:
        super().__init__()

        def blocks(prelu: bool) -> nn.ModuleList:
            return nn.ModuleList(
                ResidualBlock(width, SqueezeExcitation(width, width // 2), scale=0.1, prelu=prelu) for _ in range(6)
            )

        self.laplacian = nn.Parameter(torch.tensor([[0.0, -1, 0], [-1, 4, -1], [0, -1, 0]]).repeat(6, 1, 1, 1))
        self.pixel_reader, self.pixel_blocks = ConvRelu(6, width), blocks(prelu=False)
        self.edge_reader, self.edge_blocks = nn.Sequential(conv(24, width), nn.PReLU()), blocks(prelu=True)
        self.edge_activation = nn.PReLU()
        self.confidence = nn.Sequential(ConvRelu(width, width), conv(width, 1), nn.Sigmoid())
        self.lstm = ConvLstm(2 * width)
        self.reflection = nn.Sequential(ConvRelu(2 * width, width), ImageHead(width))

    def forward(self, images: Tensor, memory: Memory | None) -> tuple[Tensor, Tensor, Memory]:
        pixels, edges = self.pixel_reader(images), self.edge_reader(self._laplacians(images))
        for index, (pixel_block, edge_block) in enumerate(zip(self.pixel_blocks, self.edge_blocks, strict=True)):
            pixels, edges = pixel_block(pixels).relu(), self.edge_activation(edge_block(edges))
            if index == 2:
                confidence = self.confidence(edges)
        hidden, cell = self.lstm(torch.cat([pixels, (1 - confidence) * edges], dim=1), memory)
        return self.reflection(hidden), confidence, (hidden, cell)

    def _laplacians(self, images: Tensor) -> Tensor:
        responses = []
        with no_autocast(images.device):  # half precision rounds away differences of one grey level
            for scale in (1 / 8, 1 / 4, 1 / 2, 1):
                shrunk = F.interpolate(images, scale_factor=scale, mode="bilinear")
                response = F.conv2d(shrunk, self.laplacian, padding=1, groups=6)
                responses.append(F.interpolate(response, images.shape[-2:], mode="bilinear"))
        return torch.cat(responses, dim=1)


class _BlockAttention(nn.Module):
    """CBAM (Woo et al. 2018): attention over channels, then over pixels, each from a mean and a maximum."""

    def __init__(self, width: int, squeezed: int) -> None:
        super().__init__()
        self.channels = nn.Sequential(
            conv(width, squeezed, 1, bias=False), nn.ReLU(), conv(squeezed, width, 1, bias=False)
        )
        self.pixels = conv(2, 1, 7, bias=False)

    def forward(self, features: Tensor) -> Tensor:
        mean, peak = map(self.channels, _mean_and_peak(features, (2, 3)))
        features = features * (mean + peak).sigmoid()
        return features * self.pixels(torch.cat(_mean_and_peak(features, (1,)), dim=1)).sigmoid()


def _mean_and_peak(features: Tensor, axes: tuple[int, ...]) -> tuple[Tensor, Tensor]:
    return features.mean(axes, keepdim=True), features.amax(axes, keepdim=True)
