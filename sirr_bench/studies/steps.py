"""The pieces of work in a study. Each has a folder in the store, and is done once its last file is there."""

import json
import subprocess
import sys
from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import ClassVar

from sirr_bench._system.files import write_text
from sirr_bench.config.files import Config, write_config
from sirr_bench.config.settings import build
from sirr_bench.errors import require
from sirr_bench.evaluation.results import RESULTS_FILE
from sirr_bench.reporting.rows import Cost
from sirr_bench.studies.costs import measure_cost
from sirr_bench.studies.definition import Study
from sirr_bench.training.run_folder import best_checkpoint, last_checkpoint
from sirr_bench.training.signals import STOP_SIGNALS, STOPPED, handling

#: Runs a sirr-bench command in this process, and raises if it fails.
Command = Callable[[Sequence[str]], object]


@dataclass
class Step(ABC):
    folder: Path
    ranks: int = field(default=1, kw_only=True)

    last_file: ClassVar[str]

    @property
    def is_done(self) -> bool:
        return (self.folder / self.last_file).is_file()

    @abstractmethod
    def run(self, command: Command) -> None: ...

    def _call(self, command: Command, *words: object) -> None:
        """Lightning starts ranks by running the process's own command line again, so DDP needs a new process."""
        arguments = [*map(str, words), "--out", str(self.folder)]
        (command if self.ranks == 1 else _in_new_process)(arguments)

    def _config_option(self, config: Config) -> tuple[str, Path]:
        write_config(self.folder / "requested.yaml", config)
        return "--config", self.folder / "requested.yaml"


@dataclass
class Training(Step):
    config: Config

    last_file = "finished"

    def run(self, command: Command) -> None:
        if (last := last_checkpoint(self.folder)).exists():
            # The initial weights have done their work, and may since have moved.
            config = {key: value for key, value in self.config.items() if key != "init_weights"}
            self._call(command, "fit", *self._config_option(config), "--ckpt_path", last)
        else:
            best_checkpoint(self.folder).unlink(missing_ok=True)  # a kill fell between the run's first two saves
            self._call(command, "fit", *self._config_option(self.config))
        write_text(self.folder / self.last_file, "")


@dataclass
class Testing(Step):
    config: Config
    checkpoint: Path | None
    study: Study

    last_file = RESULTS_FILE

    def run(self, command: Command) -> None:
        weights = ("--ckpt_path", self.checkpoint) if self.checkpoint else ()
        self._call(command, "test", *self._config_option(self.config), *weights, *_scoring_options(self.study))


@dataclass
class Scoring(Step):
    name: str
    predictions: Path
    pattern: str
    root: Path | None
    study: Study

    last_file = RESULTS_FILE

    def run(self, command: Command) -> None:
        data = ("--dataset", json.dumps(self.study.test), *(("--data.root", self.root) if self.root else ()))
        outputs = (f"--predictions={self.predictions}", f"--pattern={self.pattern}", f"--name={self.name}")
        self._call(command, "score", *data, *outputs, *_scoring_options(self.study))


@dataclass
class Costing(Step):
    model: Config
    size: int

    last_file = "cost.json"

    def run(self, command: Command) -> None:
        cost = measure_cost(build({"model": self.model}).model, self.size)
        write_text(self.folder / self.last_file, json.dumps(asdict(cost)))

    def read(self) -> Cost:
        return Cost(**json.loads((self.folder / self.last_file).read_bytes()))


def _in_new_process(arguments: Sequence[str]) -> None:
    """A signal to stop is passed on, and stops this process too once the command has saved."""
    received = []

    def pass_on(number: int, _: object) -> None:
        received.append(number)
        process.send_signal(number)

    process = subprocess.Popen([sys.executable, "-m", "sirr_bench", *arguments])
    with process, handling(STOP_SIGNALS, pass_on):
        status = process.wait()
    if received:
        raise SystemExit(STOPPED)
    require(status == 0, f"`sirr-bench {arguments[0]}` ended with status {status}.")


def _scoring_options(study: Study) -> list[str]:
    """A killed step may have left the first of its two result files, hence --overwrite."""
    settings = {
        "protocol": study.protocol,
        "metrics": json.dumps(study.metrics),
        "reflection_truth": study.reflection_truth,
    }
    return [*(f"--{key}={value}" for key, value in settings.items()), "--overwrite"]
