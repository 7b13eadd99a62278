"""L-DiffER at SD 1.5's size against plain diffusers: `python -m tests.speed.ldiffer`. It needs about 20 GB.

Two models of this size do not fit in that, so each contender runs in a process of its own, in turn, at batch 1.
"""

import argparse
import json
import statistics
import subprocess
import sys
import time
from dataclasses import replace
from itertools import pairwise

import torch
from torch.nn import functional as F

from sirr_bench._system.hardware import autocast
from sirr_bench.config.files import load_config, merge
from sirr_bench.data import randomness
from sirr_bench.methods.inference import separate
from sirr_bench.methods.ldiffer.architectures import SD15
from sirr_bench.methods.ldiffer.backbone import Backbone
from tests import seeded
from tests.methods.ldiffer import references
from tests.running import built, settings
from tests.speed.networks import DEVICE, PRECISION, on_device, update
from tests.speed.timing import Timing, report

#: Steps of the 50-step schedule. Ours leaves the VAE out of the first ten, for which the first here stands.
GRID = [981, 601, 201, 1]
UNREFINED, REFINED = 10, 39
PROMPTS = "a shop", "a street"


def clock():
    if DEVICE.type == "cuda":
        torch.cuda.synchronize()
    return time.perf_counter()


def untrained():
    overrides = {"model.init_args": {"gradient_checkpointing": False, "prompt_dropout": 0}}
    config = settings(merge(load_config("ldiffer/paper.yaml"), overrides)).config
    method = built(config)
    method.build_on(Backbone.untrained(SD15))
    with torch.no_grad():
        for parameter in method.branches.parameters():
            if not parameter.any():
                parameter.normal_(0, 0.01)
    batch = replace(on_device(seeded.batch(384, [True])), prompts=[PROMPTS[0]], negative_prompts=[PROMPTS[1]])
    return method, batch


def fifty_steps(unet, sample):
    """The time of a whole image, from that between the U-Net's first calls at successive timesteps."""
    starts = {}

    def note(module, arguments):
        starts.setdefault(int(torch.as_tensor(arguments[1]).flatten()[0]), clock())

    hook = unet.register_forward_pre_hook(note)
    image = sample()
    end = clock()
    hook.remove()
    early, *refined, last = (after - before for before, after in pairwise([*starts.values(), end]))
    seconds = UNREFINED * early + REFINED * statistics.mean(refined) + last
    return seconds, F.avg_pool2d(image.float().clamp(0, 1), 48).flatten().tolist()


def ours(updates):
    method, batch = untrained()
    method.prepare()
    method.to(DEVICE)
    method.backbone.diffusion.timesteps = lambda *_: GRID
    first_copy = method.branches.copies[0]
    yield (
        "sampling",
        fifty_steps(first_copy, lambda: separate(method.eval(), batch.observation(), PRECISION).transmission),
    )
    method.learning_rate = 0
    optimizer = method.build_optimizer(PRECISION)
    yield "training", timed_updates(lambda: update(method, optimizer, batch, PRECISION), updates)


def peer(updates, precision):
    method, batch = untrained()
    nets = references.Networks(method)
    del method.branches
    trained = torch.nn.ModuleList([nets.colour, nets.structure]).to(DEVICE)
    method.to(DEVICE)
    noise = randomness.normal_like(batch.mixture.new_empty(1, 4, 48, 48), batch.seeds, "noise")

    def sample():
        with autocast(DEVICE, precision):
            return references.algorithm_1(nets, batch.mixture, *PROMPTS, 1, GRID, noise)

    yield "sampling", fifty_steps(nets.structure, sample)
    optimizer = torch.optim.Adam(trained.parameters(), lr=0)
    mixture, truth, t = (
        batch.mixture,
        batch.transmission,
        int(randomness.integers(1000, batch.seeds, "timestep", DEVICE)),
    )
    gamma, alpha_bar = references.GAMMA[t], references.ALPHA_BAR[t]

    def step():
        with autocast(DEVICE, precision):
            structure = references.ssc(
                mixture, gamma * references.nabla(truth) + (1 - gamma) * references.nabla(mixture)
            )
            colour = nets.encode(references.mvc(mixture, gamma * truth + (1 - gamma) * mixture))
            latent = alpha_bar**0.5 * nets.encode(truth) + (1 - alpha_bar) ** 0.5 * noise
            estimate = nets.epsilon(latent, PROMPTS[0], [structure, colour], t).float()
            pseudo = nets.decode((latent - (1 - alpha_bar) ** 0.5 * estimate) / alpha_bar**0.5).float()
            pixel = method.pixel_losses.terms(pseudo, truth, torch.tensor([t], device=DEVICE))
        loss = F.mse_loss(estimate, noise) + sum(pixel.values())
        loss.backward()
        optimizer.step()
        optimizer.zero_grad()
        return loss.item()

    yield "training", timed_updates(step, updates)


def timed_updates(step, count):
    """The first update, which allocates the optimiser's state, is not timed."""
    step()
    seconds = []
    for _ in range(count):
        start, loss = clock(), step()
        seconds.append(clock() - start)
    return statistics.median(seconds), [loss]


CONTENDERS = {
    "ours": ours,
    "peer": lambda updates: peer(updates, "32-true"),
    "peer, our precision": lambda updates: peer(updates, PRECISION),
}


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rounds", type=int, default=1)
    parser.add_argument("--updates", type=int, default=2)
    parser.add_argument("--alone", choices=CONTENDERS, help="Run one contender in this process.")
    given = parser.parse_args()
    if given.alone:
        print(json.dumps(dict(CONTENDERS[given.alone](given.updates))))
        return 0
    runs = {name: [] for name in CONTENDERS}
    for name in list(CONTENDERS) * given.rounds:
        command = [sys.executable, "-m", __spec__.name, "--alone", name, "--updates", str(given.updates)]
        runs[name].append(json.loads(subprocess.check_output(command)))
    met = []
    for part, label, target in (
        ("sampling", "L-DiffER, 50 steps, 384²", 2.5),
        ("training", "L-DiffER update, 1×384²", 2),
    ):
        own, plain, equal = (
            Timing(statistics.median(run[part][0] for run in each), 0, each[0][part][1]) for each in runs.values()
        )
        torch.testing.assert_close(own.result, plain.result, rtol=0.02, atol=2 / 255)
        met.append(report(label, own, plain, target))
        report(f"{label}, both in {PRECISION}", own, equal)
    return int(not all(met))


if __name__ == "__main__":
    raise SystemExit(main())
