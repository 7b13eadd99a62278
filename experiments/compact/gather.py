"""Make the folders that first-stage.yaml and bundled.yaml train on, as links to the sources.

python gather.py SOURCES DATA_ROOT. docs/bundled-model.md says what SOURCES holds.
"""

import sys
from pathlib import Path

from PIL import Image

PHOTOGRAPHS = {
    "photographs/houses": ["houses"],
    "photographs/imagen": ["imagen"],
    "photographs/imagenet": ["imagenet"],
    "photographs/selfex": ["selfex"],
    "photographs/bsds500": ["bsds500/train", "bsds500/test"],
    "photographs/coco": ["coco/train2017"],
    "photographs-held-out": ["bsds500/val", "coco/val2017"],
}
SMALLEST_SIDE = 200
# Which pairs of Real89 show one place is model-labelled.
PLACES_OF_REAL20 = {10, 11, 24, 28, 38, 45, 48, 77}
HELD_OUT_PLACES = {18, 19, 55, 56, 69, 70, 71, 76, 88, 94, 97, 106}


def link(file: Path, folder: Path) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    (folder / file.name).symlink_to(file.resolve())


def gather(sources: Path, root: Path) -> None:
    for name, folders in PHOTOGRAPHS.items():
        for folder in folders:
            files = [file for file in (sources / folder).rglob("*") if file.suffix.lower() in {".jpg", ".jpeg", ".png"}]
            if not files:
                sys.exit(f"There are no photographs in {sources / folder}.")
            for file in files:
                with Image.open(file) as image:
                    if image.mode == "RGB" and min(image.size) >= SMALLEST_SIDE:
                        link(file, root / name)
    for layer in ("blended", "transmission_layer"):
        for file in (sources / "real89" / layer).iterdir():
            if int(file.stem) not in PLACES_OF_REAL20:
                link(file, root / ("real-held-out" if int(file.stem) in HELD_OUT_PLACES else "real69") / layer)


if __name__ == "__main__":
    gather(*map(Path, sys.argv[1:]))
