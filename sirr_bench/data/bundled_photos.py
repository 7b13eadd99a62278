"""Photographs that scikit-image and matplotlib install, so that the demo needs no download.

The captions are model-written.
"""

from importlib.util import find_spec
from pathlib import Path

from sirr_bench.errors import UserError

#: (file, scene, caption) by source name. The two sources share no scene.
BUNDLED = {
    "demo-train": (
        ("motorcycle_left.png", "motorcycle", "a red motorcycle parked in a garage"),
        ("motorcycle_right.png", "motorcycle", "a red motorcycle in front of shelves and boxes"),
        ("grace_hopper.jpg", "officer", "a woman in a naval uniform in front of a flag"),
        ("rocket.jpg", "rocket", "a rocket on its launch pad at dusk"),
        ("camera.png", "camera", "a man with a camera on a tripod in a field"),
        ("coins.png", "coins", "rows of old coins on a dark cloth"),
        ("ihc.png", "tissue", "brown and blue stained tissue under a microscope"),
        ("retina.jpg", "retina", "the blood vessels of a red retina"),
        ("hubble_deep_field.jpg", "galaxies", "distant galaxies in a black sky"),
        ("brick.png", "brick", "a grey brick wall"),
        ("gravel.png", "gravel", "grey gravel seen from above"),
    ),
    "demo-test": (
        ("astronaut.png", "astronaut", "a smiling astronaut in an orange suit"),
        ("chelsea.png", "cat", "the face of a tabby cat with green eyes"),
        ("coffee.png", "coffee", "a cup of coffee on a red saucer on a wooden table"),
    ),
}

_FOLDERS = {"skimage": "data", "matplotlib": "mpl-data/sample_data"}


def bundled_path(name: str) -> Path:
    for package, folder in _FOLDERS.items():
        spec = find_spec(package)
        if spec and spec.origin and (path := Path(spec.origin).parent / folder / name).is_file():
            return path
    raise UserError(f"The demo's photograph {name} is missing. Reinstall scikit-image and matplotlib, which ship it.")
