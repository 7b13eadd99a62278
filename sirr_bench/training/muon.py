"""Muon (Jordan et al., 2024) for convolutional networks. `torch.optim.Muon` takes nothing but matrices."""

import math
from collections.abc import Callable
from typing import Any

import torch
from torch import Tensor
from torch.optim.optimizer import ParamsT

from sirr_bench._system.hardware import autocast, default_precision

NEWTON_SCHULZ = 3.4445, -4.775, 2.0315
ITERATIONS = 5
#: The root mean square of an update, in learning rates. It is about AdamW's (Liu et al., 2025, Eq. 4).
UPDATE_SIZE = 0.2
#: Layers with fewer outputs or inputs, such as an image's colours, are left to Adam.
NARROWEST = 8


class Muon(torch.optim.Optimizer):
    """Orthogonalised Nesterov momentum for filters and matrices, and Adam for all else.

    Each rank orthogonalises for itself, in bf16 where that is native, so all ranks need the same kind of hardware.

    Args:
        params: The parameters, or their groups.
        lr: The learning rate of both.
        betas: The decay of the momentum, and of Adam's second moment.
        weight_decay: Decoupled, and only for filters and matrices.
    """

    def __init__(
        self, params: ParamsT, lr: float = 1e-3, betas: tuple[float, float] = (0.9, 0.98), weight_decay: float = 0.05
    ) -> None:
        if min(lr, weight_decay, *betas) < 0 or max(betas) >= 1:
            raise ValueError("lr, weight_decay and betas cannot be negative, and betas must be below 1")
        super().__init__(params, {"lr": lr, "betas": betas, "weight_decay": weight_decay})

    def step(self, closure: Callable[[], Any] | None = None) -> Any:
        loss = closure() if closure else None
        with torch.no_grad():
            for group in self.param_groups:
                for parameter in group["params"]:
                    if parameter.grad is not None:
                        is_wide = parameter.ndim > 1 and min(parameter.shape[:2]) >= NARROWEST
                        (self._orthogonal_step if is_wide else self._adam_step)(parameter, parameter.grad, group)
        return loss

    def _orthogonal_step(self, parameter: Tensor, gradient: Tensor, group: dict[str, Any]) -> None:
        state, beta = self.state[parameter], group["betas"][0]
        if not state:
            state["momentum"] = torch.zeros_like(parameter)
        filters = gradient.lerp(state["momentum"].lerp_(gradient, 1 - beta), beta).movedim(1, -1)
        update = orthogonalised(filters.flatten(1))
        rate = group["lr"] * UPDATE_SIZE * math.sqrt(max(update.shape))
        parameter.mul_(1 - group["lr"] * group["weight_decay"])
        parameter.sub_(update.reshape(filters.shape).movedim(-1, 1), alpha=rate)

    def _adam_step(self, parameter: Tensor, gradient: Tensor, group: dict[str, Any]) -> None:
        state, (first, second) = self.state[parameter], group["betas"]
        if not state:
            state.update(step=0, momentum=torch.zeros_like(parameter), square=torch.zeros_like(parameter))
        state["step"] += 1
        state["momentum"].lerp_(gradient, 1 - first)
        spread = (state["square"].lerp_(gradient.square(), 1 - second) / (1 - second ** state["step"])).sqrt_()
        parameter.addcdiv_(state["momentum"], spread.add_(1e-8), value=-group["lr"] / (1 - first ** state["step"]))


def orthogonalised(matrix: Tensor) -> Tensor:
    """The matrix with its singular values brought near 1 by a quintic Newton–Schulz iteration."""
    if matrix.shape[0] > matrix.shape[1]:
        return orthogonalised(matrix.T).T
    a, b, c = NEWTON_SCHULZ
    matrix = matrix / matrix.norm().clamp(min=1e-7)
    with autocast(matrix.device, default_precision(matrix.device)):
        for _ in range(ITERATIONS):
            gram = matrix @ matrix.T
            matrix = torch.addmm(matrix, torch.addmm(gram, gram, gram, beta=b, alpha=c), matrix, beta=a)
    return matrix
