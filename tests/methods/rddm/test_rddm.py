import numpy as np
import pytest
import torch

from sirr_bench.errors import UserError
from sirr_bench.methods.rddm import RDDM
from sirr_bench.methods.rddm.diffusion import ResidualDiffusion, sampling_timesteps
from sirr_bench.methods.rddm.network import UNet
from tests import seeded

TINY = {"width": 8, "multipliers": (1, 2)}


@pytest.mark.parametrize(("branch", "count"), [(True, 36_646_406), (False, 36_261_187)])
def test_full_size_parameter_count(branch, count):
    with torch.device("meta"):
        assert RDDM(reflection_branch=branch).parameter_counts() == (count, count)


@pytest.mark.parametrize(
    ("size", "expected"),
    [
        ((8, 12), [-11.74615, -9.25561, 8.29297, -14.71542, -4.98069, 6.19992]),
        ((32, 24), [6.70013, 4.30465, -18.38754, -3.68188, 9.07369, -5.43955]),
    ],
)
def test_single_stream_gives_the_outputs_of_the_original_network(size, expected):
    """The expected values are those of Liu et al.'s own U-Net, given these weights."""
    network = seeded.seed_weights(UNet(1, 16, (1, 2, 4), 1, linear_attention=True))
    state, mixture = seeded.uniform(2, 3, *size, seed=1), seeded.uniform(2, 3, *size, seed=2)
    (residual,) = network(state, torch.tensor([999, 17]), mixture)
    assert residual[:, :, 3, 5].flatten().tolist() == pytest.approx(expected, abs=3e-4)


def test_one_image_alone_gives_what_it_gives_in_a_batch():
    network = seeded.seed_weights(UNet(2, 8, (1, 2), 1, linear_attention=True))
    state, mixture, timestep = seeded.uniform(2, 3, 8, 8, seed=1), seeded.uniform(2, 3, 8, 8), torch.tensor([999, 17])
    together = [stream[1:] for stream in network(state, timestep, mixture)]
    with torch.no_grad():
        torch.testing.assert_close(network(state[1:], timestep[1:], mixture[1:]), together, atol=1e-4, rtol=1e-4)


def test_inference_follows_every_change_of_the_weights():
    method, batch = RDDM(**TINY), seeded.batch()
    optimizer = torch.optim.Adam(method.parameters(), lr=0.01, fused=True)

    def update():
        sum(method.losses(batch).values()).backward()
        optimizer.step()

    for change in (update, update, lambda: method.load_state_dict(RDDM(**TINY).state_dict())):
        change()
        with torch.inference_mode():
            folded = method.separate(batch.observation()).transmission
        fresh = RDDM(**TINY)
        fresh.load_state_dict(method.state_dict())
        torch.testing.assert_close(folded, fresh.separate(batch.observation()).transmission)


def test_coefficients_are_the_sums_of_their_increments():
    rising = np.arange(1, 1001) / np.arange(1, 1001).sum()
    alpha, beta = ResidualDiffusion(0.01).coefficients(torch.arange(1000))
    np.testing.assert_allclose(alpha.flatten(), rising[::-1].cumsum(), rtol=1e-6)
    np.testing.assert_allclose(beta.flatten(), np.sqrt(0.01 * rising.cumsum()), rtol=1e-6)


def test_sampling_grid():
    grids = [sampling_timesteps(steps) for steps in (1, 2, 3, 5)]
    assert grids == [[999], [999, 499], [999, 665, 332], [999, 799, 599, 399, 199]]


def test_sampler_visits_the_forward_process_when_the_residual_is_exact():
    mixture, residual, noise = (seeded.uniform(1, 3, 4, 4, seed=seed) - 0.5 for seed in range(3))
    states = []

    def oracle(state, timestep):
        states.append(state)
        return [residual]

    (found,) = ResidualDiffusion(0.01).sample(oracle, mixture, noise, steps=2, bound=1)
    torch.testing.assert_close(found, residual)
    torch.testing.assert_close(states[0], mixture + 0.1 * noise)
    torch.testing.assert_close(states[1], mixture - 0.25025 * residual + 0.050025 * noise)


def test_only_the_last_sampling_step_runs_the_reflections_head():
    method, observation, calls = RDDM(**TINY, sampling_steps=3), seeded.batch().observation(), []
    method.network.streams[1].head.register_forward_hook(lambda *_: calls.append(1))
    found = method.separate(observation)
    assert len(calls) == 1
    forward = method.network.forward
    method.network.forward = lambda state, timestep, mixture, **_: forward(state, timestep, mixture)
    in_full = method.separate(observation)
    assert found.transmission.equal(in_full.transmission) and found.reflection.equal(in_full.reflection)


def test_sampler_clips_the_residual():
    zero = torch.zeros(1, 3, 2, 2)
    (found,) = ResidualDiffusion(0.01).sample(lambda *_: [zero + 1.7], zero, zero, steps=2, bound=1)
    assert (found == 1).all()


def test_losses_are_equation_3():
    method, batch = RDDM(**TINY, reduction=2), seeded.batch()  # with a reduction, both heads start at zero

    def gradient(image):
        return np.abs(np.diff(image, axis=2)).mean() + np.abs(np.diff(image, axis=3)).mean()

    residual, reflection = 2 * (batch.mixture - batch.transmission).numpy(), 2 * batch.reflection.numpy() - 1
    assert {name: term.item() for name, term in method.losses(batch).items()} == pytest.approx(
        {
            "residual": 0.75 * np.abs(residual).mean(),
            "reflection": 0.25 * np.abs(reflection).mean(),
            "residual_gradient": 0.25 * gradient(residual),
            "reflection_gradient": 0.25 * gradient(reflection),
        },
        rel=1e-5,
    )


def test_pairs_without_a_reflection_layer_are_skipped_yet_every_parameter_has_a_gradient():
    batch = seeded.batch(has_reflection=(False, False))
    method = RDDM(**TINY)
    terms = method.losses(batch)
    sum(terms.values()).backward()
    assert terms["reflection"] == 0
    assert all(parameter.grad is not None for parameter in method.parameters())
    assert RDDM(**TINY, real_reflection="difference").losses(batch)["reflection"] > 0


def test_without_the_branch_there_is_no_reflection():
    method, batch = RDDM(**TINY, reflection_branch=False), seeded.batch()
    assert set(method.losses(batch)) == {"residual", "residual_gradient"}
    assert method.separate(batch.observation()).reflection is None


@pytest.mark.parametrize("share", [0, 0.75])
def test_first_step_share(share):
    timesteps = RDDM(**TINY, first_step_share=share)._training_timesteps(list(range(1000)))
    assert (timesteps == 999).float().mean() == pytest.approx(share, abs=0.04)
    assert timesteps[timesteps < 999].float().mean() == pytest.approx(499, abs=50)


@pytest.mark.parametrize("setting", [{"width": 12}, {"sampling_steps": 0}, {"noise_variance": 0}, {"multipliers": []}])
def test_bad_settings_are_named(setting):
    with pytest.raises(UserError, match=next(iter(setting))):
        RDDM(**TINY | setting)
