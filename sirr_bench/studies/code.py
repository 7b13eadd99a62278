"""The source files that a class depends on. Editing one must not leave a study with the old results."""

import ast
import sys
from collections.abc import Iterable, Iterator
from functools import lru_cache
from importlib.util import resolve_name
from pathlib import Path

import sirr_bench
from sirr_bench.config.code import is_installed


def source_files(names: Iterable[str]) -> dict[str, Path]:
    """By module: the modules of these dotted names, and all that they import, but for installed libraries.

    The imports are read from the source, so those inside functions count, and those of other rows do not.
    """
    found: dict[str, Path] = {}
    waiting = [*names]
    while waiting:
        name = waiting.pop()
        waiting += [name.rpartition(".")[0]] if "." in name else []
        if name not in found and (file := _file_of(name)):
            found[name] = file
            if name != sirr_bench.__name__:  # which names every module, and imports none
                waiting += _imports(file.read_bytes(), name if file.stem == "__init__" else name.rpartition(".")[0])
    return dict(sorted(found.items()))


def _file_of(module: str) -> Path | None:
    """Nothing is imported."""
    package, *parts = module.split(".")
    loaded = getattr(sys.modules.get(package), "__file__", None)
    homes = [Path(loaded).parents[Path(loaded).stem == "__init__"]] if loaded else map(Path, sys.path)
    for home in homes:
        place = home.joinpath(package, *parts)
        for file in (place / "__init__.py", place.with_suffix(".py")):
            if file.is_file():
                return file if package == sirr_bench.__name__ or not is_installed(file) else None
    return None


@lru_cache(maxsize=1024)
def _imports(source: bytes, package: str) -> tuple[str, ...]:
    def names() -> Iterator[str]:
        for node in ast.walk(ast.parse(source)):
            if isinstance(node, ast.Import):
                yield from (alias.name for alias in node.names)
            elif isinstance(node, ast.ImportFrom) and (package or not node.level):
                module = resolve_name("." * node.level + (node.module or ""), package)
                yield from (f"{module}.{alias.name}" for alias in node.names)

    return tuple(names())
