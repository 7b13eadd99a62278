"""The gradient loss of ERRNet and its descendants."""

from torch import Tensor


def gradient_l1(estimate: Tensor, target: Tensor) -> Tensor:
    """Mean absolute error of the forward differences along x, plus the same along y."""
    error = estimate - target
    return error.diff(dim=-1).abs().mean() + error.diff(dim=-2).abs().mean()
