"""The adversarial term. One backward pass trains both sides, and neither objective reaches the other's weights."""

from typing import Literal

import torch
from torch import Tensor, nn
from torch.nn import functional as F

from sirr_bench.batch import Batch
from sirr_bench.config.recording import Recorded
from sirr_bench.errors import require


class Adversarial(Recorded, nn.Module):
    """A discriminator that judges transmissions, and the game that it plays.

    Args:
        discriminator: Maps images to logits of any shape.
        objective: The non-saturating GAN, the least-squares GAN, or the relativistic average GAN.
        weight: The factor of the generator's term in the sum.
        conditional: Show the discriminator the mixture too, as three more channels.
        start: The share of the run after which the game begins.
        every: Updates of the network to one of the discriminator.
        lr_scale: The discriminator's learning rate, as a multiple of the network's.
    """

    def __init__(
        self,
        discriminator: nn.Module,
        objective: Literal["standard", "least_squares", "relativistic"] = "standard",
        weight: float = 0.01,
        conditional: bool = False,
        start: float = 0.0,
        every: int = 1,
        lr_scale: float = 1.0,
    ) -> None:
        super().__init__()
        require(0 <= start <= 1, f"adversarial.start is a share of the run, from 0 to 1, not {start}.")
        require(every > 0, f"adversarial.every must be positive, not {every}.")
        self.discriminator, self.objective, self.weight, self.conditional = (
            discriminator,
            objective,
            weight,
            conditional,
        )
        self.start, self.every, self.lr_scale = start, every, lr_scale

    def forward(self, transmission: Tensor, batch: Batch, progress: float) -> dict[str, Tensor]:
        weights = dict(self.discriminator.named_parameters())
        if progress < self.start:
            # DDP waits for a gradient of every parameter in every step.
            zero = 0 * torch.stack([weight.sum() for weight in weights.values()]).sum()
            return {"adversarial": zero.detach(), "discriminator": zero}
        true, estimated = (
            torch.cat([batch.mixture, image], dim=1) if self.conditional else image
            for image in (batch.transmission, transmission)
        )
        real, fake = self.discriminator(true).float(), self.discriminator(estimated.detach()).float()
        held = {name: weight.detach() for name, weight in weights.items()}
        fooling = torch.func.functional_call(self.discriminator, held, estimated).float()
        if self.objective == "relativistic":
            generator = self._sorting_loss(fooling, real.detach())
        else:
            generator = self._miss(fooling, label=1)
        return {"adversarial": self.weight * generator, "discriminator": self._sorting_loss(real, fake)}

    def learns_at(self, step: int, progress: float) -> bool:
        return progress >= self.start and step % self.every == 0

    def _sorting_loss(self, real: Tensor, fake: Tensor) -> Tensor:
        if self.objective == "relativistic":  # Jolicoeur-Martineau 2018: more real than the average fake
            real, fake = real - fake.mean(dim=0), fake - real.mean(dim=0)
        return (self._miss(real, label=1) + self._miss(fake, label=0)) / 2

    def _miss(self, logits: Tensor, label: float) -> Tensor:
        distance = F.mse_loss if self.objective == "least_squares" else F.binary_cross_entropy_with_logits
        return distance(logits, torch.full_like(logits, label))
