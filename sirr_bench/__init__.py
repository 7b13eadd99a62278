"""Train, test and compare single image reflection removal methods."""

import importlib
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from sirr_bench.evaluation.prediction import Remover, predict
    from sirr_bench.evaluation.scoring import score
    from sirr_bench.reporting.comparison import compare

__all__ = ["Remover", "compare", "predict", "score"]
__version__ = "0.2.0"

_MODULES = {
    "Remover": "evaluation.prediction",
    "compare": "reporting.comparison",
    "predict": "evaluation.prediction",
    "score": "evaluation.scoring",
}


def __getattr__(name: str) -> Any:
    """Each name loads on first use, since some bring in torch, which most commands do without."""
    if name not in _MODULES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(importlib.import_module(f"{__name__}.{_MODULES[name]}"), name)
