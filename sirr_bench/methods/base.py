"""What every method implements, and the training step that they share."""

from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Any, ClassVar

import torch
from lightning.pytorch import LightningModule
from lightning.pytorch.utilities.types import OptimizerLRScheduler
from torch import Tensor
from torch.optim import Optimizer

from sirr_bench.batch import Batch, Observation, Prediction
from sirr_bench.data.randomness import derive_seed
from sirr_bench.errors import UserError


class Method(LightningModule):
    """A reflection removal method: subclasses write `losses` and `separate`.

    Constructors read no files. Pretrained parts load in `configure_model`, which may be called more than once, if
    inference needs them from outside the checkpoint, and otherwise in `prepare_training`.
    """

    #: `separate` is only given images whose sides are multiples of this.
    size_multiple: int = 1
    #: Larger images are separated in overlapping tiles of this side by `predict`. None: the method never is.
    tile_size: int | None = 1024
    #: Constructor arguments that leave training unchanged, so that variants in them share a checkpoint.
    inference_settings: ClassVar[tuple[str, ...]] = ()
    #: Whether `separate` reads the observation's prompts.
    reads_prompts: ClassVar[bool] = False
    #: A ceiling is no method: it is handed the ground truth in the mixture's place, and is never ranked.
    is_ceiling: ClassVar[bool] = False
    #: Frozen submodules that `configure_model` or `prepare_training` loads, and checkpoints leave out.
    unsaved_modules: tuple[str, ...] = ()
    #: Trained submodules that only training uses, such as a discriminator. Imported weights may lack them.
    training_modules: tuple[str, ...] = ()

    #: Set by `fit` from the config's `optimizer` and `schedule`.
    make_optimizer: Callable[["Method"], OptimizerLRScheduler]

    def losses(self, batch: Batch) -> dict[str, Tensor]:
        """The weighted loss terms by name. Each is logged, and their sum is minimised."""
        raise UserError(f"{type(self).__name__} cannot be trained.")

    def separate(self, observation: Observation) -> Prediction:
        """Estimate the layers. Call it through `methods.inference.separate`, which handles any size."""
        raise NotImplementedError

    def prepare_training(self) -> None:
        """Load loss networks and pretrained initial weights. Called once, before any checkpoint is restored."""

    def external_files(self) -> list[Path]:
        """The files and folders that `configure_model` reads. A study's results go stale when they change."""
        return []

    def caveats(self) -> list[str]:
        """Sentences that must accompany every result, such as that a backbone is a stand-in."""
        return []

    def parameter_groups(self) -> list[dict[str, Any]]:
        """The optimiser's parameter groups. A group's `lr_scale` multiplies the configured learning rate."""
        return [{"params": [parameter for parameter in self.parameters() if parameter.requires_grad]}]

    def parameter_counts(self) -> tuple[int, int]:
        """(trained, total) parameters of what inference runs. It needs no weights, and works on the meta device."""
        used = [tensor for name, tensor in self.named_parameters() if not _within(name, self.training_modules)]
        return sum(tensor.numel() for tensor in used if tensor.requires_grad), sum(tensor.numel() for tensor in used)

    @property
    def progress(self) -> float:
        """The share of the run's updates that is done."""
        return self.trainer.global_step / self.trainer.max_steps if self._trainer else 0.0

    def training_step(self, batch: Batch, batch_idx: int) -> Tensor:
        # Dropout and other users of the global generator also resume exactly, and differ between ranks.
        torch.manual_seed(derive_seed(batch.seeds[0], "global"))
        terms = self.losses(batch)
        loss = torch.stack([term.float() for term in terms.values()]).sum()
        logged = {"train/loss": loss} | {f"train/{name}": term for name, term in terms.items()}
        self.log_dict(logged, batch_size=len(batch.seeds))
        return loss

    def validation_step(self, *_: Any) -> None:
        """Lightning only runs a loop whose step exists. The scoring callback does the work."""

    def test_step(self, *_: Any) -> None:
        """See `validation_step`."""

    def configure_optimizers(self) -> OptimizerLRScheduler:
        return self.make_optimizer(self)

    def clip_gradients(
        self, optimizer: Optimizer, gradient_clip_val: float | None = None, gradient_clip_algorithm: str | None = None
    ) -> None:
        """Lightning refuses to clip for a fused optimiser in mixed precision, though only fp16 scales gradients."""
        if gradient_clip_val and self.trainer.precision == "bf16-mixed" and gradient_clip_algorithm != "value":
            self.trainer.precision_plugin.clip_grad_by_norm(optimizer, gradient_clip_val)
        else:
            super().clip_gradients(optimizer, gradient_clip_val, gradient_clip_algorithm)

    def state_dict(self, *args: Any, **kwargs: Any) -> Any:
        state = super().state_dict(*args, **kwargs)
        for name in [name for name in state if _within(name, self.unsaved_modules)]:
            del state[name]
        return state

    def load_state_dict(self, state_dict: Mapping[str, Any], strict: bool = True, assign: bool = False) -> Any:
        """Load strictly, but for the modules that are declared to be absent."""
        try:
            keys = super().load_state_dict(state_dict, strict=False, assign=assign)
        except RuntimeError as error:
            raise UserError(f"The weights do not fit this {type(self).__name__}: {str(error)[:600]}") from error
        missing = [key for key in keys.missing_keys if not _within(key, self.unsaved_modules + self.training_modules)]
        unexpected = [key for key in keys.unexpected_keys if not _within(key, self.training_modules)]
        if strict and (missing or unexpected):
            raise UserError(
                f"The weights do not fit this {type(self).__name__}: {len(missing)} missing {missing[:3]}, "
                f"{len(unexpected)} unexpected {unexpected[:3]}. Check that the model's settings are the file's."
            )
        return keys


def _within(key: str, modules: tuple[str, ...]) -> bool:
    return key.startswith(tuple(f"{module}." for module in modules))
