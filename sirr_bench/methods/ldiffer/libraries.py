"""Importing diffusers and transformers: on first use, as they take seconds, and without their chatter."""

import logging
import pkgutil
from functools import cache
from typing import Any

from sirr_bench._system import environment


def find(name: str) -> Any:
    """The class or module of a dotted name, such as `diffusers.AutoencoderKL`."""
    _prepare()
    return pkgutil.resolve_name(name)


@cache
def _prepare() -> None:
    # diffusers imports bitsandbytes, if it is installed. That asks the hub for kernels which nothing here uses.
    pkgutil.resolve_name("huggingface_hub.constants").HF_HUB_OFFLINE |= environment.offline()
    for library in ("bitsandbytes", "kernels"):
        logging.getLogger(library).setLevel(logging.ERROR)
    for library in ("transformers", "diffusers"):
        output = pkgutil.resolve_name(f"{library}.utils.logging")
        output.set_verbosity(logging.CRITICAL)  # what stops a load is raised as well as logged
        output.disable_progress_bar()
