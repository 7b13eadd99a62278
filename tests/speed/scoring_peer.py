"""PSNR and SSIM as most repositories compute them: `python scoring_peer.py TRUTHS FOLDER...` prints each mean."""

import json
import sys
from pathlib import Path

import numpy as np
from PIL import Image
from skimage.metrics import peak_signal_noise_ratio, structural_similarity


def plain_loop(truths, *folders):
    scores = []
    for path in sorted(Path(truths).iterdir()):
        truth = np.array(Image.open(path).convert("RGB"))
        images = [np.array(Image.open(Path(folder) / path.name).convert("RGB")) for folder in folders]
        scores.append(
            [(peak_signal_noise_ratio(truth, x), structural_similarity(truth, x, channel_axis=2)) for x in images]
        )
    return np.mean(scores, axis=0).tolist()


if __name__ == "__main__":
    print(json.dumps(plain_loop(*sys.argv[1:])))
