"""Has a trained L-DiffER learnt more than to copy? Prints mean PSNRs on a paired set whose images are of one size.

python -m tests.methods.ldiffer.learning_check CHECKPOINT SET
"""

import argparse
from pathlib import Path

import torch

from sirr_bench import load_model
from sirr_bench._system.hardware import default_device, default_precision
from sirr_bench.batch import Observation
from sirr_bench.data.randomness import derive_seed
from sirr_bench.data.sets.catalog import find_sets
from sirr_bench.images import read_pixels, round_to_8_bits, to_tensor
from sirr_bench.methods.inference import separate

BATCH = 50
MARGIN = 0.5


def psnr(images, truths):
    return -10 * (round_to_8_bits(images) - truths).square().mean((1, 2, 3)).log10()


@torch.no_grad()
def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("checkpoint", type=Path)
    parser.add_argument("set")
    given = parser.parse_args()
    method = load_model(given.checkpoint, device=default_device())
    samples = find_sets(given.set, None)[0].samples
    mixtures, truths = (
        torch.cat([to_tensor(read_pixels(getattr(sample, layer))) for sample in samples]).to(method.device)
        for layer in ("mixture", "transmission")
    )

    def round_trip(images):
        autoencoder = method.backbone.autoencoder
        return torch.cat([autoencoder.decode(autoencoder.encode(part)) for part in images.split(BATCH)])

    def sampled(conditions):
        outputs = []
        for start in range(0, len(samples), BATCH):
            part = samples[start : start + BATCH]
            prompts = [sample.prompt for sample in part], [sample.negative_prompt for sample in part]
            observation = Observation(conditions[start : start + BATCH], [derive_seed(0, s.id) for s in part], *prompts)
            outputs.append(separate(method, observation, default_precision(method.device)).transmission)
        return torch.cat(outputs)

    gain = max(range(50, 101), key=lambda percent: psnr(mixtures * percent / 100, truths).mean()) / 100
    outputs = {
        "input": mixtures,
        f"input × {gain}, the best gain for this set": gain * mixtures,
        "input through the VAE": round_trip(mixtures),
        "VAE ceiling": round_trip(truths),
        "full sampling": sampled(mixtures),
        "with another image's conditions": sampled(mixtures.roll(1, 0)),
    }
    scores = {name: psnr(images, truths) for name, images in outputs.items()}
    print(*method.caveats(), f"{len(samples)} images", sep="\n")
    for name, values in scores.items():
        lead = values - scores["input through the VAE"]
        print(f"{name:<42}{values.mean():6.2f} dB  {lead.mean():+6.2f} ± {lead.std() / len(lead) ** 0.5:.2f} (s.e.)")
    sampling, copying = scores["full sampling"].mean(), scores["input through the VAE"].mean()
    return int(sampling < copying + MARGIN or sampling <= scores["with another image's conditions"].mean())


if __name__ == "__main__":
    raise SystemExit(main())
