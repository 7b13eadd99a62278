"""L-DiffER on the debug backbone, with branches whose zero convolutions are no longer zero."""

from functools import cache

import torch
from torch.nn import functional as F

from sirr_bench.batch import Batch, Observation
from sirr_bench.data.randomness import integers
from sirr_bench.methods.ldiffer import LDiffER
from sirr_bench.methods.ldiffer.backbone import Backbone
from sirr_bench.methods.ldiffer.sources import locate
from tests.methods.ldiffer.references import ALPHA_BAR
from tests.seeded import uniform

PROMPT, NEGATIVE = "a red bus", "trees and a window"
#: Seeds whose training timesteps lie in each quarter of the schedule in turn.
SEEDS = [
    next(seed for seed in range(99) if integers(1000, [seed], "timestep", torch.device("cpu")) // 250 == quarter)
    for quarter in range(4)
]


@cache
def shared_backbone():
    return Backbone.load(locate("debug"))


@cache
def responsive_backbone():
    """An untrained U-Net removes no noise, so the first noise drowns all that follows, mistakes in a sampler included.

    This one's output is added to the ideal estimate for normally distributed latents.
    """

    def add_ideal_estimate(_, inputs, output):
        latent, timestep = inputs[:2]
        alpha_bar = torch.tensor(ALPHA_BAR)[timestep].reshape(-1, 1, 1, 1)
        output.sample = (1 - alpha_bar).sqrt() * latent + alpha_bar.sqrt() * output.sample

    backbone = Backbone.load(locate("debug"))
    backbone.unet.register_forward_hook(add_ideal_estimate)
    return backbone


def woken(method):
    with torch.no_grad():
        for name, parameter in method.branches.named_parameters():
            if not parameter.any():
                scale = 0.2 if name.endswith("bias") else 4 if name == "encoders.colour.weight" else 0.5
                parameter.copy_(scale * (uniform(*parameter.shape, seed=name) - 0.5))
    return method


def make(backbone=responsive_backbone, **settings):
    torch.manual_seed(0)
    method = LDiffER("debug", **settings)
    method.build_on(backbone())
    return woken(method)


def scene(height=32, width=32, count=1):
    """Mixtures with edges, flat and saturated places. Their transmissions are textured, and in places brighter."""
    truth, glare = (F.interpolate(uniform(count, 3, 4, 4, seed=seed), (height, width)) for seed in (0, 1))
    return (0.8 * truth + 0.6 * glare).clamp(max=1), 0.7 * truth + 0.3 * uniform(*truth.shape, seed=2)


def observation(height=32, width=32, prompt=PROMPT, negative=NEGATIVE):
    return Observation(scene(height, width)[0], [7], [prompt], [negative])


def batch(count=4):
    mixture, truth = scene(count=count)
    prompts = [PROMPT] * count, [NEGATIVE] * count
    return Batch(mixture, truth, mixture - truth, torch.ones(count).bool(), SEEDS[:count], *prompts, [{}] * count)


@torch.no_grad()
def output(method, given=None):
    return method.separate(given or observation()).transmission
