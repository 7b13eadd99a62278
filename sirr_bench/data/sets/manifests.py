"""The ids of the public sets, and which of their images show one scene."""

from collections.abc import Sequence
from dataclasses import replace

from sirr_bench.data.sets.samples import Sample
from sirr_bench.data.sets.sir2 import OBJECTS, POSTCARD, WILD


def _ids(words: str, prefix: str = "") -> frozenset[str]:
    return frozenset(prefix + word for word in words.split())


REAL20 = _ids("3 4 9 12 15 22 23 25 29 39 46 47 58 86 87 89 93 103 107 110")
REAL89 = frozenset(map(str, range(1, 111))) - REAL20 - {"34"}
NATURE = _ids(
    "1-2_31 1-2_50 1-2_71 1-3_1 1-3_17 1_2 1_38 1_83 1_143 3_1 3_14 3_19 3_35 3_49 3_52 3_83 3_85 3_119 3_134 3_149"
)

_SHOTS = [("Focus", stop) for stop in (11, 13, 16, 19, 22, 27, 32)] + [("Thick", pane) for pane in (3, 5, 10)]
_CARD_PAIRS = [front + back for front in "abehi" for back in "abehi" if front != back]

SIR2_OBJECTS = frozenset(f"{OBJECTS}/{scene}/{kind}/{value}" for scene in range(1, 21) for kind, value in _SHOTS)
SIR2_POSTCARD = frozenset(f"{POSTCARD}/{kind}/{pair}/{value}" for pair in _CARD_PAIRS for kind, value in _SHOTS) - {
    f"{POSTCARD}/Focus/ha/27"
}
SIR2_WILD_101 = _ids(
    "1 2 3 4 5 6 7s 9 10 11 12 13 14 15 16 17 18 22s 23s 24 25s 26 27 28 29 30 34 35 36 37 38 39 40s 41 42 43 44s 45 "
    "46s 47 49 50 51s 52s 53s 54 55s 56s 57 58s 59 60s 61 62 63 64 65 66 67s 68 69 70 71 72 73 74 75 76s 77 78 79s 80 "
    "81 82 83 84 85 86s 87 88s 89 90 91 92 93 94 95 96 97 98 99s 100 101 102 103 104 105 106 107 108 109",
    f"{WILD}/",
)
SIR2_WILD_55 = _ids(
    "1 2 3 4 9 12 13 14 15 16 27 28 29 30 34 36 37 38 41 42 46 52 53 54 55 56 61 70 72 74 76 77 79 80 81 82 83 85 86 "
    "87 88 89 90 91 93 94 95 96 100 101 105 106 107 108 109",
    f"{WILD}/",
)

# The shots of each scene that has several. Model-labelled, from the ground truth images.
_SHOTS_OF_ONE_SCENE = {
    REAL20: "3 4, 22 23, 39 46",
    REAL89: "1 2, 5 6, 7 8, 13 14, 16 17, 18 19, 20 21, 30 31 67 68, 32 33, 35 36, 38 45, 40 41, 49 50, 51 52 66, "
    "53 54 65, 55 56, 59 60, 62 64, 69 70 71, 79 80",
    NATURE: "1-3_1 1-3_17",
}


def with_known_scenes(samples: Sequence[Sample]) -> tuple[Sample, ...]:
    """If `samples` have exactly the ids of Real20, Real89 or Nature, the shots of one scene come to share it."""
    scenes = _SHOTS_OF_ONE_SCENE.get(frozenset(sample.id for sample in samples), "").split(",")
    first_shot = {shot: scene.split()[0] for scene in scenes for shot in scene.split()}
    if any(sample.scene != sample.id for sample in samples):  # a file beside the set has said otherwise
        return tuple(samples)
    return tuple(replace(sample, scene=first_shot.get(sample.id, sample.id)) for sample in samples)
