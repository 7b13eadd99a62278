"""Networks as they are usually written, with our weights: eager, and with no algebraic shortcut."""

import importlib
import sys
import types
from importlib.util import find_spec
from pathlib import Path

import torch
from torch import nn
from torch.nn import functional as F

from sirr_bench.losses.term import Estimate
from sirr_bench.methods.baselines import corrn, zhang
from sirr_bench.methods.baselines.blocks import ConvLstm
from sirr_bench.methods.baselines.hypercolumn import HypercolumnConv
from sirr_bench.methods.baselines.original_weights import ORIGINALS, XREFLECTION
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


class FourGates(ConvLstm):
    def forward(self, features, memory):
        hidden, cell = memory or (torch.zeros_like(features),) * 2
        both, gates = (
            torch.cat([features, hidden], 1),
            zip(self.gates.weight.chunk(4), self.gates.bias.chunk(4), strict=True),
        )
        admit, keep, candidate, emit = (F.conv2d(both, *gate, padding=1) for gate in gates)
        cell = keep.sigmoid() * cell + admit.sigmoid() * candidate.tanh()
        return emit.sigmoid() * cell.tanh(), cell


class PlainActivation(zhang._AdaptiveActivation):
    def forward(self, features):
        normalised = F.instance_norm(features, weight=torch.ones_like(self.offset), bias=self.offset, eps=1e-3)
        blended = self.blend[0] * features + self.blend[1] * normalised
        return torch.maximum(blended, 0.2 * blended)


class Repeated(nn.Sequential):
    """CoRRN's doubling, computed for each of its copies."""

    def forward(self, features):
        return sum(nn.Sequential.forward(self, features) for _ in range(corrn.COPIES)) / corrn.COPIES


PLAIN = {
    blocks.StandardisedConv: PlainConv,
    blocks.TimedBlock: PlainBlock,
    blocks.Enlarge: nn.Sequential,
    blocks.Attention: PlainAttention,
    blocks.LinearAttention: PlainAttention,
    HypercolumnConv: FullHypercolumn,
    ConvLstm: FourGates,
    zhang._AdaptiveActivation: PlainActivation,
}


def plain(method):
    """Turns the method into its peer."""
    for module in method.modules():
        module.__class__ = nn.GroupNorm if isinstance(module, nn.GroupNorm) else PLAIN.get(type(module), type(module))
        for doubling in module.doublings if isinstance(module, corrn.CoRRNetwork) else ():
            doubling.__class__ = Repeated
    return method


def toolbox(name):
    """A module of the `xreflection` package, whose __init__ files need dependencies that it does not declare."""
    if "xreflection" not in sys.modules:
        assert find_spec("xreflection"), "This peer is in the xreflection package, which `make speed` installs."
        root = Path(find_spec("xreflection").origin).parent
        for folder in ("", "archs", "models", "utils"):
            package = types.ModuleType(f"xreflection.{folder}".rstrip("."))
            package.__path__ = [str(root / folder)]
            sys.modules[package.__name__] = package
    return importlib.import_module(f"xreflection.archs.{name}")


def with_weights(theirs, ours, original):
    own, state = ours.state_dict(), theirs.state_dict()
    for name, stack in original.renaming.sources(ours).items():
        for source, part in zip(stack, own[name].chunk(len(stack)), strict=True):
            target = state[source.partition(".")[2]]
            target.copy_(part.reshape(target.shape))
    return theirs


class XReflectionDSRNet(nn.Module):
    def __init__(self, ours):
        super().__init__()
        theirs = toolbox("dsrnet_arch").DSRNet(3, 3, 64, 12, [2, 2, 4, 8], [2, 2, 2, 2], [2, 4], shared_b=True)
        self.vgg, self.theirs = ours.vgg, with_weights(theirs, ours, ORIGINALS["dsrnet"])

    def forward(self, mixture):
        transmission, reflection, residue = self.theirs(mixture, self.vgg(mixture))
        return Estimate(transmission, reflection, {"residue": residue})


class XReflectionDSIT(nn.Module):
    def __init__(self, ours):
        super().__init__()
        module, swin = toolbox("dsit_arch"), toolbox("swin_det").SwinTransformer
        module.swin_large_384_det = lambda _: swin(384, 4, 3, 192, (2, 2, 18, 2), (6, 12, 24, 48), 12)  # reads no file
        theirs = module.DSIT({}, enc_blk_nums=[12, 8, 4, 2, 2], dec_blk_nums=[2] * 5)
        self.theirs = with_weights(theirs, ours, XREFLECTION["dsit"])

    def forward(self, mixture):
        transmission, reflection, residue = self.theirs(mixture)
        return Estimate(transmission, reflection, {"residue": residue})


class XReflectionRDNet(nn.Module):
    def __init__(self, ours):
        super().__init__()
        module = toolbox("rdnet_arch")
        theirs = module.RDNet([64, 128, 256, 512], [2, 2, 4, 2], 4, pretrained_models={})
        # The package has the NTIRE entry's prompt. The repository, and its released file, have the paper's.
        theirs.classifier = toolbox("rdnet.classifier").PretrainedConvNext("convnext_small").requires_grad_(False)
        theirs.prompt = nn.Sequential(
            nn.Linear(6, 512), module.StarReLU(), nn.Linear(512, 64), module.StarReLU(), nn.Unflatten(1, (64, 1, 1))
        )
        self.theirs = with_weights(theirs, ours, XREFLECTION["rdnet"])

    def forward(self, mixture):
        """In the order of a fresh RDNet of ours."""
        *earlier, last = (Estimate(both[:, 3:], both[:, :3]) for both in self.theirs(mixture)[1])
        return Estimate(last.transmission, last.reflection, earlier=earlier)


def xreflection(method, network):
    """The method with the toolbox's `network` in place of its own, and the same weights."""
    method.network = network(method.network)
    return method
