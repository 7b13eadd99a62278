"""Keeping copies of the validation images out of training, whatever they are called and whichever source has them.

Each training image is compared when it is first read, so nothing waits for a pass over all of them, and data without
copies is drawn exactly as it would be otherwise.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from typing import Any

from PIL import Image

from sirr_bench.data.crops import Reader, Watcher, unwatched
from sirr_bench.data.overlap import Lookout, Outline, read_outline
from sirr_bench.data.randomness import derive_seed
from sirr_bench.data.stream import Redraw, SampleStream
from sirr_bench.images import Pixels

_MOST_PROBES, _MOST_PROBED_BYTES = 64, 32 * 2**20


@dataclass(frozen=True)
class Split:
    """One source's pairs or photographs, divided by the names of their scenes."""

    training: Sequence[Any]
    held_out: Sequence[Any]
    at_least: int  # on either side


def guarded(
    splits: list[Split], share: float, validation: Callable[[list[Split], Watcher], SampleStream]
) -> tuple[list[Split], Watcher]:
    """The splits that `validation` can afford, and what keeps the images that it then draws from training."""
    if not share:
        return splits, unwatched
    drawn = _drawn(partial(validation, splits))
    narrowed = [_affordable(split, drawn, share) for split in splits]
    if narrowed != splits:
        drawn = _drawn(partial(validation, narrowed))
    return narrowed, partial(_Guard, Lookout(list(drawn.values())))


class _Guard:
    def __init__(self, lookout: Lookout, read: Reader) -> None:
        self._lookout, self._read = lookout, read
        self._is_copy: dict[tuple[Path, ...], bool] = {}

    def __call__(self, *paths: Path) -> list[Pixels]:
        layers = [] if self._is_copy.get(paths) else self._read(*paths)
        if paths not in self._is_copy:
            self._is_copy[paths] = self._lookout.count(Outline(Image.fromarray(_scene_of(layers)))) > 0
        if self._is_copy[paths]:
            raise Redraw(f"{paths[0]} and the like show the same scenes as the validation images")
        return layers


def _drawn(stream: Callable[[Watcher], SampleStream]) -> dict[Path, Outline]:
    outlines: dict[Path, Outline] = {}

    def noting(read: Reader, *paths: Path) -> list[Pixels]:
        layers = read(*paths)
        outlines[_scene_of(paths)] = Outline(Image.fromarray(_scene_of(layers)))
        return layers

    for _ in stream(lambda read: partial(noting, read)):
        pass
    return outlines


def _affordable(split: Split, drawn: dict[Path, Outline], share: float) -> Split:
    """Validation keeps as many images as take, with their copies, about `share` of the training images.

    The frames of a few videos are many files but few scenes, and dozens of validation frames would take them all.
    """
    used = [item for item in split.held_out if _scene_of(item.files) in drawn]
    if len(used) <= split.at_least:
        return split
    lookout, count = Lookout([drawn[_scene_of(item.files)] for item in used]), len(split.training)
    probes, copies, room = 0, 0, _MOST_PROBED_BYTES
    while probes < min(_MOST_PROBES, count) and room > 0:
        path = _scene_of(split.training[derive_seed("probe", probes) % count if count > _MOST_PROBES else probes].files)
        probes, copies, room = probes + 1, copies + lookout.count(read_outline(path)), room - path.stat().st_size
    most = max(split.at_least, round(share * probes * len(used) / copies)) if copies else len(used)
    used.sort(key=lambda item: derive_seed("split", item.id))
    return replace(split, held_out=used[:most]) if most < len(used) else split


def _scene_of(layers: Sequence[Any]) -> Any:
    """A photograph itself, or a pair's truth."""
    return layers[:2][-1]
