"""Finding a user's own modules, which lie beside the config that names them."""

import importlib
import re
import sys
import sysconfig
from pathlib import Path
from typing import Any

from sirr_bench.config.recording import leaves
from sirr_bench.errors import require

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
    for name in names:
        package, module = name.partition(".")[0], folder.joinpath(*name.split(".")[:-1])
        if not (module.with_suffix(".py").is_file() or (module / "__init__.py").is_file()):
            continue
        loaded = Path(getattr(sys.modules.get(package), "__file__", None) or folder / package).resolve()
        require(
            loaded.is_relative_to((folder / package).resolve()) or loaded == (folder / f"{package}.py").resolve(),
            f"{folder.resolve()} has a module `{package}`, but {loaded} is already in use under that name. Rename one.",
        )
        if str(folder.resolve()) not in sys.path:
            sys.path.insert(0, str(folder.resolve()))
        importlib.invalidate_caches()
