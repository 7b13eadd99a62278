"""One training step and a few sampling steps of ldiffer/paper.yaml at 384², on random weights of SD 1.5's shape.

python -m tests.methods.ldiffer.full_size_check
"""

import resource
from dataclasses import replace

import torch

from sirr_bench._system.hardware import autocast, default_device, default_precision
from sirr_bench.config.files import load_config
from sirr_bench.methods.inference import separate
from sirr_bench.methods.ldiffer.architectures import SD15
from sirr_bench.methods.ldiffer.backbone import Backbone
from tests.running import built
from tests.seeded import batch


def main():
    device, given = default_device(), batch(384, [True])
    given = replace(given, prompts=["a shop"], negative_prompts=["a street"])
    given.mixture, given.transmission = given.mixture.to(device), given.transmission.to(device)
    precision = default_precision(device)
    method = built(load_config("ldiffer/paper.yaml"))
    method.build_on(Backbone.untrained(SD15))
    method.to(device, memory_format=torch.channels_last)
    print("Parameters: {:,} trained of {:,}".format(*method.parameter_counts()), flush=True)

    with autocast(device, precision):
        terms = method.losses(given)
    sum(terms.values()).backward()
    # Adam's first update needs no earlier state, so it is made a tensor at a time and its 6 GB of state are not kept.
    for parameter in method.branches.parameters():
        assert parameter.grad.isfinite().all()
        torch.optim.Adam([parameter], lr=1e-5, fused=True).step()
        parameter.grad = None
    assert all(copy.controlnet_mid_block.weight.any() for copy in method.branches.copies)
    print("Losses:", {name: round(term.item(), 4) for name, term in terms.items()}, flush=True)

    method.sampling = replace(method.sampling, steps=3)
    transmission = separate(method.eval(), given.observation(), precision).transmission
    print(f"Sampled {tuple(transmission.shape)} in 3 guided steps with refinement, in {precision}")
    print(f"Peak resident memory: {resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 2**20:.1f} GiB")


if __name__ == "__main__":
    main()
