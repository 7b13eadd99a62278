"""What every method implements, and the LightningModule that this makes of it."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any, ClassVar, Literal, Self, get_args

import torch
from lightning.pytorch.utilities.model_helpers import is_overridden
from lightning.pytorch.utilities.types import LRSchedulerTypeUnion, OptimizerLRScheduler
from torch import Tensor, nn
from torch.optim import Optimizer
from torch.optim.lr_scheduler import ReduceLROnPlateau

from sirr_bench._system.hardware import Precision
from sirr_bench.batch import Batch, Observation, Prediction, as_images
from sirr_bench.checkpoints.module import CheckpointedModule, within
from sirr_bench.config.files import Config
from sirr_bench.config.recording import plain
from sirr_bench.data.module import has_validation
from sirr_bench.data.randomness import derive_seed
from sirr_bench.errors import UserError, require
from sirr_bench.evaluation.identity import pixel_fingerprint
from sirr_bench.evaluation.loop import LoopScorer
from sirr_bench.evaluation.options import ScoringOptions
from sirr_bench.methods import inference, optimization
from sirr_bench.methods.norms import train_layer_norms_in_float32
from sirr_bench.methods.optimization import DEFAULT_OPTIMIZER, LRSchedulerCallable, OptimizerCallable
from sirr_bench.training.schedule import Schedule

#: What a method scores unless it is given others. They need no download.
PLAIN_METRICS = ("psnr", "ssim")


class Method(CheckpointedModule):
    """A reflection removal method: subclasses write `losses` and `separate`, and pass further keywords on to this.

    Constructors read no files. Pretrained parts load in `configure_model`, which may be called more than once, if
    inference needs them from outside the checkpoint, and otherwise in `prepare_training`.

    Args:
        optimizer: From parameters to an optimiser, as `partial(torch.optim.AdamW, lr=1e-3)`. By default Adam at 1e-4.
        lr_scheduler: From that optimiser to a scheduler, or a `Schedule`.
        lr_scheduler_interval: When it steps. By default as torch's docs have it, which for most is each epoch.
        learning_rate: In place of the optimiser's own. Lightning's `Tuner.lr_find` sets it.
        metrics: What validation and testing score: names and torchmetrics' objects, or `ScoringOptions` for another
            protocol. By default PSNR and SSIM.
    """

    #: `separate` is only given images whose sides are multiples of this, and at least `smallest_side`.
    size_multiple: int = 1
    smallest_side: int = 1
    #: It enlarges smaller images to this side itself, so they take no less memory.
    enlarges_to: int = 0
    #: Larger images are separated in overlapping tiles of this side by `predict`. None: the method never is.
    tile_size: int | None = 1024
    #: The same for validation and testing. Tiles change the scores, so none are used unasked.
    scoring_tile_size: int | None = None
    #: The flips over which validation and testing average.
    scoring_flips: inference.Flips | None = None
    #: Whether it takes any size, leaves its input as it is, and holds nothing but its answer at full size. A large
    #: photograph then needs neither tiles nor a padded copy.
    works_on_small_copies: ClassVar[bool] = False
    #: How the weights and the mixtures lie in memory. Code that calls `view` on features needs `contiguous_format`.
    memory_format: torch.memory_format = torch.channels_last
    #: Whether `separate` reads the observation's prompts.
    reads_prompts: ClassVar[bool] = False
    #: A ceiling is no method: it is handed the ground truth in the mixture's place, and is never ranked.
    is_ceiling: ClassVar[bool] = False
    #: Whether it only runs weights that were trained elsewhere, which its settings name.
    is_inference_only: ClassVar[bool] = False

    #: The scores of the validation or test loop, for callbacks. It exists while a Trainer runs.
    scorer: LoopScorer

    def __init__(
        self,
        *,
        optimizer: OptimizerCallable | None = None,
        lr_scheduler: LRSchedulerCallable | Schedule | None = None,
        lr_scheduler_interval: Literal["step", "epoch"] | None = None,
        learning_rate: float | None = None,
        metrics: Sequence[Any] | ScoringOptions | None = None,
    ) -> None:
        super().__init__()
        require(
            not isinstance(optimizer, Optimizer),
            "Give the optimizer as a function of the parameters, such as partial(torch.optim.AdamW, lr=1e-3).",
        )
        # The names `optimizer`, `lr_scheduler` and `metrics` are left to subclasses, which often have their own.
        self.optimizer_factory, self.learning_rate = optimizer, learning_rate
        self.scheduler_factory, self.lr_scheduler_interval = lr_scheduler, lr_scheduler_interval
        self.chosen_metrics = metrics
        #: The metric that ReduceLROnPlateau and `fit`'s best.ckpt follow, if not the first column of its tables.
        self.select_by: str | None = None
        self._plateau: ReduceLROnPlateau | None = None
        self._is_prepared = False
        self._always_evaluating: list[str] = []  # the submodules that were in evaluation mode while it trained
        self._may_have_unreached = True
        self._compile_options: dict[str, Any] | None = None

    # What a subclass writes.

    def losses(self, batch: Batch) -> dict[str, Tensor]:
        """The weighted loss terms by name. Each is logged, and their sum is minimised."""
        raise UserError(f"{type(self).__name__} cannot be trained.")

    def separate(self, observation: Observation) -> Prediction:
        """Estimate the layers. Callers call the method itself, which handles any size."""
        raise NotImplementedError

    def prepare_training(self) -> None:
        """Load loss networks and pretrained initial weights. Called once, before any checkpoint is restored."""

    def external_files(self) -> list[Path]:
        """The files and folders that `configure_model` reads. A study's results go stale when they change."""
        return []

    def pretrained_digests(self) -> dict[str, str]:
        """By the setting that names them, the SHA-256 of weights that it has loaded. Results record them."""
        return {}

    def require_runnable(self) -> None:
        """Raise `UserError` if it lacks a library or a device. Called before anything is downloaded for it."""

    def training_weights(self) -> dict[str, Callable[[], object]]:
        """By name, a function that finds or downloads each file that `prepare_training` reads, without loading it."""
        return {}

    def caveats(self) -> list[str]:
        """Sentences that must accompany every result, such as that a backbone is a stand-in."""
        return []

    def parameter_groups(self) -> list[dict[str, Any]]:
        """The optimiser's parameter groups. A group's `lr_scale` multiplies the configured learning rate."""
        return [{"params": [parameter for parameter in self.parameters() if parameter.requires_grad]}]

    def parameter_counts(self) -> tuple[int, int]:
        """(trained, total) parameters of what inference runs. It needs no weights, and works on the meta device."""
        used = [tensor for name, tensor in self.named_parameters() if not within(name, self.training_modules)]
        return sum(tensor.numel() for tensor in used if tensor.requires_grad), sum(tensor.numel() for tensor in used)

    def compiled_parts(self) -> list[nn.Module]:
        """What `compile` compiles. By default the outermost submodules that have a `forward`, but training's own."""
        children = (child for name, child in self.named_children() if name not in self.training_modules)
        return [part for child in children for part in _callable_parts(child)]

    # Inference.

    def forward(
        self,
        mixture: Tensor,
        prompt: str | Sequence[str] = "",
        negative_prompt: str | Sequence[str] = "",
        *,
        seed: int = 0,
        tile: int | None = None,
    ) -> Prediction:
        """Separate N×3×H×W mixtures in [0, 1], of any size. The layers are on the mixture's device.

        They have gradients, and are not clipped to [0, 1], only within a training step.

        Args:
            mixture: The images.
            prompt: What is behind the glass, for all images or for each, if the method reads language.
            negative_prompt: What is reflected.
            seed: It decides the noise of diffusion methods.
            tile: Separate larger images in tiles of this side. By default `tile_size`; 0 for never.
        """
        mixture = as_images(mixture)
        count = len(mixture)
        prompts, negative = ([text] * count if isinstance(text, str) else [*text] for text in (prompt, negative_prompt))
        require(len(prompts) == len(negative) == count, f"Give one prompt, or one for each of the {count} images.")
        self.require_language(*prompts, *negative)
        observation = Observation(mixture, [derive_seed(seed, "")] * count, prompts, negative)
        if torch.is_grad_enabled() and (trainer := self._attached_trainer()) and trainer.training:
            return inference.separate_whole(self, observation)
        self.prepare()
        found = inference.separate(self, observation, tile=self.tile_size if tile is None else tile)
        reflection = None if found.reflection is None else found.reflection.to(mixture.device)
        return replace(found, transmission=found.transmission.to(mixture.device), reflection=reflection)

    def require_language(self, *prompts: str | None) -> None:
        require(
            self.reads_prompts or not any(prompts),
            f"{type(self).__name__} does not read language. Leave out the prompt and the negative prompt.",
        )

    def require_trainable(self) -> None:
        require(
            not self.is_inference_only,
            f"{type(self).__name__} is for inference only: it runs released weights, and cannot be trained here. "
            "Give its config to `test` or `predict`.",
        )

    def predict_step(self, batch: Any, batch_idx: int, dataloader_idx: int = 0) -> Prediction:
        """For a `Batch`, a tensor of mixtures, or a sequence that starts with one."""
        if isinstance(batch, Batch):
            return inference.separate(self, self._seeded(batch).observation(), tile=self.tile_size)
        return self(batch[0] if isinstance(batch, list | tuple) else batch)

    @torch.inference_mode(False)  # or weights that are loaded here could never be trained
    def prepare(self, *, for_training: bool = False) -> None:
        """Load the frozen parts. A Trainer and `forward` call this themselves."""
        if for_training:
            self.require_trainable()
        self.configure_model()
        if for_training and not self._is_prepared:
            with self.keeping_loaded_weights():
                self.prepare_training()
            train_layer_norms_in_float32(self)
            self._is_prepared = True
        for tensor in (*self.parameters(), *self.buffers()):  # `Module.to` would fail on a 3D convolution
            if tensor.ndim == 4:
                tensor.data = tensor.data.to(memory_format=self.memory_format)

    def compile(self, **options: Any) -> None:
        """Compile its networks in place, with `torch.compile`'s options. The names of its weights stay as they are.

        Seeding, padding, tiling, samplers' loops and losses stay eager, which leaves each network one whole graph.
        """
        self.prepare()
        self._compile_options = options
        for part in self.compiled_parts():
            part.compile(**options)

    def setup(self, stage: str) -> None:
        known = get_args(Precision)
        require(self.trainer.precision in known, f"The Trainer's precision must be one of {', '.join(known)}.")
        self.prepare(for_training=stage == "fit")
        if self._compile_options is not None:  # a spawned rank is sent a copy, and torch's copies are not compiled
            self.compile(**self._compile_options)
        if stage == "fit" and not self.training:  # as `load_model` leaves it
            self.train()
            for name in self._always_evaluating:
                self.get_submodule(name).training = False
        if stage != "predict" and (stage != "fit" or self.trainer.limit_val_batches):
            self.scorer = LoopScorer(self.scoring, self.trainer.strategy.root_device, self.trainer.world_size)

    def train(self, mode: bool = True) -> Self:
        if self.training and not mode:
            self._always_evaluating = [name for name, module in self.named_modules() if not module.training]
        return super().train(mode)

    def teardown(self, stage: str) -> None:
        vars(self).pop("scorer", None)

    # Training.

    @property
    def progress(self) -> float:
        """The share of the run's updates that is done."""
        return self.global_step and self.global_step / self.trainer.estimated_stepping_batches

    def training_step(self, batch: Any, batch_idx: int) -> Tensor:
        if isinstance(batch, Batch) and batch.seeds:  # dropout then also resumes exactly, and differs between ranks
            torch.manual_seed(derive_seed(batch.seeds[0], "global"))
        else:
            batch = self._seeded(batch, int(torch.randint(2**62, ())), self.global_rank)
        terms = self.losses(batch)
        loss = torch.stack([term.float() for term in terms.values()]).sum()
        logged: dict[str, Any] = {f"train/{name}": term for name, term in terms.items()}
        logged["train/learning_rate"] = torch.as_tensor(self.trainer.optimizers[0].param_groups[0]["lr"])
        self.log_dict(logged | {"train/loss": loss}, batch_size=len(batch.seeds))
        # With `prog_bar=True`, Lightning would wait for a GPU in every step.
        if loss.is_cpu or batch_idx % max(1, self.trainer.log_every_n_steps) == 0:  # type: ignore[attr-defined]
            self.trainer.progress_bar_metrics["train/loss"] = loss.item()
        if self.trainer.world_size > 1 and self._may_have_unreached:  # DDP waits for a gradient of every parameter
            spare = optimization.unreached(loss, self.parameters())
            self._may_have_unreached = bool(spare)
            loss = loss + 0 * sum(parameter.sum() for parameter in spare)
        return loss

    def configure_optimizers(self) -> OptimizerLRScheduler:
        optimizer = self.build_optimizer(self.trainer.precision)
        if self.scheduler_factory is None or self.scheduler_factory == Schedule():
            return optimizer
        settings: Any
        if isinstance(self.scheduler_factory, Schedule):
            settings = {"scheduler": self.scheduler_factory.scheduler(optimizer, self.trainer), "interval": "step"}
            return {"optimizer": optimizer, "lr_scheduler": settings}
        scheduler = self.scheduler_factory(optimizer)
        settings = {
            "scheduler": scheduler,
            "interval": self.lr_scheduler_interval or optimization.usual_interval(scheduler),
        }
        if isinstance(scheduler, ReduceLROnPlateau):
            settings["monitor"] = getattr(scheduler, "monitor", "train/loss")  # Lightning's subclass names its own
            if not hasattr(scheduler, "monitor"):  # torch's follows our metric, at each validation
                data = self.trainer.datamodule  # type: ignore[attr-defined]
                validates = self.trainer.enable_validation and (data is None or has_validation(data))
                require(validates, "ReduceLROnPlateau follows validation, and this run has none.")
                metric = self.scoring.catalog[self.selecting_metric]
                optimization.aim(scheduler, higher_is_better=metric.higher_is_better)
                self._plateau = scheduler
        return {"optimizer": optimizer, "lr_scheduler": settings}

    def build_optimizer(self, precision: str) -> Optimizer:
        optimizer = optimization.make_optimizer(
            self.optimizer_factory or DEFAULT_OPTIMIZER, self.parameter_groups(), precision
        )
        for group in optimizer.param_groups:
            if self.learning_rate is not None or "lr_scale" in group:
                group["lr"] = group.get("lr_scale", 1) * (
                    group["lr"] if self.learning_rate is None else self.learning_rate
                )
        return optimizer

    def run_sections(self) -> Config:
        optimizer = partial(self.optimizer_factory or DEFAULT_OPTIMIZER)
        if self.learning_rate is not None:
            optimizer = partial(optimizer, lr=self.learning_rate)
        sections: Config = {"optimizer": optimizer, "validation": {"metrics": self.scoring.metrics}}
        if self.optimizer_factory is None and is_overridden("configure_optimizers", self, Method):
            sections["optimizer"] = None
        if isinstance(self.scheduler_factory, Schedule):
            sections["schedule"] = self.scheduler_factory
        elif self.scheduler_factory:
            sections |= {
                "lr_scheduler": partial(self.scheduler_factory),
                "lr_scheduler_interval": self.lr_scheduler_interval,
            }
        return plain(sections)

    def lr_scheduler_step(self, scheduler: LRSchedulerTypeUnion, metric: Any) -> None:
        if scheduler is not self._plateau:
            super().lr_scheduler_step(scheduler, metric)

    def clip_gradients(
        self, optimizer: Optimizer, gradient_clip_val: float | None = None, gradient_clip_algorithm: str | None = None
    ) -> None:
        """Lightning refuses to clip for a fused optimiser in mixed precision, though only fp16 scales gradients."""
        plugin = self.trainer.precision_plugin
        if gradient_clip_val and self.trainer.precision == "bf16-mixed":
            clip = plugin.clip_grad_by_value if gradient_clip_algorithm == "value" else plugin.clip_grad_by_norm
            clip(optimizer, gradient_clip_val)
        else:
            super().clip_gradients(optimizer, gradient_clip_val, gradient_clip_algorithm)

    # Validation and testing.

    @property
    def scoring(self) -> ScoringOptions:
        if not isinstance(self.chosen_metrics, ScoringOptions):
            self.chosen_metrics = ScoringOptions(metrics=self.chosen_metrics or PLAIN_METRICS)
        return self.chosen_metrics

    @property
    def selecting_metric(self) -> str:
        return self.select_by or self.scoring.names[0]

    def on_validation_epoch_start(self) -> None:
        self.scorer.start()

    def validation_step(self, batch: Any, batch_idx: int, dataloader_idx: int = 0) -> Any:
        """Returns the `Prediction`, for callbacks."""
        is_training = self.trainer.state.fn == "fit"
        separate = partial(
            inference.separate, self, tile=self.scoring_tile_size, flips=self.scoring_flips, is_training=is_training
        )
        batch = self._seeded(batch)
        loaders = self.trainer.test_dataloaders if self.trainer.testing else self.trainer.val_dataloaders
        if not batch.dataset and isinstance(loaders, dict | list | tuple) and len(loaders) > 1:
            batch = replace(
                batch, dataset=str([*loaders][dataloader_idx] if isinstance(loaders, dict) else dataloader_idx)
            )
        return self.scorer.score(batch, separate, is_ceiling=self.is_ceiling)

    def on_validation_epoch_end(self) -> None:
        scores = self._log_scores("val")
        if self.trainer.state.fn == "fit" and not self.trainer.sanity_checking and scores:
            self.note_validation(list(map(pixel_fingerprint, self.scorer.summaries.datasets.values())))
            if self._plateau:
                self._plateau.step(scores[f"val/{self.selecting_metric}"])

    def on_test_epoch_start(self) -> None:
        self.scorer.start()

    def test_step(self, batch: Any, batch_idx: int, dataloader_idx: int = 0) -> Any:
        return Method.validation_step(self, batch, batch_idx, dataloader_idx)

    def on_test_epoch_end(self) -> None:
        self._log_scores("test")

    def _log_scores(self, prefix: str) -> dict[str, float]:
        scores = self.scorer.finish(prefix)
        for name, score in scores.items():
            # Every rank has the same scores, so taking their maximum changes nothing. Lightning warns if none is taken.
            shown = name == f"val/{self.selecting_metric}"
            self.log(name, score, prog_bar=shown, sync_dist=True, reduce_fx="max")
        return scores

    def _seeded(self, batch: Any, *step: int) -> Batch:
        """A user's own loader may also yield (mixture, transmission[, reflection]), or a mapping with those names."""
        if not isinstance(batch, Batch):
            require(isinstance(batch, dict | list | tuple), "A loader must yield a Batch, or (mixture, transmission).")
            batch = Batch.of(**batch) if isinstance(batch, dict) else Batch.of(*batch)
        rows = range(len(batch.mixture))
        return batch if batch.seeds else replace(batch, seeds=[derive_seed(*step, row * bool(step)) for row in rows])


def _callable_parts(module: nn.Module) -> Iterator[nn.Module]:
    if type(module).forward is nn.Module.forward:
        for child in module.children():
            yield from _callable_parts(child)
    else:
        yield module
