"""The source files that a class depends on. Editing one must not leave a study with the old results."""

import ast
import sys
from collections.abc import Iterable, Iterator
from functools import cache, lru_cache
from importlib.util import resolve_name
from pathlib import Path

import sirr_bench
from sirr_bench.config.code import is_installed

_OURS = sirr_bench.__name__


def source_files(names: Iterable[str]) -> dict[str, Path]:
    """By module: the modules of these dotted names, and all that they import, but for installed libraries.

    The imports are read from the source, so those inside functions count, and those of other rows do not.
    """
    found: dict[str, Path] = {}
    seen, waiting, home_of = set(), [*names], cache(_home)
    while waiting:
        if (name := waiting.pop()) in seen:
            continue
        seen.add(name)
        package = name.partition(".")[0]
        waiting += [name.rpartition(".")[0] or name]
        if (home := home_of(package)) and (module := (_our_module if package == _OURS else _module)(home, name)):
            found[name] = module[0]
            waiting += module[1] if name != _OURS else ()  # which names every module, and imports none
    return dict(sorted(found.items()))


def _home(package: str) -> Path | None:
    """The folder that holds a top-level module or package, unless it is a library. Nothing is imported."""
    if loaded := getattr(sys.modules.get(package), "__file__", None):
        home: Path | None = Path(loaded).parents[Path(loaded).stem == "__init__"]
    else:
        homes = [] if package in sys.stdlib_module_names else [Path(each).absolute() for each in sys.path]
        home = next((each for each in homes if (each / f"{package}.py").is_file() or (each / package).is_dir()), None)
    return home if package == _OURS or (home and not is_installed(home)) else None


def _module(home: Path, name: str) -> tuple[Path, tuple[str, ...]] | None:
    """Its file, and the names that it imports."""
    place = home.joinpath(*name.split("."))
    for file, package in ((place / "__init__.py", name), (place.with_suffix(".py"), name.rpartition(".")[0])):
        if file.is_file():
            return file, _imports(file.read_bytes(), package)
    return None


_our_module = cache(_module)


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
