"""Li et al., "Single Image Reflection Removal through Cascaded Refinement", CVPR 2020."""

from dataclasses import replace

import torch
from torch import Tensor, nn

from sirr_bench.config.recording import Recorded
from sirr_bench.losses.term import Estimate
from sirr_bench.methods.baselines.blocks import ConvLstm, Memory
from sirr_bench.methods.baselines.hourglass import ROUNDS, Decoder, Encoder


class IBCLN(Recorded, nn.Module):
    """Two recurrent networks, one a layer, that take turns for three rounds.

    Args:
        width: Channels at full size.
    """

    size_multiple = 4

    def __init__(self, width: int = 64) -> None:
        super().__init__()
        self.transmitted, self.reflected = _Refiner(width), _Refiner(width)
        self.reflected.decoder.coarse_heads.requires_grad_(False)  # no loss reads them

    def forward(self, mixture: Tensor) -> Estimate:
        transmission, reflection = mixture, torch.full_like(mixture, 0.1)
        transmission_memory = reflection_memory = None
        rounds = []
        for _ in range(ROUNDS):
            transmission, coarse, transmission_memory = self.transmitted(
                [mixture, transmission, reflection], transmission_memory
            )
            reflection, _, reflection_memory = self.reflected([mixture, transmission, reflection], reflection_memory)
            rounds.append(Estimate(transmission, reflection, coarse))
        return replace(rounds[-1], earlier=rounds[:-1])


class _Refiner(nn.Module):
    def __init__(self, width: int) -> None:
        super().__init__()
        self.encoder, self.lstm, self.decoder = Encoder(9, width), ConvLstm(4 * width), Decoder(width, dropout=0.3)
        for name, parameter in self.named_parameters():
            if name.endswith("weight"):  # the authors' deviation of 0.02, kept in step with the width
                nn.init.normal_(parameter, std=0.02 * (64 / width) ** 0.5)
            elif "head" not in name:
                nn.init.zeros_(parameter)

    def forward(self, images: list[Tensor], memory: Memory | None) -> tuple[Tensor, dict[str, Tensor], Memory]:
        full, half, quarter = self.encoder(torch.cat(images, dim=1))
        hidden, cell = self.lstm(quarter, memory)
        image, coarse = self.decoder(full, half, hidden)
        return image, coarse, (hidden, cell)
