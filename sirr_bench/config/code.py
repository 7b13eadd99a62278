"""Finding a user's own modules, which lie beside the config that names them."""

import importlib
import re
import sys
import sysconfig
from pathlib import Path
from typing import Any

from sirr_bench.config.recording import leaves

_DOTTED = re.compile(r"(?<![\w./-])[A-Za-z_]\w*(?:\.[A-Za-z_]\w*)+")


def dotted_names(settings: Any) -> set[str]:
    """All in the settings, or in a command's words, that could be an import path."""
    return {name for value in leaves(settings) if isinstance(value, str) for name in _DOTTED.findall(value)}


def is_installed(place: Path) -> bool:
    """Whether a module is a library's, and not the user's own."""
    return place.is_relative_to(sysconfig.get_path("stdlib")) or bool(
        {"site-packages", "dist-packages"} & {*place.parts}
    )


def find_code(settings: Any, folder: Path) -> None:
    """Put `folder` on the import path, as Python does for a script's, if it holds a module that the settings name."""
    names = (name for name in dotted_names(settings) if not name.startswith("sirr_bench."))
    modules = (folder.joinpath(*name.split(".")[:-1]) for name in names)
    if any(module.with_suffix(".py").is_file() or (module / "__init__.py").is_file() for module in modules):
        if str(folder.resolve()) not in sys.path:
            sys.path.insert(0, str(folder.resolve()))
        importlib.invalidate_caches()
