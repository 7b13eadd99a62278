"""The first blocks of DINOv2-small (Oquab et al., 2024), frozen, with low-rank adapters that are kept apart from it.

transformers has this network, but with no place for adapters, and its import adds half a second to every command.
"""

from collections.abc import Mapping

import torch
from torch import Tensor, nn
from torch.nn import functional as F

WIDTH, HEADS, PATCH, GRID, DEPTH = 384, 6, 14, 37, 12
MEAN, DEVIATION = (0.485, 0.456, 0.406), (0.229, 0.224, 0.225)

#: A block's linear layers: their inputs, their outputs, and the factor on their adapter. The factors follow the size of
#: the published weights, and let the adapters share the U-Net's learning rate. Ten times more ruins the features.
_LINEAR_LAYERS = {
    "qkv": (WIDTH, 3 * WIDTH, 0.08),
    "projection": (WIDTH, WIDTH, 0.016),
    "expansion": (WIDTH, 4 * WIDTH, 0.08),
    "contraction": (4 * WIDTH, WIDTH, 0.016),
}


class LowRank(nn.Module):
    """A trained addition to a frozen linear layer (Hu et al., 2022). It starts at zero."""

    def __init__(self, inputs: int, outputs: int, factor: float, rank: int) -> None:
        super().__init__()
        self.down, self.up = nn.Linear(inputs, rank, bias=False), nn.Parameter(torch.zeros(rank, outputs))
        self.factor = factor

    def forward(self, frozen: nn.Module, tokens: Tensor) -> Tensor:
        rows = tokens.flatten(0, 1)
        return torch.addmm(frozen(rows), self.down(rows) * self.factor, self.up).unflatten(0, tokens.shape[:2])


def block_adapters(rank: int) -> nn.ModuleDict:
    return nn.ModuleDict({name: LowRank(*layer, rank) for name, layer in _LINEAR_LAYERS.items()})


class Block(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        self.norm1, self.norm2 = nn.LayerNorm(WIDTH, 1e-6), nn.LayerNorm(WIDTH, 1e-6)
        self.linear = nn.ModuleDict({name: nn.Linear(*layer[:2]) for name, layer in _LINEAR_LAYERS.items()})

    def forward(self, tokens: Tensor, adapters: nn.ModuleDict | None = None) -> Tensor:
        def linear(name: str, features: Tensor) -> Tensor:
            return adapters[name](self.linear[name], features) if adapters else self.linear[name](features)

        query, key, value = linear("qkv", self.norm1(tokens)).unflatten(-1, (3, HEADS, -1)).permute(2, 0, 3, 1, 4)
        # On a CPU in bf16, the gradient of `scaled_dot_product_attention` is several times slower for so few tokens.
        attended = (query * query.shape[-1] ** -0.5 @ key.mT).softmax(-1) @ value
        tokens = tokens + linear("projection", attended.transpose(1, 2).flatten(2))
        return tokens + linear("contraction", F.gelu(linear("expansion", self.norm2(tokens))))


class Dinov2(nn.Module):
    mean: Tensor
    deviation: Tensor

    def __init__(self, depth: int) -> None:
        super().__init__()
        self.patches = nn.Conv2d(3, WIDTH, PATCH, stride=PATCH)
        self.class_token = nn.Parameter(torch.zeros(1, 1, WIDTH))
        self.positions = nn.Parameter(torch.zeros(1, WIDTH, GRID, GRID))
        self.blocks = nn.ModuleList(Block() for _ in range(depth))
        self.register_buffer("mean", torch.tensor(MEAN).view(3, 1, 1), persistent=False)
        self.register_buffer("deviation", torch.tensor(DEVIATION).view(3, 1, 1), persistent=False)
        self.requires_grad_(False)

    def embed(self, image: Tensor) -> Tensor:
        """What the first block reads: the class token, then a token for each patch, row by row."""
        patches = self.patches((image - self.mean) / self.deviation)
        patches = patches + F.interpolate(self.positions, patches.shape[-2:], mode="bicubic")
        return torch.cat([self.class_token.expand(len(image), -1, -1), patches.flatten(2).mT], dim=1)

    def load_published(self, published: Mapping[str, Tensor]) -> None:
        """Take the tensors of the hub's `model.safetensors`."""
        positions = published["embeddings.position_embeddings"]
        state = {
            "class_token": published["embeddings.cls_token"] + positions[:, :1],
            "positions": positions[:, 1:].mT.unflatten(2, (GRID, GRID)),
        }
        for kind in ("weight", "bias"):
            state[f"patches.{kind}"] = published[f"embeddings.patch_embeddings.projection.{kind}"]
            for index in range(len(self.blocks)):
                block = _published_block(published, index, kind)
                state |= {f"blocks.{index}.{name}.{kind}": tensor for name, tensor in block.items()}
        self.load_state_dict(state)


def _published_block(published: Mapping[str, Tensor], index: int, kind: str) -> dict[str, Tensor]:
    """Its weights or its biases, with each layer scale folded into the layer before it."""

    def read(name: str, kind: str = kind) -> Tensor:
        return published[f"encoder.layer.{index}.{name}.{kind}"]

    return {
        "norm1": read("norm1"),
        "norm2": read("norm2"),
        "linear.qkv": torch.cat([read(f"attention.attention.{part}") for part in ("query", "key", "value")]),
        "linear.projection": (read("attention.output.dense").t() * read("layer_scale1", "lambda1")).t(),
        "linear.expansion": read("mlp.fc1"),
        "linear.contraction": (read("mlp.fc2").t() * read("layer_scale2", "lambda1")).t(),
    }
