import numpy as np
import pytest
import torch
from PIL import Image

from sirr_bench.data.photos import find_photos
from sirr_bench.data.synthesis.pairs import PhotoPairs
from sirr_bench.data.synthesis.variation import Variation
from sirr_bench.errors import UserError


def retoned(variation, levels, seed=0):
    crop = torch.tensor(levels, dtype=torch.uint8).expand(3, 4, -1)
    return variation.retone(crop, np.random.default_rng(seed))[0, 0].tolist()


def test_the_default_changes_nothing():
    assert retoned(Variation(), range(30, 256)) == list(range(30, 256))
    assert Variation().enlargement(np.random.default_rng(0)) is None


def test_the_black_point_is_stretched_but_a_pale_crop_stays_pale():
    assert retoned(Variation(black_share=1), [51, 102, 255]) == [0, 64, 255]  # 51 × 255 / 204
    assert retoned(Variation(black_share=1), [200, 255]) == [182, 255]  # (200 − 64) × 255 / 191


def test_dimming_and_enlarging_keep_to_their_ranges():
    whites = [retoned(Variation(dimmest=0.4), [255], seed)[0] for seed in range(200)]
    assert 102 <= min(whites) < 110
    assert max(whites) > 245
    rng = np.random.default_rng(0)
    factors = [factor for _ in range(1000) if (factor := Variation(soft_share=0.3).enlargement(rng))]
    assert len(factors) == pytest.approx(300, abs=50)
    assert 1 <= min(factors) < 3 < max(factors) <= 3.5


def test_only_the_photograph_behind_the_glass_is_softened_and_the_seed_decides_how(tmp_path):
    for index, noise in enumerate(np.random.default_rng(0).integers(256, size=(2, 32, 32, 3), dtype=np.uint8)):
        Image.fromarray(noise).save(tmp_path / f"{index}.png")
    photos = find_photos(str(tmp_path))
    plain, soft = PhotoPairs(photos, 32), PhotoPairs(photos, 32, Variation(soft_share=1))

    def roughness(supply, side):
        return np.mean([getattr(supply.draw(seed), side).float().diff().abs().mean() for seed in range(20)])

    assert roughness(soft, "front") < 0.7 * roughness(plain, "front")
    assert roughness(soft, "back") == pytest.approx(roughness(plain, "back"))
    assert soft.draw(3).front.equal(soft.draw(3).front)


@pytest.mark.parametrize("setting", [{"soft_share": 30}, {"black_share": -0.1}, {"dimmest": 1.5}])
def test_a_setting_out_of_range_is_named(setting):
    with pytest.raises(UserError, match=next(iter(setting))):
        Variation(**setting)
