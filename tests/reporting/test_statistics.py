import numpy as np
import pytest
from scipy import stats

from sirr_bench.reporting import statistics
from sirr_bench.reporting.statistics import PairedScores, paired_interval


def against_zero(scores, scenes=None):
    scores = np.atleast_2d(scores)
    count = scores.shape[1]
    return PairedScores(scores, np.zeros((1, count)), range(count) if scenes is None else scenes)


def width(interval):
    return interval.high - interval.low


def normal(rng):
    return against_zero(rng.normal(size=20))


def skewed(rng):
    return against_zero(rng.gamma(2, size=20) - 2)


def five_scenes(rng):
    return against_zero(rng.normal(size=5).repeat(4) + 0.3 * rng.normal(size=20), np.arange(20) // 4)


def three_seeds(rng):
    own, other = rng.normal(size=(2, 3, 1)) + 0.5 * rng.normal(size=(2, 1, 20)) + 0.3 * rng.normal(size=(2, 3, 20))
    return PairedScores(own, other, range(20))


def two_seeds_against_the_input(rng):
    return against_zero(0.7 * rng.normal(size=(2, 1)) + rng.normal(size=20))


@pytest.mark.parametrize("draw", [normal, skewed, five_scenes, three_seeds, two_seeds_against_the_input])
def test_coverage_at_20_images(draw, monkeypatch):
    monkeypatch.setattr(statistics, "RESAMPLES", 500)
    rng = np.random.default_rng(0)
    assert 0.9 <= np.mean([paired_interval([draw(rng)]).includes_zero for _ in range(400)]) < 1


def test_it_agrees_with_the_paired_t_test_whatever_the_images_share():
    rng = np.random.default_rng(1)
    reference = rng.normal(22, 4, 20)
    scores = reference + rng.normal(0.5, 1, 20)
    interval = paired_interval([PairedScores(scores[None], reference[None], range(20))])
    assert (interval.low, interval.high) == pytest.approx(
        stats.ttest_rel(scores, reference).confidence_interval(), abs=0.04
    )


def test_repeated_shots_of_a_scene_add_no_certainty():
    values = np.random.default_rng(2).normal(size=20)
    repeated = paired_interval([against_zero(values.repeat(10), np.arange(200) // 10)])
    assert width(repeated) == pytest.approx(width(paired_interval([against_zero(values)])))


def test_sets_count_by_their_images():
    small = against_zero(np.random.default_rng(3).normal(size=20))
    joint = paired_interval([small, against_zero(np.zeros(180))])
    assert width(joint) == pytest.approx(width(paired_interval([small])) / 10)


def test_the_luck_of_a_checkpoint_cancels_where_both_sides_share_it():
    reference = np.array([[20.0], [22], [24]]).repeat(20, axis=1)
    scores = PairedScores(reference + 1, reference, range(20))
    assert paired_interval([scores]).includes_zero
    assert not paired_interval([scores], shared_seeds=True).includes_zero


def test_degenerate_scores():
    assert paired_interval([against_zero([1.0, 2.0], ["a", "a"])]) is None
    assert paired_interval([against_zero([0.0, 0.0])]).includes_zero
