"""From a study to its jobs. Every row is checked here, before anything trains."""

from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path

from sirr_bench._system.environment import data_root, places
from sirr_bench._system.hardware import default_device, describe
from sirr_bench.checkpoints.format import Checkpoint, checkpoint_path
from sirr_bench.config.files import Config, merge
from sirr_bench.config.settings import build, resolve
from sirr_bench.data.module import ReflectionData
from sirr_bench.data.sets.samples import ImageSet
from sirr_bench.errors import UserError, require
from sirr_bench.evaluation.folders import find_predictions
from sirr_bench.evaluation.options import ScoringOptions
from sirr_bench.evaluation.summary import require_distinct_names
from sirr_bench.methods.base import Method
from sirr_bench.studies.definition import Study, Variant
from sirr_bench.studies.fingerprints import Fingerprints, key_of
from sirr_bench.studies.steps import Costing, Scoring, Step, Testing, Training
from sirr_bench.training.fit import prepare_fit
from sirr_bench.training.run_folder import last_checkpoint
from sirr_bench.training.trainer import make_ready, make_trainer

# Settings that say where and how visibly a run happens. The data's contents stand in for their places.
_INCIDENTAL = {
    "": ("name", "wandb", "save_every", "init_weights"),
    "data": ("root", "pairs", "photos", "test", "workers"),
    "trainer": ("enable_progress_bar", "log_every_n_steps"),
}
_HARDWARE = ("accelerator", "devices", "precision", "enable_progress_bar")


@dataclass
class Job:
    """A training run, if there is one, and all that is measured on it."""

    label: str
    training: Training | None = None
    measurements: dict[Path, Step] = field(default_factory=dict)

    @property
    def steps(self) -> list[Step]:
        return [*([self.training] if self.training else []), *self.measurements.values()]


@dataclass
class PlannedRow:
    note: str
    measurements: list[Step]  # one a seed


class Plan:
    def __init__(self, study: Study, store: Path) -> None:
        self.study, self.store = study, store
        self.root = data_root(study.overrides.get("data", {}).get("root"))
        self.rows: dict[str, PlannedRow] = {}
        self._jobs: dict[Path, Job] = {}
        self._fingerprints = Fingerprints()
        self._evaluation_key = "" if study.cost_size else self._check_evaluation()
        faults = []
        for name, variant in study.variants.items():
            try:
                study.published(variant)
                if not variant.skip:
                    self.rows[name] = self._plan_row(name, variant)
            except UserError as error:
                faults.append(f"{name}: {error}")
        require(not faults, "\n".join([f"Nothing was run, since {len(faults)} of the rows cannot be.", *faults]))

    @property
    def jobs(self) -> list[Job]:
        return list(self._jobs.values())

    @cached_property
    def _sets(self) -> list[ImageSet]:
        require(self.study.test, "The study has no `test` sets.")
        return ReflectionData(self.root and str(self.root), test=self.study.test).test_sets  # type: ignore[arg-type]

    def _check_evaluation(self) -> str:
        """All that a result depends on besides the method."""
        study = self.study
        scoring = ScoringOptions(study.protocol, study.metrics, study.reflection_truth)
        require_distinct_names(self._sets)
        for images in self._sets:
            require(
                not study.needs_captions or any(sample.prompt or sample.negative_prompt for sample in images.samples),
                f"{images.name} has no captions, so all rows of this study would be equal. "
                f"Put a captions.csv in {images.folder}, or choose other sets by --test.",
            )
        return key_of([self._fingerprints.of_set(images) for images in self._sets], scoring.identity())

    def _plan_row(self, name: str, variant: Variant) -> PlannedRow:
        overrides = merge(self.study.overrides, variant.overrides)
        require(
            "seed" not in overrides and "test" not in overrides.get("data", {}),
            "Seeds and test sets are the same for all rows: set the study's `seeds` and `test`, not an override.",
        )
        if self.study.cost_size:
            return PlannedRow("", [self._plan_cost(name, variant, self.study.cost_size)])
        if variant.predictions:
            return PlannedRow("folder of outputs", [self._plan_outputs(name, variant.predictions, variant.pattern)])
        if variant.checkpoint:
            checkpoint = Checkpoint.read(self._locate(checkpoint_path(variant.checkpoint)))
            saved = {"model": checkpoint.origin.config["model"]}
            config = resolve(merge(saved, _without_model(self.study.overrides), variant.overrides))
            method = build(config).model
            make_ready(method, checkpoint)
            return PlannedRow("checkpoint as it is", [self._plan_test(name, config, method, checkpoint.path)])
        base = self.study.base_config(variant)
        config = merge(base, variant.overrides)
        if initial := variant.init_weights or config.get("init_weights"):
            config["init_weights"] = str(self._locate(checkpoint_path(initial)).absolute())
        config = resolve(config)
        method = build(config).model
        method.configure_model()
        if not any(tensor.requires_grad for tensor in method.parameters()):
            return PlannedRow("nothing to train", [self._plan_test(name, config, method, None)])
        trainings = self._plan_trainings(name, config, base, method)
        tests = [self._plan_test(name, config, method, last_checkpoint(each.folder), each) for each in trainings]
        return PlannedRow("fine-tuned" if initial else "trained from scratch", tests)

    def _plan_trainings(self, name: str, config: Config, base: Config, method: Method) -> list[Training]:
        """One run a seed. Inference settings are no part of it: validation uses the base's."""
        given, inference = config["model"].get("init_args", {}), method.inference_settings
        trained = {key: value for key, value in given.items() if key not in inference}
        identity = _without_incidentals(config) | {"model": config["model"] | {"init_args": trained}, "seed": None}
        key = key_of(
            self._fingerprints.of_settings(identity),
            self._fingerprints.of_trees(method.external_files()),
            self._fingerprints.of_training_data(build(config).data),
            self._fingerprints.of_files([config["init_weights"] and Path(config["init_weights"])]),
        )
        inherited = merge(base, {"model.class_path": config["model"]["class_path"]})["model"].get("init_args", {})
        model = config["model"] | {
            "init_args": trained | {key: inherited[key] for key in inference if key in inherited}
        }
        trainings = []
        for seed in self.study.seeds:
            folder = self.store / f"{key}-seed{seed}"
            if folder not in self._jobs:
                run = merge(config | {"model": model}, {"name": name, "seed": seed, "wandb.group": self.study.name})
                training = Training(folder, run)
                if not training.is_done:
                    training.ranks = _check_training(run)
                self._jobs[folder] = Job(f"{name}, seed {seed}", training)
            trainings.append(self._jobs[folder].training)
        return [training for training in trainings if training]

    def _plan_test(
        self, name: str, config: Config, method: Method, checkpoint: Path | None, training: Training | None = None
    ) -> Step:
        hardware = {key: value for key, value in config["trainer"].items() if key in _HARDWARE}
        data = {"root": self.root and str(self.root), "test": self.study.test}
        tested = {"name": name, "model": config["model"], "data": data, "trainer": hardware}
        weights = (
            None if training else self._fingerprints.of_trees([*method.external_files(), *filter(None, [checkpoint])])
        )
        model = self._fingerprints.of_settings(config["model"])
        key = key_of(self._evaluation_key, model, hardware.get("precision"), weights)
        step = Testing((training.folder if training else self.store) / "results" / key, tested, checkpoint, self.study)
        if not step.is_done:
            step.ranks = make_trainer(build(tested).trainer).num_devices
        return self._add(name, step, training)

    def _plan_outputs(self, name: str, given: str, pattern: str) -> Step:
        folder = self._locate(given)
        files = self._fingerprints.of_files(find_predictions(self._sets, folder, pattern).values())
        out = self.store / "results" / key_of(self._evaluation_key, files)
        return self._add(name, Scoring(out, name, folder, pattern, self.root, self.study))

    def _plan_cost(self, name: str, variant: Variant, size: int) -> Step:
        config = resolve(merge(self.study.base_config(variant), variant.overrides))
        key = key_of(self._fingerprints.of_settings(config["model"]), size, describe(default_device()))
        step = Costing(self.store / "costs" / key, config["model"], size)
        if not step.is_done:
            build(config).model.configure_model()
        return self._add(name, step)

    def _add(self, name: str, step: Step, training: Training | None = None) -> Step:
        job = self._jobs.setdefault((training or step).folder, Job(name))
        return job.measurements.setdefault(step.folder, step)

    def _locate(self, given: str | Path) -> Path:
        tried = places(given, self.root)
        found = [place for place in tried if place.exists()]
        require(found, f"There is no {' or '.join(map(str, tried))}. `sirr-bench weights import` makes checkpoints.")
        return found[0]


def _check_training(config: Config) -> int:
    """Build all that the run needs, and give its number of ranks."""
    run, trainer, _ = prepare_fit(resolve(config))
    run.model.configure_optimizers()
    return trainer.num_devices


def _without_model(config: Config) -> Config:
    return {key: value for key, value in config.items() if key != "model"}


def _without_incidentals(config: Config, section: str = "") -> Config:
    return {
        key: _without_incidentals(value, key) if not section and key in _INCIDENTAL else value
        for key, value in config.items()
        if key not in _INCIDENTAL[section]
    }
