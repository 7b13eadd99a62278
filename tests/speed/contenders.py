"""Each method and its peer, with the same random weights, and the two pieces of work that are timed."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial

import torch

from sirr_bench._system.hardware import autocast
from sirr_bench.methods.inference import observe, separate_whole
from sirr_bench.methods.ldiffer.architectures import SD15
from sirr_bench.methods.ldiffer.backbone import Backbone
from sirr_bench.methods.supervised import Supervised
from tests import seeded
from tests.running import built, settings
from tests.speed import peers
from tests.speed.diffusers_peer import DiffusersPeer
from tests.speed.machine import DEVICE

PROMPTS = "a shop", "a street"
#: Five steps refine as large a share of the time as fifty do, so they are a tenth of the work.
STEPS = 50 if DEVICE.type == "cuda" else 5


@dataclass(frozen=True)
class Row:
    folder: str  # of its configs
    peer_name: str = "written plainly"
    peer_of: Callable = peers.plain
    overrides: dict | None = None
    fits_twice: bool = True  # whether ours and the peer can be in memory together

    def config(self, scale):
        return settings(f"{self.folder}/{scale}.yaml", self.overrides or {}).config

    def ours(self, scale):
        config = self.config(scale)
        method = built(config)
        if self.folder == "ldiffer" and scale == "paper":
            method.build_on(Backbone.untrained(SD15))
        method.prepare(for_training=True)
        if isinstance(method, Supervised):
            method.network.load_state_dict(method.network.state_dict())  # YTMT's second stage waits for this
        with torch.no_grad():
            for parameter in method.parameters():
                if parameter.requires_grad and not parameter.any():  # or what a closed gate hides would go unchecked
                    parameter.normal_(0, 0.01)
        method.learning_rate = 0  # so that all keep the same weights, and their losses can be compared
        return method


def _baseline(name, network=None, **overrides):
    peer = ("XReflection", partial(peers.xreflection, network=network)) if network else ()
    settings = {"model.init_args.vgg_weights": "random", "model.init_args.network.init_args": overrides}
    return Row(f"baselines/{name}", *peer, overrides=settings)


_LDIFFER = {
    "gradient_checkpointing": False,
    "prompt_dropout": 0,
    "sampling": {"steps": STEPS, "spacing": "leading", "look_ahead": False, "whole_up_to": 10**6},
}
ROWS = {
    "rddm": Row("rddm"),
    "ldiffer": Row("ldiffer", "diffusers", DiffusersPeer, {"model.init_args": _LDIFFER}, fits_twice=False),
    "rdnet": _baseline("rdnet", peers.XReflectionRDNet, backbone_weights="random"),
    "dsit": _baseline("dsit", peers.XReflectionDSIT, backbone_weights="random"),
    "dsrnet": _baseline("dsrnet", peers.XReflectionDSRNet),
    **{name: _baseline(name) for name in ("errnet", "ibcln", "dong", "ytmt", "zhang", "corrn")},
}


class Inference:
    """Of one image, whole. It gives the transmission unclipped, since clipping could hide a difference."""

    def __init__(self, method, precision, size):
        self.method, self.precision = method.to(DEVICE).eval(), precision
        self.observation = observe(seeded.uniform(1, 3, *size).to(DEVICE), "image", 0, *PROMPTS)

    def held(self):
        """The tensors that it keeps between calls."""
        return [*self.method.parameters(), *self.method.buffers()]

    def lay_out(self, memory_format):
        self.method.memory_format = memory_format
        for tensor in self.held():
            if tensor.ndim == 4:
                tensor.data = tensor.data.to(memory_format=memory_format)

    @torch.no_grad()
    def __call__(self):
        with autocast(DEVICE, self.precision):
            return separate_whole(self.method, self.observation).transmission


class Update(Inference):
    """Losses, gradients, any clipping, and Adam's step. It gives the loss."""

    def __init__(self, method, precision, side, count, clip, is_peer):
        self.method, self.precision, self.clip = method.to(DEVICE).train(), precision, clip
        self.terms = torch.nn.ModuleList(getattr(method, "terms", {}).values()).to(DEVICE)
        self.batch = replace(seeded.batch(side, [True] * count), prompts=[PROMPTS[0]] * count).to(DEVICE)
        groups = method.parameter_groups()
        self.optimizer = torch.optim.Adam(groups, lr=0) if is_peer else method.build_optimizer(precision)

    def held(self):
        moments = [each for state in self.optimizer.state.values() for each in state.values()]
        return [*super().held(), *self.terms.parameters(), *moments]

    def lay_out(self, memory_format):
        super().lay_out(memory_format)
        images = {name: getattr(self.batch, name) for name in ("mixture", "transmission", "reflection")}
        self.batch = replace(self.batch, **{name: x.to(memory_format=memory_format) for name, x in images.items()})

    def __call__(self):
        torch.manual_seed(0)  # so that all drop the same features and paths
        with autocast(DEVICE, self.precision):
            loss = sum(term.float() for term in self.method.losses(self.batch).values())
        loss.backward()
        if self.clip:
            torch.nn.utils.clip_grad_norm_(self.method.parameters(), self.clip)
        self.optimizer.step()
        self.optimizer.zero_grad()
        return loss.detach()
