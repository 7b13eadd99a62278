"""Computing in float64, and telling rounding from a fault.

No fixed tolerance serves: in bf16, a healthy gradient behind ReLUs, or one whose terms cancel, can be wholly wrong,
while its neighbour has two good digits. So each tensor is also allowed a multiple of what float64's own answer moves
when each value on the way to it is nudged by a few roundings.
"""

import math
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import torch
from torch import Tensor
from torch.overrides import TorchFunctionMode

from sirr_bench._system.hardware import Precision

Tensors = dict[str, Tensor]
Norms = dict[str, float]

ROUNDINGS = 16  # a relative error of this many needs no excuse
REACH = 4  # roundings in a nudge, so that nudges often cross any kink that rounding can
MARGIN = 2  # over the largest move
WIDE_MARGIN = 16  # where that already exceeds the tensor itself: such errors are erratic, and now and then far larger
NUDGES = 16  # enough that none of thousands of tensors moves too little by chance


@dataclass(frozen=True)
class Format:
    """A precision, and the relative size of one rounding in it."""

    precision: Precision
    dtype: torch.dtype
    unit: float


class Float64(TorchFunctionMode):
    """While entered, code that asks for float32 gets float64. Features and their gradients are `nudged`, if given."""

    def __init__(self, nudged: Callable[[Tensor], Tensor] | None = None) -> None:
        super().__init__()
        self.nudged = nudged

    def __torch_function__(self, func: Callable[..., Any], types: Any, args: Any = (), kwargs: Any = None) -> Any:
        args, kwargs = mapped(lambda each: torch.float64 if each is torch.float32 else each, (args, kwargs or {}))
        result = (Tensor.double if func is Tensor.float else func)(*args, **kwargs)
        if not is_real(result):
            return result
        result = result.double() if result.dtype == torch.float32 else result
        # A flat tensor that is not trained, such as a timestep's angles, stays in float32 in every precision.
        if (nudged := self.nudged) and (result.requires_grad or result.ndim > 2) and _is_new(result, (args, kwargs)):
            result.data.copy_(nudged(result.data))  # behind autograd's back, as rounding is
            if result.requires_grad:
                result.register_hook(lambda gradient: gradient if gradient is None else nudged(gradient))
        return result


def _is_new(result: Tensor, arguments: Any) -> bool:
    given: list[Any] = []
    mapped(given.append, arguments)
    return not any(each.untyped_storage() is result.untyped_storage() for each in filter(is_real, given))


def mapped(change: Callable[[Any], Any], value: Any) -> Any:
    """With each item of nested arguments changed."""
    if type(value) in (list, tuple):
        return type(value)(mapped(change, each) for each in value)
    return {key: mapped(change, each) for key, each in value.items()} if type(value) is dict else change(value)


def is_real(value: Any) -> bool:
    """Whether it is a tensor of floats. One inside `vmap` is not counted, since it cannot be copied."""
    return isinstance(value, Tensor) and value.is_floating_point() and torch.func.debug_unwrap(value) is value


def nudging(unit: float, draw: int) -> Callable[[Tensor], Tensor]:
    """What moves each value of a tensor by up to `REACH` roundings.

    Each odd draw mirrors the one before, so a value that lies at a ReLU's kink is seen on both sides of it.
    """
    generator, reach = torch.Generator().manual_seed(draw // 2), REACH * unit * (-1) ** draw

    def nudged(value: Tensor) -> Tensor:
        return value * torch.rand(value.shape, generator=generator).double().mul_(2 * reach).add_(1 - reach)

    return nudged


def beyond_rounding(
    found: Tensors, exact: Tensors, moves: Callable[[int], Norms], form: Format, usual: Norms | None = None
) -> list[str]:
    """A sentence on each tensor whose error rounding does not explain, worst first.

    `moves` says how far a draw of nudges moves each. One that is smaller than its `usual` norm is taken to be what is
    left of terms of that size.
    """
    limits, errors = torch.finfo(form.dtype), distances(found, exact)
    sizes = {name: float(each.norm()) for name, each in exact.items()}
    underflows = {name: limits.tiny * limits.eps * each.numel() ** 0.5 for name, each in exact.items()}
    allowed = {x: ROUNDINGS * (form.unit * max(sizes[x], (usual or {}).get(x, 0)) + underflows[x]) for x in exact}
    draws = 0
    while (wrong := [name for name in exact if errors[name] > allowed[name]]) and draws < NUDGES:
        for name, move in moves(draws).items():
            allowed[name] = max(allowed[name], move * (MARGIN if MARGIN * move < sizes[name] else WIDE_MARGIN))
        draws += 1

    def sentence(name: str) -> str:
        if errors[name] == math.inf:
            return f"{name} is not finite."
        error, explained = (each[name] / (sizes[name] or errors[name]) for each in (errors, allowed))
        return f"{name} is off by {error:.2g} of its size, and rounding explains {explained:.2g}."

    return list(map(sentence, sorted(wrong, key=lambda name: allowed[name] / errors[name])))


def distances(found: Tensors, exact: Tensors) -> Norms:
    return {name: float((found[name] - each).norm().nan_to_num(math.inf, math.inf)) for name, each in exact.items()}


def as_exact(tensor: Tensor) -> Tensor:
    """A contiguous copy in float64 on the CPU. MPS has no float64, so it is moved first."""
    return tensor.detach().cpu().to(torch.float64, memory_format=torch.contiguous_format, copy=True)
