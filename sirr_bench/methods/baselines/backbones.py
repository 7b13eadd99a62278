"""The pretrained parts of RDNet and DSIT, from timm, and the authors' files that give them their first weights."""

from pathlib import Path
from typing import Any, ClassVar

import torch
from torch import Tensor, nn
from torch.nn import functional as F

from sirr_bench._system.downloads import download
from sirr_bench._system.environment import cache_folder
from sirr_bench.checkpoints.foreign import read_foreign
from sirr_bench.errors import UserError, require
from sirr_bench.methods.baselines import original_names as names
from sirr_bench.methods.baselines.renaming import Renaming, tensors_of
from sirr_bench.methods.baselines.windows import WindowAttention, wrap_mask

AUTHORS_HOST = "https://checkpoints.mingjia.li"
_ADVICE = "Put the authors' file in a folder, and give that as --model.network.backbone_weights."


class Backbone(nn.Module):
    """A pretrained part of a network. Its weights mean nothing until `load` or a checkpoint gives them.

    Args:
        weights: `authors` to download their file, a folder that holds it, or `random`.
    """

    file: ClassVar[str]
    renaming: ClassVar[Renaming]

    def __init__(self, weights: str) -> None:
        super().__init__()
        self.weights = weights

    def in_file(self, content: dict[str, Any]) -> dict[str, Tensor]:
        """Its own tensors among what the file holds."""
        return tensors_of(content)

    def load(self) -> None:
        path = self.locate()
        mismatch = f"{path} is not the authors' {type(self).__name__} of this size"
        self.renaming.load(self, self.in_file(read_foreign(path)), mismatch, _ADVICE)

    def locate(self) -> Path:
        """Its file, which is downloaded if need be."""
        if self.weights != "authors":
            path = Path(self.weights).expanduser() / self.file
            require(path.is_file(), f"There is no file {path}. {_ADVICE}")
            return path
        url, path = f"{AUTHORS_HOST}/{self.file}", cache_folder() / "backbones" / self.file
        try:
            if not path.is_file():
                download(url, path, check=read_foreign)
        except UserError as error:
            raise UserError(f"This recipe starts from {url}. {error} {_ADVICE}") from error
        return path


class FocalNet(Backbone):
    """FocalNet with four focal levels, as detectors use it: a stem of stride 2, and a norm after every stage."""

    file = "focal.pth"
    renaming = Renaming(names.FOCALNET)

    def __init__(self, weights: str, width: int, blocks: tuple[int, ...]) -> None:
        from timm.layers import LayerNorm2d
        from timm.models import focalnet

        super().__init__(weights)
        whole = focalnet.FocalNet(
            num_classes=0,
            embed_dim=width,
            depths=blocks,
            focal_levels=(4,) * len(blocks),
            use_overlap_down=True,
            use_post_norm=True,
            normalize_modulator=True,
            layerscale_value=1e-4,
            drop_path_rate=0.3,
        )
        self.patch_embed, self.layers = whole.stem, whole.layers
        whole.stem.proj.stride, whole.stem.proj.padding = (2, 2), (3, 3)
        self.output_norms = nn.ModuleList(LayerNorm2d(width << stage, eps=1e-5) for stage in range(len(blocks)))

    def forward(self, image: Tensor) -> list[Tensor]:
        """The stem's features, then each stage's."""
        maps = [features := self.patch_embed(image)]
        for stage, norm in zip(self.layers, self.output_norms, strict=True):
            maps.append(norm(features := stage(features)))
        return maps


class RateEstimator(Backbone):
    """RDNet's frozen ConvNeXt, which guesses the glass's gain and offset for each colour from a small copy."""

    file = "cls_model.pth"
    renaming = Renaming(names.RATE_ESTIMATOR)

    def __init__(self, weights: str, width: int, blocks: tuple[int, int, int, int]) -> None:
        from timm.models import ConvNeXt

        super().__init__(weights)
        self.model = ConvNeXt(num_classes=6, depths=blocks, dims=(width, 2 * width, 4 * width, 8 * width))
        self.requires_grad_(False)

    def in_file(self, content: dict[str, Any]) -> dict[str, Tensor]:
        return tensors_of(content.get("icnn"))

    @torch.no_grad()
    def forward(self, image: Tensor) -> Tensor:
        return self.model(F.interpolate(image, 224, mode="bilinear", align_corners=True))


class Swin(Backbone):
    """DSIT's frozen Swin transformer, as detectors use it.

    The attention is ours. timm's shifts before it pads, which gives other features unless windows fill every map.
    """

    file = "swin_large_o365_finetune.pth"
    renaming = Renaming(names.SWIN, spare=names.UNUSED_IN_SWIN)

    def __init__(self, weights: str, width: int, blocks: tuple[int, ...], window: int) -> None:
        from timm.models import SwinTransformer

        super().__init__(weights)
        heads = (6, 12, 24, 48)
        whole = SwinTransformer(num_classes=0, embed_dim=width, depths=blocks, num_heads=heads, strict_img_size=False)
        self.patch_embed, self.window = whole.patch_embed, window
        stages: Any = whole.layers
        self.layers = stages
        for level, stage in enumerate(stages):
            for block in stage.blocks:
                block.attn = WindowAttention(width << level, heads[level], window)
        self.requires_grad_(False)

    def in_file(self, content: dict[str, Any]) -> dict[str, Tensor]:
        return tensors_of(content.get("model"), "backbone.")

    @torch.no_grad()
    def forward(self, image: Tensor) -> list[Tensor]:
        """Each stage's features, as one stream."""
        stem: Any = self.patch_embed  # its `forward` puts the size in a message, so each size would be compiled anew
        maps, shift = [stem.norm(stem.proj(image).movedim(1, -1))[None]], self.window // 2
        for stage in self.layers:
            features = stage.downsample(maps[-1][0])[None]
            shifted = shift, wrap_mask(features, self.window, shift)
            for index, block in enumerate(stage.blocks):
                features = features + block.attn(block.norm1(features), *(shifted if index % 2 else ()))
                features = features + block.mlp(block.norm2(features))
            maps.append(features)
        return maps[1:]
