"""Terms that tie the two layers to each other and to the mixture."""

import torch
from torch import Tensor
from torch.nn import functional as F

from sirr_bench.batch import Batch
from sirr_bench.data.synthesis.draws import table
from sirr_bench.losses.term import Estimate, Term, image_mean

GAMMA = 2.2


class Exclusion(Term):
    """An edge belongs to one layer only (Zhang et al. 2018), over both directions and three scales.

    As in the authors' code, gradients are squashed by 2·sigmoid(x) − 1 = tanh(x / 2). The two ε are DSRNet's.
    """

    def per_sample(self, estimate: Estimate, batch: Batch) -> Tensor:
        overlaps = []
        for scale in (1, 2, 4):
            front, back = (F.avg_pool2d(estimate[layer], scale) for layer in ("transmission", "reflection"))
            overlaps += [_overlap(front.diff(dim=axis), back.diff(dim=axis)) for axis in (-1, -2)]
        return torch.stack(overlaps).mean(dim=0)


def _overlap(transmitted: Tensor, reflected: Tensor, epsilon: float = 1e-6) -> Tensor:
    balance = 2 * image_mean(transmitted.abs()) / (image_mean(reflected.abs()) + epsilon)
    shared = torch.tanh(transmitted / 2) * torch.tanh(balance[:, None, None, None] * reflected / 2)
    return (image_mean(shared.square()) + epsilon) ** 0.25


class Reconstruction(Term):
    """L1 between the mixture and T̂ + R̂, plus the network's `residue` if it predicts one (YTMT, DSRNet)."""

    def per_sample(self, estimate: Estimate, batch: Batch) -> Tensor:
        rebuilt = estimate["transmission"] + estimate["reflection"] + estimate.extras.get("residue", 0)
        return image_mean((rebuilt - batch.mixture).abs())


class LinearReconstruction(Term):
    """MSE(I, αT̂ + R̂) + MSE(I, αT + R̂) in linear light (IBCLN).

    α is the `transmission_gain` that the synthesis recipe drew, and 1 for a sample that has none.
    """

    def per_sample(self, estimate: Estimate, batch: Batch) -> Tensor:
        gain = table([[drawn.get("transmission_gain", 1.0)] for drawn in batch.parameters], batch.mixture)
        transmitted = _linear(batch.mixture) - _linear(estimate["reflection"])
        estimated, true = (
            image_mean((gain * _linear(layer) - transmitted).square())
            for layer in (estimate["transmission"], batch.transmission)
        )
        return estimated + true


def _linear(image: Tensor) -> Tensor:
    return image.relu() ** GAMMA


class MaskedReconstruction(Term):
    """MSE(I, (1 − C)·T + R̂), which trains the reflection `confidence` C. Our reading of Dong et al.'s Eq. 1."""

    def per_sample(self, estimate: Estimate, batch: Batch) -> Tensor:
        rebuilt = (1 - estimate["confidence"]) * batch.transmission + estimate["reflection"]
        return image_mean((rebuilt - batch.mixture).square())
