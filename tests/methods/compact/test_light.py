import numpy as np
import pytest
import torch
from scipy.ndimage import uniform_filter
from skimage.measure import block_reduce

from sirr_bench.methods.compact import Light
from sirr_bench.methods.inference import observe, separate
from sirr_bench.methods.rddm.denoising import LossWeights
from sirr_bench.methods.rddm.reduced import block_statistics, shrunk
from tests import seeded

LIGHT = {"width": 8, "multipliers": (1, 2), "reduction": 4, "view_sizes": (16, 32)}


def test_block_statistics_are_those_of_scikit_image():
    state, mixture = (2 * seeded.uniform(1, 3, 8, 12, seed=seed) - 1 for seed in range(2))
    image = mixture[0].numpy()

    def blocks(values, reduce=np.mean):
        return block_reduce(values, (1, 4, 4), reduce)

    expected = [
        2 * blocks(state[0].numpy() - image),
        2 * blocks(image),
        np.log(blocks((image + 1) / 2, np.min) + 0.02) + 1.5,
        np.log(blocks(image, np.var) + 1e-4) / 2 + 3,
        np.log(blocks((image - uniform_filter(image, (1, 3, 3), mode="nearest")) ** 2) + 1e-5) / 2 + 4,
    ]
    np.testing.assert_allclose(block_statistics(state, mixture, 4)[0], np.concatenate(expected), atol=1e-5)


@pytest.mark.parametrize(
    ("size", "expected"), [((400, 900), (128, 288)), ((64, 96), (64, 96)), ((1, 1), (32, 32)), ((2, 500), (32, 512))]
)
def test_a_view_keeps_the_shape_and_is_enlarged_only_to_fit_the_network(size, expected):
    assert shrunk(torch.zeros(1, 3, *size), 32, 192).shape[-2:] == expected


@pytest.mark.parametrize("size", [(1, 1), (37, 45), (3, 200)])
def test_untrained_it_sees_no_reflection_at_any_size(size):
    mixture = seeded.uniform(1, 3, *size)
    prediction = separate(Light(**LIGHT).eval(), observe(mixture, "id", 0), "32-true")
    assert prediction.transmission.equal(mixture)
    assert not prediction.reflection.any()


def test_a_mirrored_image_gets_the_mirrored_answer():
    network = seeded.seed_weights(Light(**LIGHT).network).eval()
    image, timestep = 2 * seeded.uniform(1, 3, 50, 70) - 1, torch.tensor([999])
    mirrored = [stream.flip(-1) for stream in network(image.flip(-1), timestep, image.flip(-1))]
    torch.testing.assert_close(mirrored, network(image, timestep, image), atol=1e-3, rtol=1e-3)


def test_every_parameter_trains_and_the_timestep_and_state_are_read():
    method = seeded.seed_weights(Light(**LIGHT))
    sum(method.losses(seeded.batch()).values()).backward()
    assert all(parameter.grad.any() for parameter in method.parameters())
    image = seeded.uniform(1, 3, 16, 16)
    first, later, other = (
        method.network(state, torch.tensor([step]), image)[0]
        for state, step in [(image, 999), (image, 9), (-image, 999)]
    )
    assert not first.allclose(later)
    assert not first.allclose(other)


def test_the_squared_distance_is_each_images_root_mean_square():
    weights = {"residual": 1, "reflection": 0.5, "residual_gradient": 0, "reflection_gradient": 0}
    method, batch = Light(**LIGHT, distance="squared", loss_weights=LossWeights(**weights)), seeded.batch()

    def distance(error):
        return np.sqrt(np.mean((2 * error.numpy()) ** 2, axis=(1, 2, 3))).mean()

    assert {name: term.item() for name, term in method.losses(batch).items()} == pytest.approx(
        {"residual": distance(batch.mixture - batch.transmission), "reflection": distance(batch.reflection) / 2},
        rel=1e-3,
    )
