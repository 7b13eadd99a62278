"""The `demo` test set, made on first use from photographs that are already installed."""

import hashlib
import inspect
from pathlib import Path

from filelock import FileLock

from sirr_bench._system.environment import cache_folder
from sirr_bench.data import crops
from sirr_bench.data.photos import find_photos
from sirr_bench.data.synthesis import formulas, pairs, writer
from sirr_bench.data.synthesis.registry import recipe_named

COUNT = 12
SIZE = 256
SEED = 0


def demo_set_folder() -> Path:
    """The set's folder in the cache. Its path changes with its settings and with the code that makes it."""
    photos, recipe = find_photos("demo-test"), recipe_named("demo")
    definition = (
        writer.describe(photos, recipe, SIZE, SEED, colour_captions=False),
        [photo.path.stat().st_size for photo in photos],
        COUNT,
        *map(inspect.getsource, (crops, formulas, pairs, writer)),
    )
    home = cache_folder() / "demo-sets" / hashlib.sha256(repr(definition).encode()).hexdigest()[:16]
    home.mkdir(parents=True, exist_ok=True)
    with FileLock(home / ".lock"):  # ranks that come second wait here, and then find nothing left to write
        writer.write_set(home / "demo", photos, recipe, count=COUNT, size=SIZE, seed=SEED)
    return home / "demo"
