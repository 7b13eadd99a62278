"""The parts of a method's update that do not depend on the method."""

import math
from collections.abc import Callable, Iterable
from functools import partial
from typing import Any

import torch
from torch import Tensor
from torch.optim import Optimizer
from torch.optim.lr_scheduler import CyclicLR, LRScheduler, OneCycleLR, ReduceLROnPlateau

from sirr_bench.errors import UserError

# As `lightning.pytorch.cli` has them. Importing that module changes jsonargparse's settings.
OptimizerCallable = Callable[[Iterable], Optimizer]
LRSchedulerCallable = Callable[[Optimizer], LRScheduler]

DEFAULT_OPTIMIZER = partial(torch.optim.Adam, lr=1e-4)


def make_optimizer(make: OptimizerCallable, groups: list[dict[str, Any]], precision: str) -> Optimizer:
    """Adam runs fused unless told otherwise. In fp16 it does not, since Lightning could not then clip gradients."""
    make = partial(make)
    undecided = make.keywords.get("fused") is None and make.keywords.get("foreach") is None
    if make.func in (torch.optim.Adam, torch.optim.AdamW) and undecided and precision != "16-mixed":
        make = partial(make, fused=True)
    try:
        optimizer = make(groups)
    except ValueError as error:
        raise UserError(f"The optimizer's settings are wrong: {error}") from error
    optimizer.register_load_state_dict_pre_hook(_keep_implementation)
    return optimizer


def _keep_implementation(optimizer: Optimizer, state: dict[str, Any]) -> None:
    """A run may go on in another precision. torch goes by these settings when it puts the step counts on a device."""
    own = {name: value for name, value in optimizer.defaults.items() if name in ("fused", "foreach", "capturable")}
    state["param_groups"] = [group | own for group in state["param_groups"]]


def usual_interval(scheduler: LRScheduler) -> str:
    """How often torch's docs step it."""
    return "step" if isinstance(scheduler, CyclicLR | OneCycleLR) else "epoch"


def aim(scheduler: ReduceLROnPlateau, *, higher_is_better: bool) -> None:
    """Left in its default mode, it would take a rising PSNR for a plateau."""
    scheduler.mode = "max" if higher_is_better else "min"
    scheduler.best = -math.inf if higher_is_better else math.inf


def unreached(loss: Tensor, parameters: Iterable[Tensor]) -> list[Tensor]:
    """The trained parameters that `loss` does not depend on, such as a pretrained encoder's mask token."""
    seen, waiting = set(), [loss.grad_fn]
    while waiting:
        if (node := waiting.pop()) is not None and node not in seen:
            if node.name() == "CheckpointFunctionBackward":  # reentrant checkpointing hides the parameters it uses
                return []
            seen.add(node)
            waiting += [before for before, _ in node.next_functions]
    reached = {getattr(node, "variable", None) for node in seen}
    return [parameter for parameter in parameters if parameter.requires_grad and parameter not in reached]
