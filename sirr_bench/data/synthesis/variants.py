"""Finding the fastest variant of Mitsuba that works here.

With some versions of LLVM a variant loads, and then aborts the process at its first render. So each is tried in a
process of its own.
"""

import os
import re
import subprocess
import sys
from functools import cache
from pathlib import Path

import torch

from sirr_bench.errors import require

SCALAR, LLVM, CUDA = "scalar_rgb", "llvm_ad_rgb", "cuda_ad_rgb"
LLVM_PATH = "DRJIT_LIBLLVM_PATH"
TRIAL_SECONDS = 120


@cache
def working_variant(wanted: str = "auto") -> str:
    """`wanted`, or else the fastest variant, with the environment set up for it. Call it before importing Mitsuba."""
    if wanted in {"auto", CUDA} and torch.cuda.is_available() and _renders(CUDA, {}):
        return CUDA
    if wanted in {"auto", LLVM}:
        for environment in _llvm_choices():
            if _renders(LLVM, environment):
                os.environ.update(environment)
                return LLVM
    require(
        wanted in {"auto", SCALAR},
        f"Mitsuba's variant {wanted} cannot render on this machine. Use `auto`; {CUDA} needs an NVIDIA GPU, and "
        f"{LLVM} a recent libLLVM (19 works), which {LLVM_PATH} may name.",
    )
    return SCALAR


def _llvm_choices() -> list[dict[str, str]]:
    """The installed libraries, newest first, and then Dr.Jit's own choice."""
    if LLVM_PATH in os.environ or "drjit" in sys.modules:  # chosen by the user, or too late to change
        return [{}]
    folders = [Path(sys.prefix, "lib"), Path("/usr/lib"), Path("/usr/lib64"), *Path("/usr/lib").glob("*-linux-gnu")]
    libraries = {path.resolve() for folder in folders for path in folder.glob("libLLVM*.so*")}
    newest = sorted(libraries, key=lambda path: [int(number) for number in re.findall(r"\d+", path.name)], reverse=True)
    return [*({LLVM_PATH: str(path)} for path in newest), {}]


def _renders(variant: str, environment: dict[str, str]) -> bool:
    command = [sys.executable, "-m", "sirr_bench.data.synthesis.tracing", variant]
    try:
        trial = subprocess.run(command, env=os.environ | environment, capture_output=True, timeout=TRIAL_SECONDS)
    except subprocess.TimeoutExpired:
        return False
    return trial.returncode == 0
