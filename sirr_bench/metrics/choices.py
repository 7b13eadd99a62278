"""From what a user lists as `metrics` to names. Importable without torch."""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import TYPE_CHECKING, Any, TypeAlias

from sirr_bench.errors import UserError, require
from sirr_bench.metrics.catalog import METRICS

if TYPE_CHECKING:
    from torchmetrics import Metric

    from sirr_bench.metrics.adapter import Adapter

MetricChoice: TypeAlias = "str | dict | Metric"

PYIQA = "pyiqa:"
_KEYS = {"class_path": str, "init_args": dict, "metric": object, "name": str}
_KEYS |= {"higher_is_better": bool, "per_image": bool}
_HINT = f"Choose from {', '.join(METRICS)}, {PYIQA}NAME and a Metric's class path, as in --metrics '[psnr, ssim]'."


@dataclass(frozen=True)
class OutsideMetric:
    """A torchmetrics Metric that was asked for. It is built on first use, and pickles without what was built."""

    name: str
    class_path: str = ""
    init_args: dict | None = None
    metric: Metric | None = None
    higher_is_better: bool | None = None
    per_image: bool | None = None

    @cached_property
    def adapter(self) -> Adapter:
        from sirr_bench.metrics.adapter import Adapter

        return Adapter(self)

    def __getstate__(self) -> dict[str, Any]:
        return vars(replace(self))

    def of_set(self, estimates: Sequence[Any], truths: Sequence[Any]) -> float:
        return self.adapter.of_set(estimates, truths)


def as_choices(given: MetricChoice | Sequence[MetricChoice]) -> list[MetricChoice]:
    """One choice, several, or text such as `psnr, SSIM`."""
    listed = given.split(",") if isinstance(given, str) else given if isinstance(given, Sequence) else [given]
    return [_spelt(choice.strip()) if isinstance(choice, str) else choice for choice in listed]


def resolve(choices: Sequence[MetricChoice]) -> dict[str, OutsideMetric | None]:
    """By name, in the order of the columns: ours, which are None, and then the others."""
    require(choices, f"No metric was asked for. {_HINT}")
    ours = [choice for choice in choices if isinstance(choice, str) and choice in METRICS]
    others = [_outside(choice) for choice in choices if not (isinstance(choice, str) and choice in ours)]
    for name, count in Counter(each.name.lower() for each in others).items():
        require(count == 1, f"{count} metrics are called {name}. Give each once, or give each a `name`.")
    return {name: None for name in METRICS if name in ours} | {each.name: each for each in others}


def _spelt(name: str) -> str:
    return name.lower() if name.lower() in METRICS or name.lower().startswith(PYIQA) else name


def _outside(choice: MetricChoice) -> OutsideMetric:
    if isinstance(choice, str):
        if choice.startswith(PYIQA):
            return OutsideMetric(choice, "sirr_bench.metrics.PyIQA", {"name": choice.removeprefix(PYIQA)})
        require("." in choice, f"There is no metric `{choice}`. {_HINT}")
        choice = {"class_path": choice}
    given: dict[str, Any] = choice if isinstance(choice, dict) else {"metric": choice}
    given = {key: value for key, value in given.items() if value is not None}
    for key, value in given.items():
        require(key in _KEYS, f"A metric has no setting `{key}`. It may have {', '.join(_KEYS)}.")
        require(isinstance(value, _KEYS[key]), f"A metric's `{key}` must be a {_KEYS[key].__name__}, not {value!r}.")
    if ("metric" in given) == ("class_path" in given) or {"metric", "init_args"} <= given.keys():
        raise UserError("A metric needs a `class_path`, perhaps with `init_args`, or else an object as `metric`.")
    require(hasattr(given.get("metric"), "compute") or "class_path" in given, f"{choice!r} is no metric. {_HINT}")
    name = given.get("name") or _default_name(given)
    require(name.lower() not in {*METRICS, "dataset", "id"}, f"The name `{name}` is taken. Give another `name`.")
    given["name"] = name
    return OutsideMetric(**given)


def _default_name(given: dict[str, Any]) -> str:
    metric = given.get("metric")
    path = given.get("class_path") or f"{type(metric).__module__}.{type(metric).__name__}"
    package, name = path.partition(".")[0], path.rpartition(".")[2]
    if (package, name) == ("sirr_bench", "PyIQA"):
        return f"{PYIQA}{given.get('init_args', {}).get('name') if metric is None else metric.name}"
    return f"{package}.{name}" if name.lower() in METRICS else name
