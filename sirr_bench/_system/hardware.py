"""Choosing a device and a precision that suit the machine."""

import ctypes
import platform
import subprocess
import sys
from typing import Any, Literal

import torch

Precision = Literal["32-true", "bf16-mixed", "16-mixed"]

_M_TRIM_THRESHOLD, _M_MMAP_THRESHOLD = -1, -3  # from malloc.h
_HALF_TYPES = {"bf16-mixed": torch.bfloat16, "16-mixed": torch.float16}


def default_device() -> torch.device:
    return torch.device("cuda" if torch.cuda.is_available() else "cpu")


def default_precision(device: torch.device, *, may_fork: bool = False) -> Precision:
    """bf16 where the hardware computes it natively. Emulated bf16 is slower than float32.

    A notebook's ranks are forked from it, which fails once it has started CUDA, as asking a GPU would.
    """
    if device.type == "cuda" and may_fork and hasattr(sys, "ps1") and not torch.cuda.is_initialized():
        question = "import torch; raise SystemExit(not torch.cuda.is_bf16_supported(including_emulation=False))"
        native = subprocess.run([sys.executable, "-c", question], check=False).returncode == 0
    elif device.type == "cuda":
        native = torch.cuda.is_bf16_supported(including_emulation=False)
    else:
        native = device.type == "cpu" and torch.cpu._is_avx512_bf16_supported()
    return "bf16-mixed" if native else "32-true"


def to_device(values: Any, device: torch.device, dtype: torch.dtype | None = None) -> torch.Tensor:
    """Numbers of the host as a tensor. `torch.tensor(values, device=...)` would wait for all of a GPU's queued work."""
    tensor = torch.as_tensor(values, dtype=dtype)
    if device.type == "cuda" and tensor.is_cpu and torch.accelerator.is_available():
        tensor = tensor.pin_memory()
    return tensor.to(device, non_blocking=device.type == "cuda")


def reuse_freed_memory() -> None:
    """Keep glibc from handing each freed tensor back to the system, and faulting its pages in again for the next."""
    if platform.libc_ver()[0] == "glibc":
        libc = ctypes.CDLL(None)
        libc.mallopt(_M_MMAP_THRESHOLD, 2**27)  # larger ones still go back: kept, they would fragment the heap
        libc.mallopt(_M_TRIM_THRESHOLD, 2**30)


def describe(device: torch.device) -> str:
    if device.type == "cuda":
        return torch.cuda.get_device_name(device)
    return f"{torch.get_num_threads()} CPU thread(s) with {torch.backends.cpu.get_cpu_capability()}"


def autocast(device: torch.device, precision: Precision) -> torch.autocast:
    return torch.autocast(device.type, dtype=_HALF_TYPES.get(precision), enabled=precision in _HALF_TYPES)


def no_autocast(device: torch.device) -> torch.autocast:
    """For metrics, synthesis and any maths that half precision would spoil."""
    return torch.autocast(device.type, enabled=False)
