"""Train, test and compare single image reflection removal methods."""

import importlib
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from sirr_bench.batch import Batch as Batch
    from sirr_bench.batch import Observation as Observation
    from sirr_bench.batch import Prediction as Prediction
    from sirr_bench.checkpoints.exporting import export as export
    from sirr_bench.checkpoints.loading import load_model as load_model
    from sirr_bench.checkpoints.trust import trust as trust
    from sirr_bench.config.recording import Recorded as Recorded
    from sirr_bench.data.module import ReflectionData as ReflectionData
    from sirr_bench.diagnosis.doctor import doctor as doctor
    from sirr_bench.errors import UserError as UserError
    from sirr_bench.evaluation.options import ScoringOptions as ScoringOptions
    from sirr_bench.evaluation.prediction import Remover as Remover
    from sirr_bench.evaluation.prediction import predict as predict
    from sirr_bench.evaluation.results import Results as Results
    from sirr_bench.evaluation.scoring import score as score
    from sirr_bench.evaluation.testing import test as test
    from sirr_bench.evaluation.testing import validate as validate
    from sirr_bench.methods.base import Method as Method
    from sirr_bench.methods.supervised import Supervised as Supervised
    from sirr_bench.reporting.comparison import compare as compare
    from sirr_bench.reporting.figure import figure as figure
    from sirr_bench.studies.study import study as study
    from sirr_bench.training.ema import Ema as Ema
    from sirr_bench.training.fit import Run as Run
    from sirr_bench.training.fit import fit as fit
    from sirr_bench.training.schedule import Schedule as Schedule

__version__ = "0.2.0"

_NAMES = {
    "batch": ("Batch", "Observation", "Prediction"),
    "checkpoints.exporting": ("export",),
    "checkpoints.loading": ("load_model",),
    "checkpoints.trust": ("trust",),
    "config.recording": ("Recorded",),
    "data.module": ("ReflectionData",),
    "diagnosis.doctor": ("doctor",),
    "errors": ("UserError",),
    "evaluation.options": ("ScoringOptions",),
    "evaluation.prediction": ("Remover", "predict"),
    "evaluation.results": ("Results",),
    "evaluation.scoring": ("score",),
    "evaluation.testing": ("test", "validate"),
    "methods.base": ("Method",),
    "methods.supervised": ("Supervised",),
    "reporting.comparison": ("compare",),
    "reporting.figure": ("figure",),
    "studies.study": ("study",),
    "training.ema": ("Ema",),
    "training.fit": ("Run", "fit"),
    "training.schedule": ("Schedule",),
}
_MODULES = {name: module for module, names in _NAMES.items() for name in names}
__all__ = sorted(_MODULES)


def __getattr__(name: str) -> Any:
    """Each name loads on first use, since some bring in torch, which most commands do without."""
    if name not in _MODULES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(importlib.import_module(f"{__name__}.{_MODULES[name]}"), name)


def __dir__() -> list[str]:
    return [*__all__, "__version__"]
