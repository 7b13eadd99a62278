from pathlib import Path

import pytest
import torch
from PIL import Image

from sirr_bench.data.photos import Photo, find_photos
from sirr_bench.data.synthesis.formulas import Linear
from sirr_bench.data.synthesis.pairs import PhotoPairs, draw_samples
from sirr_bench.data.synthesis.registry import RECIPES
from sirr_bench.errors import UserError

FAST = [name for name in RECIPES if name != "mitsuba"]


@pytest.fixture(scope="module")
def pairs():
    supply = PhotoPairs(find_photos("demo-test"), 27)
    return [supply.draw(seed) for seed in range(6)]


def stacked(layers):
    return torch.stack([layers.mixture, layers.transmission, layers.reflection], dim=1)


@pytest.mark.parametrize("name", FAST)
def test_a_sample_does_not_depend_on_its_batch_or_on_autocast(name, pairs):
    together, _ = draw_samples(RECIPES[name], pairs, range(6))
    with torch.autocast("cpu"):
        apart, _ = draw_samples(RECIPES[name], pairs[4:1:-1], [4, 3, 2])
    assert stacked(apart).equal(stacked(together)[[4, 3, 2]])
    assert apart.parameters == together.parameters[4:1:-1]
    assert together.parameters[0] != together.parameters[1] or name in {"glass-paper", "corrn"}
    assert stacked(together).equal((stacked(together) * 255).round().clamp(0, 255) / 255)


@pytest.mark.parametrize("name", FAST)
def test_whole_batches_as_a_gpu_takes_them_give_the_same_samples(name, pairs):
    front, back = (torch.stack([getattr(pair, side) for pair in pairs]) / 255 for side in ("front", "back"))
    singly, _ = draw_samples(RECIPES[name], pairs, range(6))
    torch.testing.assert_close(stacked(RECIPES[name](front, back, range(6))), stacked(singly), atol=0.55 / 255, rtol=0)


def test_a_reflection_too_faint_to_see_loses_its_caption(pairs):
    captions = [pair.negative_prompt for pair in pairs]
    assert all(captions)
    assert draw_samples(Linear(reflection_gain=(0.6, 0.6)), pairs, range(6))[1] == captions
    dimmed_only = Linear(transmission_gain=(0.5, 0.5), reflection_gain=(0.001, 0.001))
    assert draw_samples(dimmed_only, pairs, range(6))[1] == [""] * 6


def small_photos(folder, scenes):
    for index in range(len(scenes)):
        Image.new("RGB", (5, 3), (index, 0, 0)).save(folder / f"{index}.png")
    return [Photo(str(i), scene, folder / f"{i}.png", (f"photo {i}",)) for i, scene in enumerate(scenes)]


@pytest.mark.parametrize(("scenes", "possible"), [("ab", 2), ("aa", 2), ("abacb", 16)])
def test_every_pair_of_different_scenes_is_drawn_with_its_captions(tmp_path, scenes, possible):
    supply, seen = PhotoPairs(small_photos(tmp_path, scenes), 16), set()
    for seed in range(200):
        pair = supply.draw(seed)
        front, back = int(pair.front[0, 0, 0]), int(pair.back[0, 0, 0])
        assert (pair.front.shape, pair.front.dtype) == ((3, 16, 16), torch.uint8)
        assert (pair.prompt, pair.negative_prompt) == (f"photo {front}", f"photo {back}")
        assert front != back if scenes == "aa" else scenes[front] != scenes[back]
        seen.add((front, back))
    assert len(seen) == possible


def test_one_photograph_is_too_few():
    with pytest.raises(UserError, match=r"only\.jpg"):
        PhotoPairs([Photo("only", "only", Path("only.jpg"))], 16)
