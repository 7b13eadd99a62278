"""Train, test and compare single image reflection removal methods."""

from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from sirr_bench.evaluation.prediction import Remover

__all__ = ["Remover"]
__version__ = "0.2.0"


def __getattr__(name: str) -> Any:
    """`Remover` brings in torch, which most commands do without."""
    if name != "Remover":
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    from sirr_bench.evaluation.prediction import Remover

    return Remover
