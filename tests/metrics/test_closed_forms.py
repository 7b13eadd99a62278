import math

import numpy as np
import pytest
import torch
from scipy.stats import pearsonr
from skimage.metrics import peak_signal_noise_ratio, structural_similarity

from sirr_bench.metrics.fid import frechet_distance
from sirr_bench.metrics.levels import UndefinedError
from sirr_bench.metrics.pixelwise import lmse, ncc, psnr
from sirr_bench.metrics.ssim import ssim
from tests.evaluation.pictures import pair

WANG = {"gaussian_weights": True, "sigma": 1.5, "use_sample_covariance": False}


def pairs():
    """Several strips, the smallest size, floats, and the extremes that would overflow a narrower integer."""
    mixture, truth = pair(0, 201, 333)
    extremes = np.random.default_rng(0).choice(np.uint8([0, 255]), (2, 40, 30, 3), p=[0.03, 0.97])
    return [(mixture, truth), pair(1, 11, 11), (mixture * 0.913, truth), tuple(extremes)]


@pytest.mark.parametrize(("estimate", "truth"), pairs())
def test_psnr_ssim_and_ncc_equal_their_references(estimate, truth):
    x, y = estimate.astype(float), truth.astype(float)
    channels = [peak_signal_noise_ratio(y[..., c], x[..., c], data_range=255) for c in range(3)]
    assert psnr(estimate, truth) == pytest.approx(peak_signal_noise_ratio(y, x, data_range=255), abs=1e-10)
    assert psnr(estimate, truth, per_channel=True) == pytest.approx(np.mean(channels), abs=1e-10)
    for window, settings in {"uniform": {}, "gaussian": WANG}.items():
        expected = structural_similarity(x, y, data_range=255, channel_axis=2, **settings)
        assert ssim(estimate, truth, window) == pytest.approx(expected, abs=1e-10)
    assert ncc(estimate, truth) == pytest.approx(pearsonr(x.ravel(), y.ravel()).statistic, abs=1e-10)


def test_lmse_equals_a_least_squares_fit_in_each_window():
    estimate, truth = pair(0, 47, 55)
    estimate[:20, :20] = 0
    left_over = energy = 0
    for row, column, channel in np.ndindex(3, 4, 3):
        x, y = (image[10 * row :, 10 * column :, channel][:20, :20].reshape(-1, 1) * 1.0 for image in (estimate, truth))
        left_over += np.square(y - x @ np.linalg.lstsq(x, y)[0]).sum()
        energy += np.square(y).sum()
    assert lmse(estimate, truth) == pytest.approx(left_over / energy, rel=1e-9)


def test_equal_images():
    _, truth = pair()
    assert (ssim(truth, truth), lmse(truth, truth)) == (1, 0)
    assert psnr(truth, truth) == pytest.approx(10 * math.log10(255**2 * truth.size / 0.5))


@pytest.mark.parametrize(
    ("metric", "images", "reason"),
    [
        (ssim, pair(0, 6, 50), "7 pixels"),
        (lmse, pair(0, 50, 19), "20 pixels"),
        (lmse, (pair()[0], pair()[0] * 0), "black"),
        (ncc, (pair()[0] * 0, pair()[0]), "one grey"),
        (frechet_distance, np.ones((2, 1, 8)), "two images"),
    ],
)
def test_undefined_values_give_their_reason(metric, images, reason):
    with pytest.raises(UndefinedError, match=reason):
        metric(*images)


@pytest.mark.parametrize("count", [2, 20, 48, 300])
def test_frechet_distance_equals_torchmetrics_on_both_routes(count):
    from torchmetrics.image.fid import _compute_fid

    generator = np.random.default_rng(count)
    first, second = (generator.random((count, 48)) @ generator.random((48, 48)) for _ in range(2))
    moments = [torch.from_numpy(each) for x in (first, second) for each in (x.mean(0), np.cov(x.T))]
    assert frechet_distance(first, second) == pytest.approx(float(_compute_fid(*moments)), rel=1e-5)
    assert frechet_distance(first, first + 2) == pytest.approx(4 * 48)  # a shift moves only the mean
