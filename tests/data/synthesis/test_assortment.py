import pytest
import torch

from sirr_bench.data.synthesis.assortment import Assortment
from sirr_bench.data.synthesis.formulas import Linear
from sirr_bench.data.synthesis.glass import Glass
from sirr_bench.errors import UserError
from tests.seeded import uniform

FLAT = Linear(blur=(0, 0))


def test_each_sample_is_what_its_own_recipe_makes_of_it():
    recipes, front, back = [Glass(), FLAT], uniform(8, 3, 16, 16), uniform(8, 3, 16, 16, seed=1)
    layers = Assortment(recipes, [1, 1])(front, back, range(8))
    assert {drawn["recipe"] for drawn in layers.parameters} == {0, 1}
    for row, drawn in enumerate(layers.parameters):
        alone = recipes[drawn["recipe"]](front[[row]], back[[row]], [row])
        assert drawn == alone.parameters[0] | {"recipe": drawn["recipe"]}
        for name in ("mixture", "transmission", "reflection"):
            torch.testing.assert_close(getattr(layers, name)[[row]], getattr(alone, name), rtol=0, atol=1e-4)


def test_recipes_are_drawn_by_their_weights():
    images = uniform(1000, 3, 4, 4)
    chosen = [drawn["recipe"] for drawn in Assortment([FLAT] * 3, [3, 0, 1])(images, images, range(1000)).parameters]
    assert [chosen.count(place) for place in range(3)] == pytest.approx([750, 0, 250], rel=0.15)


@pytest.mark.parametrize("weights", [[], [1], [0, 0], [2, -1]])
def test_bad_weights_are_refused(weights):
    with pytest.raises(UserError, match="one weight for each"):
        Assortment([FLAT, FLAT], weights)
