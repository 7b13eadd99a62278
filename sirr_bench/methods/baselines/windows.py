"""Attention within square windows, for DSIT and its Swin backbone, on tensors of shape streams × N × H × W × C."""

import torch
from torch import Tensor, nn
from torch.nn import functional as F

_SCORES_AT_ONCE = 2**22


class WindowAttention(nn.Module):
    """Each head adds a learned bias for every offset between two tokens. Windows at the edge are padded with zeros.

    Args:
        width: Channels.
        heads: How many share them.
        window: A window's side.
        joined: How many streams attend together: one, or all.
    """

    def __init__(self, width: int, heads: int, window: int, joined: int = 1) -> None:
        super().__init__()
        self.heads, self.window, self.joined = heads, window, joined
        self.qkv, self.proj = nn.Linear(width, 3 * width), nn.Linear(width, width)
        self.offsets = nn.Parameter(0.02 * torch.randn((2 * joined - 1) * (2 * window - 1) ** 2, heads))

    def forward(self, streams: Tensor, shift: int = 0, mask: Tensor | None = None) -> Tensor:
        """The windows start `shift` from the corner and wrap around. `wrap_mask` gives the `mask` for that."""
        height, width = streams.shape[2:4]
        padded = _padded(streams, self.window)
        tiles = _tiles(padded.roll((-shift, -shift), (2, 3)) if shift else padded, self.window, self.joined)
        query, key, value = self.qkv(_tokens(tiles)).unflatten(-1, (3, self.heads, -1)).permute(2, 0, 3, 1, 4)
        bias = self._bias(query.dtype)
        attended = _attend(query, key, value, bias if mask is None else bias + mask.to(bias.dtype))
        merged = attended.transpose(1, 2).reshape(tiles.shape).permute(0, 4, 1, 2, 5, 3, 6, 7).reshape(padded.shape)
        merged = merged.roll((shift, shift), (2, 3)) if shift else merged
        cropped = merged[:, :, :height, :width]
        if torch.compiler.is_compiling():  # asking whether it is contiguous would tie the graph to such sizes
            cropped = cropped.clone(memory_format=torch.contiguous_format)
        return self.proj(cropped.contiguous())  # or it would be one small product a row

    def _bias(self, dtype: torch.dtype) -> Tensor:
        """1 × heads × tokens × tokens. Along each axis, a query's row is a stretch of the table read backwards."""
        sides = (self.joined, self.window, self.window)
        bias = self.offsets.to(dtype).T.contiguous().unflatten(1, [2 * side - 1 for side in sides])
        for axis, side in enumerate(sides, start=1):
            bias = bias.unfold(axis, side, 1)
        return bias.flip(4, 5, 6).flatten(4).flatten(1, 3)[None].contiguous()


def wrap_mask(streams: Tensor, window: int, shift: int) -> Tensor:
    """Keeps apart the tokens that share a shifted window only because it wraps around. It is −100, as in Swin."""
    rows, columns = (torch.arange(side, 0, -1, device=streams.device) for side in _padded_size(streams, window))
    regions = (2 * (rows[:, None] <= shift) + (columns <= shift))[..., None].expand(*streams.shape[:2], -1, -1, 1)
    tokens = _tokens(_tiles(regions, window, 1))[:, None]
    return -100.0 * (tokens != tokens.mT)


def _padded_size(streams: Tensor, window: int) -> list[int]:
    """Without a remainder, from which torch.compile could not tell that windows fill it."""
    return [(side + window - 1) // window * window for side in streams.shape[2:4]]


def _padded(streams: Tensor, window: int) -> Tensor:
    height, width = _padded_size(streams, window)
    below, right = height - streams.shape[2], width - streams.shape[3]
    if torch.compiler.is_compiling() or below or right:  # one graph then serves every size
        return F.pad(streams, (0, 0, 0, right, 0, below))
    return streams


def _tiles(streams: Tensor, window: int, joined: int) -> Tensor:
    """A view: groups of streams × N × rows of windows × their columns × joined × window × window × C."""
    split = streams.unflatten(3, (-1, window)).unflatten(2, (-1, window)).unflatten(0, (-1, joined))
    return split.permute(0, 2, 3, 5, 1, 4, 6, 7)


def _tokens(tiles: Tensor) -> Tensor:
    """Windows × tokens × C."""
    return tiles.contiguous().flatten(4, 6).flatten(0, 3)


def _attend(query: Tensor, key: Tensor, value: Tensor, bias: Tensor) -> Tensor:
    """The CPU's fused kernel has no gradient for a bias, and is no faster in bf16 than in float32."""
    if bias.is_cpu and bias.requires_grad:
        return _attend_unfused(query, key, value, bias)
    if bias.is_cpu and bias.dtype == torch.bfloat16 and not torch.compiler.is_compiling():
        windows = max(1, _SCORES_AT_ONCE // bias[0].numel())
        parts = (each.split(windows) for each in (query, key, value, bias.expand(len(query), -1, -1, -1)))
        return torch.cat(list(map(_attend_unfused, *parts)))
    return F.scaled_dot_product_attention(query, key, value, bias)


def _attend_unfused(query: Tensor, key: Tensor, value: Tensor, bias: Tensor) -> Tensor:
    return ((query * query.shape[-1] ** -0.5) @ key.mT).add_(bias).softmax(dim=-1) @ value
