"""Train, test and compare single image reflection removal methods."""

from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from sirr_bench.evaluation.prediction import Remover, predict

__all__ = ["Remover", "predict"]
__version__ = "0.2.0"


def __getattr__(name: str) -> Any:
    """`Remover` brings in torch, which most commands do without."""
    if name not in __all__:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    from sirr_bench.evaluation import prediction

    return getattr(prediction, name)
