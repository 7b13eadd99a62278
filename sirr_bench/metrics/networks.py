"""What the metrics that run a network share: full float32, whatever the caller has switched on."""

import threading
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path

import torch
from torch import Tensor, nn

from sirr_bench.hardware import no_autocast
from sirr_bench.metrics.catalog import Levels

_CUDNN_FLAGS = threading.Lock()  # they are global, so threads take turns on a GPU


def read_state(path: Path) -> dict[str, Tensor]:
    return torch.load(path, map_location="cpu", weights_only=True)


def frozen(network: nn.Module, device: torch.device) -> nn.Module:
    return network.eval().requires_grad_(False).to(device, memory_format=torch.channels_last)  # type: ignore[call-overload]


def as_batch(image: Levels, device: torch.device) -> Tensor:
    """1×3×H×W float32 in grey levels, channels-last."""
    return torch.tensor(image, device=device)[None].permute(0, 3, 1, 2).float()


@contextmanager
def full_precision(device: torch.device) -> Iterator[None]:
    """No gradients, no autocast, and on a GPU no TensorFloat-32 and no choice of algorithm by timing."""
    with torch.no_grad(), no_autocast(device), ExitStack() as stack:
        if device.type == "cuda":
            stack.enter_context(_CUDNN_FLAGS)
            stack.enter_context(torch.backends.cudnn.flags(enabled=True, deterministic=True, allow_tf32=False))
        yield
