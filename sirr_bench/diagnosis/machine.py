"""The software and the devices at hand."""

import math
import platform
from importlib import metadata
from importlib.util import find_spec

import torch

from sirr_bench import __version__
from sirr_bench._system import hardware
from sirr_bench._system.memory import free_memory
from sirr_bench._system.threads import usable_cores
from sirr_bench.diagnosis.report import Finding

_LIBRARIES = (
    "lightning",
    "torchvision",
    "torchmetrics",
    "diffusers",
    "transformers",
    "timm",
    "kornia",
    "numpy",
    "peft",
)


def describe(name: str) -> list[Finding]:
    system = f"{platform.system()} {platform.release()} {platform.machine()}"
    versions = [f"{library} {metadata.version(library)}" for library in _LIBRARIES if find_spec(library)]
    memory = f", {free / 2**30:.1f} GiB free" if (free := free_memory()) < math.inf else ""
    facts = {
        name: f"sirr-bench {__version__}, torch {torch.__version__}, Python {platform.python_version()}, {system}",
        "libraries": ", ".join(versions),
        "cpu": f"{usable_cores()} core(s), {hardware.describe(torch.device('cpu'))}{memory}",
    }
    for card in _cards():
        capability = "{}.{}".format(*torch.cuda.get_device_capability(card))
        facts[str(card)] = f"{hardware.describe(card)}, capability {capability}, {card_memory(card) / 2**30:.1f} GiB"
    if _cards():
        facts["CUDA"] = f"{torch.version.cuda or torch.version.hip}, cuDNN {torch.backends.cudnn.version()}"
    else:
        facts["CUDA"] = f"{torch.version.cuda}, but torch finds no card" if torch.version.cuda else "not in this torch"
    return [Finding(*fact) for fact in facts.items()]


def devices() -> dict[str, list[str]]:
    """Each one's precisions. Lightning trains in no fp16 on a CPU, and emulated bf16 is of no use."""
    found = {"cpu": ["32-true"] + ["bf16-mixed"] * (hardware.default_precision(torch.device("cpu")) == "bf16-mixed")}
    for card in _cards():
        is_recent = torch.cuda.get_device_capability(card) >= (8, 0)
        found[str(card)] = ["32-true", "tf32", "16-mixed", "bf16-mixed"] if is_recent else ["32-true", "16-mixed"]
    if torch.backends.mps.is_available():
        found["mps"] = ["32-true", "16-mixed", "bf16-mixed"]
    return found


def card_memory(card: torch.device) -> int:
    return torch.cuda.get_device_properties(card).total_memory


def _cards() -> list[torch.device]:
    return [torch.device("cuda", index) for index in range(torch.cuda.device_count() * torch.cuda.is_available())]
