"""Lightning's hooks are empty, so its users override them without calling `super()`. Ours keep scores and records."""

from collections import Counter
from collections.abc import Callable
from functools import wraps
from typing import Any

from lightning.pytorch import LightningModule

from sirr_bench.config.files import as_list

_KEPT = (
    "configure_callbacks",
    "setup",
    "teardown",
    "on_fit_start",
    "on_fit_end",
    "on_train_epoch_start",
    "on_before_optimizer_step",
    "on_validation_epoch_start",
    "on_validation_epoch_end",
    "on_test_epoch_start",
    "on_test_epoch_end",
    "on_save_checkpoint",
    "on_load_checkpoint",
)


class KeepsHooks(LightningModule):
    """If an override of one of these hooks has not called the hook that it replaces, that is called after it."""

    def __init__(self) -> None:
        super().__init__()
        self._hook_calls: Counter[str] = Counter()

    def __init_subclass__(cls, **kwargs: Any) -> None:
        super().__init_subclass__(**kwargs)
        for name in _KEPT:
            own = getattr(cls, name)
            if own is not getattr(LightningModule, name) and not hasattr(own, "is_kept"):
                inherited = (getattr(base, name, None) for base in cls.__mro__[1:])
                setattr(
                    cls, name, _kept(name, own, next((each for each in inherited if hasattr(each, "is_kept")), None))
                )


def _kept(name: str, own: Callable[..., Any], replaced: Callable[..., Any] | None) -> Callable[..., Any]:
    @wraps(own)
    def hook(self: KeepsHooks, *args: Any, **kwargs: Any) -> Any:
        self._hook_calls[name] = calls = self._hook_calls[name] + 1
        given = own(self, *args, **kwargs)
        if replaced and self._hook_calls[name] == calls and (callbacks := replaced(self, *args, **kwargs)):
            return [*as_list(given), *callbacks]
        return given

    hook.is_kept = True  # type: ignore[attr-defined]
    return hook
