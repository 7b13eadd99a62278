"""Holding scenes out of a training source for validation."""

from collections.abc import Sequence
from typing import Protocol, TypeVar

from sirr_bench.data.randomness import derive_seed
from sirr_bench.errors import require


class InScene(Protocol):
    @property
    def scene(self) -> str: ...


Item = TypeVar("Item", bound=InScene)


def split_by_scene(items: Sequence[Item], share: float, at_least: int, source: str) -> tuple[list[Item], list[Item]]:
    """(training, held out), each with `at_least` scenes. It depends on the scenes' names alone, not on a run's seed."""
    if share == 0:
        return list(items), []
    scenes = sorted({item.scene for item in items}, key=lambda scene: derive_seed("split", scene))
    held_out = set(scenes[: max(at_least, round(share * len(scenes)))])
    require(
        len(scenes) - len(held_out) >= at_least,
        f"{source} has {len(scenes)} scene(s), too few to hold some out for validation. "
        "Add images, or train without validation by --data.validation_share 0.",
    )
    return [item for item in items if item.scene not in held_out], [item for item in items if item.scene in held_out]
