"""Networks as they are usually written, with our weights: eager, contiguous, and with no algebraic shortcut."""

import copy
import importlib
import sys
import types
from importlib.util import find_spec
from pathlib import Path

import torch
from torch import nn
from torch.nn import functional as F

from sirr_bench.losses.term import Estimate
from sirr_bench.methods.baselines.hypercolumn import HypercolumnConv
from sirr_bench.methods.baselines.original_weights import ORIGINALS
from sirr_bench.methods.rddm import blocks


def channel_norm(features, norm):
    variance, mean = features.var(1, correction=0, keepdim=True), features.mean(1, keepdim=True)
    return (features - mean) * (variance + 1e-5).rsqrt() * norm.weight[:, None, None]


def pointwise(features, linear):
    return F.conv2d(features, linear.weight[:, :, None, None], linear.bias)


class PlainConv(blocks.StandardisedConv):
    def forward(self, features):
        variance, mean = torch.var_mean(self.weight, (1, 2, 3), correction=0, keepdim=True)
        return F.conv2d(features, (self.weight - mean) * (variance + 1e-5).rsqrt(), self.bias, padding=1)


class PlainBlock(blocks.TimedBlock):
    def forward(self, features, time):
        scale, shift = self.modulation(F.silu(time))[:, :, None, None].chunk(2, dim=1)
        hidden = F.silu(self.first(features) * (1 + scale) + shift)
        return F.silu(self.second(hidden)) + self.shortcut(features)


class PlainAttention(blocks.Attention):
    def forward(self, features):
        projected = pointwise(channel_norm(features, self.norm), self.qkv)
        query, key, value = projected.flatten(2).unflatten(1, (3, 4, 32)).unbind(1)
        if not hasattr(self, "output_norm"):
            attended = value @ ((query * 32**-0.5).mT @ key).softmax(-1).mT
            return features + pointwise(attended.flatten(1, 2).unflatten(2, features.shape[2:]), self.output)
        context = key.softmax(-1) @ (value / value.shape[-1]).mT
        attended = (context.mT @ (query.softmax(-2) * 32**-0.5)).flatten(1, 2).unflatten(2, features.shape[2:])
        return features + channel_norm(pointwise(attended, self.output), self.output_norm)


class FullHypercolumn(HypercolumnConv):
    def forward(self, maps):
        size = max(each.shape[-2:] for each in maps)
        column = torch.cat(
            [each if each.shape[-2:] == size else F.interpolate(each, size, mode=self.mode) for each in maps], 1
        )
        return F.conv2d(column, self.weight, self.bias, padding=self.padding)


PLAIN = {
    blocks.StandardisedConv: PlainConv,
    blocks.TimedBlock: PlainBlock,
    blocks.Enlarge: nn.Sequential,
    blocks.Attention: PlainAttention,
    blocks.LinearAttention: PlainAttention,
    HypercolumnConv: FullHypercolumn,
}


def plain(method):
    peer = copy.deepcopy(method).to(memory_format=torch.contiguous_format)
    for module in peer.modules():
        module.__class__ = PLAIN.get(type(module), type(module))
    return peer


class XReflectionDSRNet(nn.Module):
    """The `xreflection` package's DSRNet-L, with the weights of `ours`."""

    def __init__(self, ours):
        super().__init__()
        # Its __init__ files import the whole toolbox, with dependencies that it does not declare.
        root = Path(find_spec("xreflection").origin).parent
        for name in ("", "archs", "utils"):
            package = types.ModuleType(f"xreflection.{name}".rstrip("."))
            package.__path__ = [str(root / name)]
            sys.modules.setdefault(package.__name__, package)
        architecture = importlib.import_module("xreflection.archs.dsrnet_arch").DSRNet
        self.vgg, self.theirs = ours.vgg, architecture(3, 3, 64, 12, [2, 2, 4, 8], [2, 2, 2, 2], [2, 4], shared_b=True)
        own, state = ours.state_dict(), self.theirs.state_dict()
        for name, stack in ORIGINALS["dsrnet"].sources(ours).items():
            for source, part in zip(stack, own[name].chunk(len(stack)), strict=True):
                target = state[source.removeprefix("weight.")]
                target.copy_(part.reshape(target.shape))

    def forward(self, mixture):
        transmission, reflection, residue = self.theirs(mixture, self.vgg(mixture))
        return Estimate(transmission, reflection, {"residue": residue})


def xreflection(method):
    peer = plain(method)
    peer.network = XReflectionDSRNet(peer.network)
    return peer
