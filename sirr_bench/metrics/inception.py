"""The 2,048 features of FID: torchvision's Inception v3, pooled as the TensorFlow graph of 2015 pools."""

from pathlib import Path

import numpy as np
import torch
from numpy.typing import NDArray
from PIL import Image
from torch import Tensor, nn
from torch.nn.utils import fuse_conv_bn_eval
from torchvision.models.inception import BasicConv2d, Inception3

from sirr_bench.checkpoints.foreign import read_foreign
from sirr_bench.metrics.levels import PEAK, Levels, require_pair
from sirr_bench.metrics.networks import NetworkMetric

SIDE = 299


class Inception(NetworkMetric):
    def __init__(self, path: Path) -> None:
        with torch.device("meta"):
            network = Inception3(num_classes=1008, aux_logits=False, init_weights=False)
        network.load_state_dict(read_foreign(path), assign=True)
        for unit in network.eval().modules():
            if isinstance(unit, BasicConv2d):
                unit.conv, unit.bn = fuse_conv_bn_eval(unit.conv, unit.bn), nn.Identity()
        stages = [
            Repooled(stage, maximum=name == "Mixed_7c") if hasattr(stage, "branch_pool") else stage
            for name, stage in network.named_children()
            if name not in {"dropout", "fc"}
        ]
        super().__init__(path, nn.Sequential(*stages))

    def features(self, image: Levels, truth: Levels) -> NDArray[np.float32]:
        """Rounded to 8 bits, then resized in floats with antialiasing (Parmar et al., 2022), as pyiqa does."""
        require_pair(image, truth)
        planes = [Image.fromarray(plane.round().astype(np.float32)) for plane in image.transpose(2, 0, 1)]
        resized = np.dstack([np.asarray(plane.resize((SIDE, SIDE), Image.Resampling.BICUBIC)) for plane in planes])
        with self.full_precision():
            return self.network(self.as_batch(resized.clip(0, PEAK)) / 128 - 1).flatten().cpu().numpy()


class Repooled(nn.Module):
    """A block whose last branch leaves the padding out of its mean, or takes the maximum instead."""

    def __init__(self, block: nn.Module, maximum: bool) -> None:
        super().__init__()
        pool = nn.MaxPool2d(3, 1, 1) if maximum else nn.AvgPool2d(3, 1, 1, count_include_pad=False)
        self.pooled_branch = nn.Sequential(pool, block.get_submodule("branch_pool"))
        block.branch_pool = NoChannels()
        self.other_branches = block

    def forward(self, features: Tensor) -> Tensor:
        joined = torch.cat([self.other_branches(features), self.pooled_branch(features)], dim=1)
        return joined.contiguous(memory_format=torch.channels_last)


class NoChannels(nn.Module):
    def forward(self, features: Tensor) -> Tensor:
        return features[:, :0]
