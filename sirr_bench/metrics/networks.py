"""What the metrics that run a network share: full float32, whatever the caller has switched on."""

import threading
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from importlib import metadata
from pathlib import Path

import torch
from torch import Tensor, nn

from sirr_bench._system.files import content_hash
from sirr_bench._system.float32 import full_float32, set_until_closed
from sirr_bench._system.hardware import default_device, no_autocast
from sirr_bench.checkpoints.foreign import read_foreign
from sirr_bench.metrics.levels import Levels

_CUDNN_FLAGS = threading.Lock()  # they are global, so threads take turns on a GPU


class NetworkMetric:
    """A frozen network, read from the file `path`."""

    def __init__(self, path: Path, network: nn.Module) -> None:
        self.digest = content_hash(path)
        self.network = network.eval().requires_grad_(False)
        self.device = torch.device("cpu")

    def to(self, device: torch.device | None) -> None:
        self.device = torch.device(device or default_device())
        self.network.to(self.device, memory_format=torch.channels_last)  # type: ignore[call-overload]

    def as_batch(self, image: Levels) -> Tensor:
        """1×3×H×W float32 in grey levels, channels-last."""
        return torch.tensor(image, dtype=torch.float32, device=self.device)[None].permute(0, 3, 1, 2)

    @contextmanager
    def full_precision(self) -> Iterator[None]:
        """No gradients, no autocast, and on a GPU no TensorFloat-32 and no choice of algorithm by timing."""
        with torch.no_grad(), no_autocast(self.device), full_float32(), ExitStack() as stack:
            if self.device.type == "cuda":
                stack.enter_context(_CUDNN_FLAGS)
                set_until_closed(stack, torch.backends.cudnn, "benchmark", False)
                set_until_closed(stack, torch.backends.cudnn, "deterministic", True)
            yield


def with_feature_weights(layers: nn.Sequential, path: Path) -> nn.Sequential:
    """The `features` of one of torchvision's classifiers, from its file."""
    state = {key.removeprefix("features."): value for key, value in read_foreign(path).items() if "features." in key}
    layers.load_state_dict(state, assign=True)
    return layers


def shipped_by_torchmetrics(name: str) -> dict[str, Tensor]:
    """It carries the channel weights of the authors of LPIPS and DISTS."""
    file = metadata.distribution("torchmetrics").locate_file(f"torchmetrics/functional/image/{name}")
    return read_foreign(Path(str(file)))
