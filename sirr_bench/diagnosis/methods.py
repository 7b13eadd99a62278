"""A method's outputs, losses and gradients on a device, against float64 on the CPU."""

import math
from collections.abc import Callable
from contextlib import AbstractContextManager, nullcontext
from copy import deepcopy
from dataclasses import replace
from functools import cache, lru_cache, partial
from pathlib import Path
from typing import Any
from unittest.mock import patch

import torch
from torch import Tensor, nn
from torch.overrides import TorchFunctionMode

from sirr_bench._system.float32 import full_float32
from sirr_bench._system.hardware import Precision, autocast
from sirr_bench.batch import Batch
from sirr_bench.config.sections import FIT
from sirr_bench.config.settings import Settings
from sirr_bench.diagnosis.operations import Calls
from sirr_bench.diagnosis.report import Finding
from sirr_bench.diagnosis.rounding import Float64, Format, Tensors, as_exact, beyond_rounding, distances, nudging
from sirr_bench.errors import Unavailable, UserError
from sirr_bench.methods.base import Method
from sirr_bench.methods.inference import separate_whole
from sirr_bench.methods.latent.stand_ins import signed_uniform
from sirr_bench.methods.supervised import Supervised

SIDE, COUNT = 32, 2
FORMATS = {
    # Long sums, and the Winograd and FFT convolutions of a GPU, lose up to 8 of its 24 bits.
    "32-true": Format("32-true", torch.float32, 2**-16),
    "tf32": Format("32-true", torch.float32, 2**-10),
    "16-mixed": Format("16-mixed", torch.float16, 2**-11),
    "bf16-mixed": Format("bf16-mixed", torch.bfloat16, 2**-8),
}
_GRADIENT = "the gradient of "
_MOST_SHOWN = 3
#: What debug configs leave out to be quick, and the papers' networks have.
_FULLER = {"rddm": {"model.linear_attention": True}}
_LOSS_SCALES = [2**power for power in range(16, -1, -2)]  # GradScaler too starts at 2¹⁶, and falls until all is finite


def check(name: str, config: Path, device: str, formats: list[str]) -> list[Finding]:
    try:
        reference = _shipped(config)
    except Unavailable as error:
        return [Finding(name, str(error), "skipped")]
    return [reference.check(name, device, formats)]


@lru_cache(maxsize=1)  # for the next device
def _shipped(config: Path) -> "Reference":
    return Reference(prepared(Settings.read(FIT, [config, _FULLER.get(config.parent.name, {})])))


def prepared(settings: Settings) -> Method:
    torch.manual_seed(0)
    method: Method = settings.build("model")
    try:
        method.require_runnable()
    except UserError as error:
        raise Unavailable("cannot run here", str(error)) from error
    method.prepare(for_training=not method.is_inference_only)
    return method


class Reference:
    """A method with fixed weights and a fixed batch, and its answers in float64."""

    def __init__(self, method: Method) -> None:
        self.method = method.train()
        with torch.no_grad():  # a layer that starts at zero would stop the gradient of all before it
            for name, parameter in method.named_parameters():
                if parameter.requires_grad:
                    noise = signed_uniform([parameter.numel()], name).view_as(parameter)
                    parameter.add_(noise, alpha=0.1 / math.sqrt(parameter.shape[1:].numel()))
        for module in method.modules():  # each device draws its own masks
            if "Drop" in type(module).__name__ or isinstance(module, nn.MultiheadAttention):
                module.eval()
        side = method.size_multiple * math.ceil(max(SIDE, method.smallest_side) / method.size_multiple)
        behind, reflected = ((signed_uniform((COUNT, 3, side, side), name) + 1) / 2 for name in ("behind", "reflected"))
        self.batch = Batch.of(0.7 * behind + 0.3 * reflected, 0.7 * behind, 0.3 * reflected, seeds=[*range(COUNT)])
        self._moves = cache(lambda unit, draw: distances(self._in_float64(nudging(unit, draw)), self.exact))
        state = torch.get_rng_state()
        self.exact = self._in_float64()
        self.is_random = not torch.equal(state, torch.get_rng_state())

    def check(self, name: str, device: str, formats: list[str]) -> Finding:
        if self.is_random:
            return Finding(name, "It draws random numbers from torch, which differ between devices.", "skipped")
        errors, faults = [], []
        for label in formats:
            with nullcontext() if label == "tf32" else full_float32():  # training in 32-true allows it, and scoring not
                error, wrong = self._compare(torch.device(device), FORMATS[label])
            errors.append(f"{label} {error}")
            faults += [f"{label}: {fault}" for fault in wrong]
        return Finding(name, "\n".join(["   ".join(errors), *faults]), "FAULT" if faults else "ok")

    def _compare(self, device: torch.device, form: Format) -> tuple[str, list[str]]:
        calls = Calls(device)
        for scale in _LOSS_SCALES if form.dtype == torch.float16 else [1]:
            method = deepcopy(self.method)
            for part in _parts(method):
                part.to(device)
            found = _answers(method, self.batch.to(device), calls, form.precision, scale)
            if all(each.isfinite().all() for each in found.values()):
                break
        wrong = beyond_rounding(found, self.exact, partial(self._moves, form.unit), form)
        operations = {call.place: fault for call in calls.kept.values() if (fault := call.fault(form))}
        kinds = [[x for x in self.exact if x.startswith(start)] for start in ("the output", _GRADIENT)]
        error = " / ".join(f"{_relative_error(found, self.exact, names):.0e}" if names else "none" for names in kinds)
        return error, [*_first([*operations.values()]), *_first(wrong)]

    def _in_float64(self, nudged: Callable[[Tensor], Tensor] | None = None) -> Tensors:
        """Contiguous, so that it shares no kernel with the channels-last layout."""
        method = deepcopy(self.method)
        method.memory_format = torch.contiguous_format
        for parameter in nn.ModuleList(part.double() for part in _parts(method)).parameters():
            parameter.data = (nudged(parameter.data) if nudged else parameter.data).contiguous()
        layers = {name: getattr(self.batch, name).double() for name in ("mixture", "transmission", "reflection")}
        return _answers(method, replace(self.batch, **layers), Float64(nudged))


def late_in_the_run() -> AbstractContextManager[Any]:
    """When the terms that start late, such as an adversary's, have begun."""
    return patch.object(Method, "progress", 1.0)


def _parts(method: Method) -> list[nn.Module]:
    """With `Supervised`'s loss terms, which are no submodules of it."""
    return [method, *(method.terms.values() if isinstance(method, Supervised) else ())]


def _answers(
    method: Method, batch: Batch, mode: TorchFunctionMode, precision: Precision = "32-true", loss_scale: int = 1
) -> Tensors:
    found: Tensors = {}
    if not method.is_inference_only:
        with late_in_the_run(), autocast(batch.mixture.device, precision), mode:
            terms = method.losses(batch)
        (loss_scale * torch.stack([term.to(batch.mixture.dtype) for term in terms.values()]).sum()).backward()
        found |= {f"the loss {name}": term for name, term in terms.items()}
        for name, each in method.named_parameters():
            if each.requires_grad:
                found[_GRADIENT + name] = torch.zeros_like(each) if each.grad is None else each.grad / loss_scale
    with torch.no_grad(), autocast(batch.mixture.device, precision), mode:
        prediction = separate_whole(method.eval(), batch.observation())
    layers = {"transmission": prediction.transmission, "reflection": prediction.reflection}
    found |= {f"the output {name}": layer for name, layer in layers.items() if layer is not None}
    return {name: as_exact(each) for name, each in found.items()}


def _relative_error(found: Tensors, exact: Tensors, names: list[str]) -> Tensor:
    ours, truth = (torch.cat([tensors[name].flatten() for name in names]) for tensors in (found, exact))
    return (ours - truth).norm() / truth.norm()


def _first(faults: list[str]) -> list[str]:
    more = len(faults) - _MOST_SHOWN
    return faults[:_MOST_SHOWN] + [f"and {more} more of that kind."] * (more > 0)
