"""CLIP's text encoder, as Stable Diffusion uses it."""

from pathlib import Path
from typing import Any

from torch import Tensor

from sirr_bench._system.hardware import to_device
from sirr_bench.errors import require


def embed(tokenizer: Any, text_encoder: Any, prompts: list[str]) -> Tensor:
    """CLIP's hidden states. A prompt is cut at the encoder's 77 tokens."""
    length = text_encoder.config.max_position_embeddings
    tokens = tokenizer(prompts, padding="max_length", max_length=length, truncation=True, return_tensors="pt")
    return text_encoder(to_device(tokens.input_ids, text_encoder.device))[0]


def require_vocabulary(tokenizer: Any, text_encoder: Any, folder: Path) -> None:
    """Without its files, a tokenizer loads empty."""
    require(
        len(tokenizer) == text_encoder.config.vocab_size,
        f"{folder / 'tokenizer'} does not hold the text encoder's vocabulary. Copy or download it again.",
    )
