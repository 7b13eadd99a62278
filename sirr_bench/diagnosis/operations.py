"""Each torch call that a method makes, alone against float64 on the same inputs.

No error has built up before it, so this shows a wrong kernel even in half precision, and says which it is.
"""

import re
import traceback
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import torch
from torch import Tensor
from torch.overrides import TorchFunctionMode

from sirr_bench.diagnosis.rounding import (
    Float64,
    Format,
    Tensors,
    as_exact,
    beyond_rounding,
    distances,
    is_real,
    mapped,
    nudging,
)

# They read attributes, or only make, convert or view tensors.
_NO_ARITHMETIC = re.compile(
    r"__[gs]et.*|new_.*|.*_like|to|cpu|cuda|type(_as)?|float|detach|requires_grad_|size|dim|numel|is_.*|data_ptr"
    r"|view|reshape|(un)?flatten|(un)?squeeze|permute|transpose|expand|chunk|split|unbind"
)


@dataclass(frozen=True)
class Call:
    function: Callable[..., Any]
    arguments: Any  # the positional and the named, with copies of their tensors
    autocast: dict[str, Any]
    place: str

    def fault(self, form: Format) -> str:
        """What is most wrong, if anything."""
        try:
            with torch.autocast(**self.autocast):
                result, inputs = self._run(lambda each: each)
        except RuntimeError:  # it has just worked in its place, and needs that, as `autograd.grad` does
            return ""
        if not is_real(result):
            return ""
        found, largest = _with_gradients(result, inputs), torch.finfo(form.dtype).max
        # A mask holds −∞, and an overflow that matters shows in the whole method.
        exact = {name: each for name, each in self._exact().items() if each.abs().le(largest).all()}
        # A gradient can vanish within one kernel, as a saturated sigmoid's does. That is no fault.
        gains = [float(found["the result"].norm() / as_exact(each).norm()) for each in inputs]
        usual = {_gradient_of(at): result.numel() ** 0.5 * min(1, gain) / 2 for at, gain in enumerate(gains)}
        given = re.sub(r"['{}]|, {}", "", str(mapped(_described, [*self.arguments[0], self.arguments[1]])))[1:-1]
        wrong = beyond_rounding(
            found, exact, lambda x: distances(self._exact(nudging(form.unit, x)), exact), form, usual
        )
        return f"{self.function.__name__} at {self.place}: {wrong[0]}\n  It was given {given}." if wrong else ""

    def _exact(self, nudged: Callable[[Tensor], Tensor] = lambda each: each) -> Tensors:
        with Float64():
            result, inputs = self._run(lambda each: nudged(as_exact(each)) if is_real(each) else each.cpu())
        return _with_gradients(result, inputs)

    def _run(self, convert: Callable[[Tensor], Tensor]) -> tuple[Any, list[Tensor]]:
        inputs = []

        def given(value: Any) -> Any:
            if not isinstance(value, Tensor):
                return torch.device("cpu") if isinstance(value, torch.device) else value
            inputs.append(convert(value.detach()).requires_grad_(value.requires_grad))
            return inputs[-1].clone()  # the call may work in place

        positional, named = mapped(given, self.arguments)
        result = self.function(*positional, **named)
        return result[0] if isinstance(result, tuple) and result else result, inputs


class Calls(TorchFunctionMode):
    """While entered, keeps the first call of each function with each kind of arguments."""

    def __init__(self, device: torch.device) -> None:
        super().__init__()
        self.kind = device.type
        self.kept: dict[object, Call] = {}

    def __torch_function__(self, func: Callable[..., Any], types: Any, args: Any = (), kwargs: Any = None) -> Any:
        arguments = (args, kwargs or {})
        if not _NO_ARITHMETIC.fullmatch(func.__name__) and args and _holds_reals(args):
            enabled, dtype = torch.is_autocast_enabled(self.kind), torch.get_autocast_dtype(self.kind)
            key = (func, enabled, str(mapped(_described, arguments)))
            if key not in self.kept:
                autocast = {"device_type": self.kind, "dtype": dtype, "enabled": enabled}
                self.kept[key] = Call(func, mapped(_copied, arguments), autocast, _caller())
        return func(*args, **arguments[1])


def _holds_reals(value: Any) -> bool:
    return any(map(_holds_reals, value)) if type(value) in (list, tuple) else is_real(value)


def _with_gradients(result: Tensor, inputs: list[Tensor]) -> Tensors:
    """Of a sum with random weights of about ½, which every precision holds exactly."""
    found = {"the result": result}
    if result.requires_grad:
        weights = torch.randint(-64, 65, result.shape, generator=torch.Generator().manual_seed(0)) / 64
        result.backward(torch.empty_like(result).copy_(weights))
        found |= {_gradient_of(at): each.grad for at, each in enumerate(inputs) if each.grad is not None}
    return {name: as_exact(each) for name, each in found.items()}


def _gradient_of(index: int) -> str:
    return f"the gradient of tensor {index + 1}"


def _copied(value: Any) -> Any:
    if not isinstance(value, Tensor):
        return value
    return value.detach().clone().requires_grad_(value.requires_grad and torch.is_grad_enabled())


def _described(value: Any) -> Any:
    if not isinstance(value, Tensor):
        return value
    layout = "" if value.is_contiguous() else f" with strides {value.stride()}"
    is_trained = value.requires_grad and torch.is_grad_enabled()
    return f"{str(value.dtype).removeprefix('torch.')}{list(value.shape)}{layout}{' requiring grad' * is_trained}"


def _caller() -> str:
    places = ((frame.f_globals.get("__name__", ""), line) for frame, line in traceback.walk_stack(None))
    return next(f"{module}:{line}" for module, line in places if not module.startswith(("torch.", __name__)))
