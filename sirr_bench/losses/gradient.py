"""Images' gradients, and the gradient loss of ERRNet and its descendants."""

import torch
from torch import Tensor
from torch.nn import functional as F


def gradient_l1(estimate: Tensor, target: Tensor) -> Tensor:
    """Mean absolute error of the forward differences along x, plus the same along y."""
    error = estimate - target
    return error.diff(dim=-1).abs().mean() + error.diff(dim=-2).abs().mean()


def sobel_responses(images: Tensor) -> Tensor:
    """Along x and y, as N×C×2×H×W, with borders replicated. kornia's waits for a GPU, whose convolutions also round."""
    padded = F.pad(images, (1, 1, 1, 1), "replicate")
    across, down = padded[..., 2:] - padded[..., :-2], padded[:, :, 2:] - padded[:, :, :-2]
    along_x = across[:, :, :-2] + 2 * across[:, :, 1:-1] + across[:, :, 2:]
    return torch.stack([along_x, down[..., :-2] + 2 * down[..., 1:-1] + down[..., 2:]], dim=2)
