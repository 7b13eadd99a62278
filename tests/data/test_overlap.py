import io

import numpy as np
import pytest
from PIL import Image, ImageOps

from sirr_bench.data.overlap import Outline, as_fingerprints, find_matches, read_outline
from sirr_bench.data.photos import find_photos
from sirr_bench.data.sets.catalog import find_sets


def compressed(image, quality=60):
    file = io.BytesIO()
    image.save(file, "JPEG", quality=quality)
    return Image.open(file)


def matches(wanted, among):
    fingerprints = as_fingerprints(b"".join(Outline(image).fingerprint() for image in among))
    return list(find_matches([Outline(image) for image in wanted], fingerprints))


@pytest.fixture(scope="module")
def photographs():
    by_scene = {photo.scene: photo.path for photo in find_photos("demo-train")}
    return [Image.open(path).convert("RGB").resize((300, 200)) for path in list(by_scene.values())[:6]]


EDITS = {
    "squeezed": lambda image: compressed(image.resize((120, 160))),
    "cropped": lambda image: compressed(image.crop((12, 3, 295, 190))),
    "mirrored and grey": lambda image: ImageOps.mirror(image).convert("L"),
    "darker": lambda image: image.point(lambda level: level * 0.6),
}


@pytest.mark.parametrize("edit", EDITS)
def test_a_copy_is_found_among_many_whichever_was_edited(photographs, edit):
    rng = np.random.default_rng(0)
    others = [Image.fromarray(rng.integers(0, 256, (24, 24), np.uint8)) for _ in range(200)]
    copies = list(map(EDITS[edit], photographs))
    for wanted, among in ((copies, photographs), (photographs, copies)):
        found = matches(wanted, among + others)
        assert [match.row for match in found] == list(range(len(copies)))
        assert sum(match.same_image for match in found) >= len(copies) - 1  # a dusk sky may pass for the same place
    assert matches(copies[:3], photographs[3:] + others) == [None] * 3


def test_plain_images_are_not_taken_for_each_other_but_their_exact_copies_are_found():
    y, x = np.mgrid[:96, :96] / 96
    draw = np.random.default_rng(0).uniform
    kinds = [
        lambda: draw(60, 190) + draw(-60, 60) * x + draw(-60, 60) * y,
        lambda: 200 * np.exp(-((x - draw(0.4, 0.6)) ** 2 + (y - draw(0.4, 0.6)) ** 2) / draw(0.01, 0.2)),
        lambda: 200 * ((x - 0.5) ** 2 + (y - 0.5) ** 2 < draw(0.01, 0.1)) + draw(0, 50),
        lambda: draw(0, 90) + 100 * (y > draw(0.4, 0.6)),
        lambda: draw(0, 8, x.shape),
        lambda: np.asarray(Image.fromarray(draw(20, 180, (6, 6))).resize(x.shape, Image.Resampling.BICUBIC)).clip(0),
    ]
    images = [Image.fromarray(kind().astype(np.uint8)) for _ in range(25) for kind in kinds]
    black = Image.new("RGB", (9, 9))
    assert matches([*images[:18], black], [*images[18:], black]) == [None] * 19
    assert [match.row for match in matches(images[:6], images)] == list(range(6))


def test_real89_holds_images_of_real20_and_none_of_nature(reference):
    training, *tests = (find_sets(name, reference / "sets")[0].samples for name in ("real89", "real20", "nature"))
    fingerprints = as_fingerprints(b"".join(read_outline(each.transmission).fingerprint() for each in training))
    samples = [sample for test in tests for sample in test]
    found = find_matches([read_outline(sample.transmission) for sample in samples], fingerprints)
    pairs = {sample.id: training[match.row].id for sample, match in zip(samples, found, strict=True) if match}
    assert pairs == {"39": "45", "46": "38", "58": "77"}
