"""The metrics, against closed forms, another library and float64."""

import math
import tempfile
from pathlib import Path
from typing import Any

import numpy as np
import torch
from skimage.metrics import structural_similarity

from sirr_bench.diagnosis.report import Finding
from sirr_bench.diagnosis.rounding import Float64
from sirr_bench.evaluation.scoring import score
from sirr_bench.images import write_pixels
from sirr_bench.metrics.fid import frechet_distance
from sirr_bench.metrics.levels import Levels
from sirr_bench.metrics.networks import NetworkMetric
from sirr_bench.metrics.weights import WEIGHT_FILES, load_metrics, weights_path

IN_FLOAT64 = 1e-9  # relative: thousands of roundings, and far below a table's last digit
IN_FLOAT32 = 1e-4  # the last digit that tables give of LPIPS and DISTS


def check_known_values(_: str) -> list[Finding]:
    """Through `score`, from files."""
    estimate, truth = _pair()
    x, y = estimate.astype(float), truth.astype(float)
    # A checkerboard of ±d on a grey g: the best scale of a window leaves d² / (g² + d²) of the truth's energy.
    grey, checkered = np.full_like(truth, 100), 100 + 10 * (-1) ** np.indices(truth.shape).sum(axis=0)
    features = np.random.default_rng(0).normal(size=(40, 16))
    # Doubling features with mean μ and covariance Σ moves them by |μ|² + tr Σ.
    moved = np.square(features.mean(axis=0)).sum() + features.var(axis=0, ddof=1).sum()
    values = {
        "psnr": (_scored("psnr", checkered, grey), 20 * math.log10(255 / 10), "a closed form"),
        "ssim": (_scored("ssim", x, y), structural_similarity(x, y, data_range=255, channel_axis=2), "scikit-image"),
        "ncc": (_scored("ncc", x, y), np.corrcoef(x.ravel(), y.ravel())[0, 1], "NumPy"),
        "lmse": (_scored("lmse", checkered, grey), 10**2 / (100**2 + 10**2), "a closed form"),
        "Fréchet distance": (frechet_distance(features, 2 * features), moved, "a closed form"),
    }
    return [
        Finding(name, f"{ours:.9g}, and {source} gives {known:.9g}", "ok" if is_right else "FAULT")
        for name, (ours, known, source) in values.items()
        for is_right in [math.isclose(ours, known, rel_tol=IN_FLOAT64)]
    ]


def check_networks(name: str, device: str) -> list[Finding]:
    """Of the metrics whose weights are there."""
    absent = [metric for metric in WEIGHT_FILES if not weights_path(metric).is_file()]
    loaded, used = load_metrics([each for each in WEIGHT_FILES if each not in absent], None, torch.device(device))
    findings = [Finding(name, f"No weights for {', '.join(absent)}.", "skipped")] if absent else []
    for metric, ours in loaded.items():
        found, text = _answer(ours), f"weights {used[metric]}"
        is_right = np.isfinite(found).all()
        if isinstance(ours, NetworkMetric):  # NIQE is in float64 on the CPU anyway
            ours.to(torch.device("cpu"))
            ours.network.double()
            with Float64():
                exact = _answer(ours)
            error = np.linalg.norm(found - exact) / max(1.0, float(np.linalg.norm(exact)))
            is_right, text = error < IN_FLOAT32, f"{error:.0e} from float64, {text}"
        findings.append(Finding(f"{metric} on {device}", text, "ok" if is_right else "FAULT"))
    return findings


def _pair() -> tuple[Levels, Levels]:
    truth, reflection = np.random.default_rng(0).integers(0, 256, (2, 100, 200, 3))
    return (0.7 * truth + 0.3 * reflection).astype(np.uint8), truth.astype(np.uint8)


def _scored(metric: str, estimate: Levels, truth: Levels) -> float:
    with tempfile.TemporaryDirectory() as folder:
        for layer, pixels in {"blended": estimate, "transmission_layer": truth}.items():
            write_pixels(Path(folder, layer, "image.png"), pixels.astype(np.uint8))
        return score(folder, metrics=[metric]).mean(metric)


def _answer(metric: Any) -> np.ndarray:
    estimate, truth = _pair()
    return np.array(metric.against(truth)(estimate) if hasattr(metric, "against") else metric.features(estimate, truth))
