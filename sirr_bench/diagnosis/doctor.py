"""`sirr_bench.doctor`: which checks run, and in what surroundings. This process does without torch."""

import os
import pickle
import re
import sys
import tempfile
from collections.abc import Iterator, Sequence
from contextlib import closing
from dataclasses import dataclass, replace
from pathlib import Path
from typing import TYPE_CHECKING, Any

from tqdm import tqdm

from sirr_bench._system.environment import cache_folder
from sirr_bench.config.files import as_list, shipped_named
from sirr_bench.diagnosis.privacy import public
from sirr_bench.diagnosis.report import Diagnosis, Finding
from sirr_bench.diagnosis.worker import Failure, Refusal, Worker
from sirr_bench.errors import UserError, require

if TYPE_CHECKING:
    from sirr_bench.config.settings import ConfigSource

TIMEOUT = 180
_METHODS = """Methods against float64 on the CPU (relative error of the outputs / of all gradients)
Half precision blurs gradients behind many ReLUs on any machine, so each torch call is also checked alone."""
#: What would make a worker a rank of the caller's job.
_OF_LAUNCHERS = re.compile(r"(SLURM|TORCHELASTIC|OMPI|PMI|LSB|JSM|MASTER)_.*|(\w+_)?(RANK|WORLD_SIZE)")


@dataclass(frozen=True)
class Request:
    """A run of the user's, as they gave it: only a worker can parse it."""

    config: "ConfigSource"
    sections: dict[str, Any]
    arguments: Sequence[str] = ()


@dataclass(frozen=True)
class Check:
    section: str
    name: str
    function: str  # in this package. It takes the name and the arguments, and returns findings
    arguments: tuple[Any, ...] = ()
    patience: int = 1  # in timeouts


def doctor(
    config: "ConfigSource" = None, *, only: list[str] | str | None = None, timeout: float = TIMEOUT, **sections: Any
) -> Diagnosis:
    """Check this machine, offline and in other processes, as `sirr-bench doctor` does.

    Args:
        config: A run, as `fit` takes it. Its peak memory and time are measured, and its method is checked too.
        only: The parts to check, if not all: methods, a method's folder such as rddm, metrics, resume, ranks,
            inventory, config.
        timeout: Seconds after which a check counts as hung. Measuring a run may take five times as long.
        sections: Settings laid over the config's, as for `fit`.
    """
    return examine(Request(config, sections) if config or sections else None, only, timeout)


def examine(request: Request | None, only: list[str] | str | None, timeout: float) -> Diagnosis:
    parts = as_list(only)
    known = ["methods", *shipped_named("debug.yaml"), "metrics", "resume", "ranks", "inventory", "config"]
    for part in parts:
        require(part in known, f"There is no check called {part}. Choose from {', '.join(known)}.")
    require(request or "config" not in parts, "There is no run to check. Give its --config.")
    require(0 < timeout < 1e6, f"The timeout must be a positive number of seconds, not {timeout}.")
    with (
        tempfile.TemporaryDirectory(prefix="sirr-bench-", ignore_cleanup_errors=True) as scratch,
        closing(Worker(Path(scratch), _environment(Path(scratch)))) as worker,
    ):
        folders = {Path(scratch, "cache"): str(cache_folder()), Path(scratch): "<temporary>"}
        findings = [
            replace(each, text=public(each.text, folders))
            for each in _findings(worker, request, parts or known, timeout)
        ]
    return Diagnosis(findings)


def _findings(worker: Worker, request: Request | None, parts: Sequence[str], timeout: float) -> Iterator[Finding]:
    def run(check: Check) -> list[Finding]:
        function = f"{__package__}.{check.function}"
        try:
            found = worker.call(check.patience * timeout, function, check.name, *check.arguments)
        except Failure as failure:
            if isinstance(failure, Refusal) and check.function == "own_run:read":
                raise UserError(str(failure)) from None
            found = [Finding(check.name, str(failure), "FAULT")]
        return [replace(finding, section=check.section) for finding in found]

    if request:  # a mistake in it is told before the long checks
        yield from run(Check("The run", "config", "own_run:read", (_sendable(request),)))
    yield from run(Check("Machine", "software", "machine:describe"))
    try:
        devices = worker.call(timeout, f"{__package__}.machine:devices")
    except Failure as failure:
        devices = {"cpu": ["32-true"]}
        yield Finding("devices", str(failure), "FAULT", "Machine")
    checks = [check for names, check in _checks(request, devices) if not names.isdisjoint(parts)]
    for check in (progress := tqdm(checks, leave=False, unit="check", disable=None)):
        progress.set_description(check.name)
        yield from run(check)


def _checks(request: Request | None, devices: dict[str, list[str]]) -> Iterator[tuple[set[str], Check]]:
    """Each with the parts that it belongs to."""
    if request:  # first, so that the worker's peak memory is the run's
        yield {"config"}, Check("The run", "cost", "own_run:measure", (request,), patience=5)
        for device, formats in devices.items():
            yield {"config"}, Check("The run", f"method on {device}", "own_run:check", (request, device, formats), 5)
    yield {"inventory"}, Check("Weights, sets and logins (what is absent is no fault)", "inventory", "inventory:take")
    for name, path in shipped_named("debug.yaml").items():
        for device, formats in devices.items():
            arguments = (path, device, formats)
            yield {"methods", name}, Check(_METHODS, f"{name} on {device}", "methods:check", arguments)
    yield {"metrics"}, Check("Metrics", "known values", "metrics:check_known_values")
    for device in devices:
        yield {"metrics"}, Check("Metrics", f"networks on {device}", "metrics:check_networks", (device,))
    yield {"resume"}, Check("Training", "resume", "training:check_resume")
    yield {"ranks"}, Check("Training", "two ranks", "training:check_ranks")


def _sendable(request: Request) -> Request:
    advice = "The checks run in another process, so a run's classes and functions must be in an importable module."
    try:
        require(b"__main__" not in pickle.dumps(request), advice)
    except (pickle.PicklingError, AttributeError, TypeError) as error:
        raise UserError(f"{advice} ({error})") from error
    return request


def _linked_cache(folder: Path) -> Path:
    """A cache with links to all that is in the user's, in which stand-ins can be made."""
    try:
        for entry in cache_folder().absolute().glob("*/*"):
            if entry.suffix != ".lock" and entry.parent.name != "demo-sets":
                (folder / entry.parent.name).mkdir(parents=True, exist_ok=True)
                (folder / entry.parent.name / entry.name).symlink_to(entry)
    except OSError:  # Windows allows links only in its developer mode
        return cache_folder()
    return folder


def _environment(scratch: Path) -> dict[str, str]:
    """Offline, and with all writes in `scratch`."""
    return {name: value for name, value in os.environ.items() if not _OF_LAUNCHERS.fullmatch(name)} | {
        "SIRR_BENCH_OFFLINE": "1",
        "HF_HUB_OFFLINE": "1",
        "WANDB_MODE": "disabled",
        "SIRR_BENCH_CACHE": str(_linked_cache(scratch / "cache")),
        "MPLCONFIGDIR": str(scratch / "matplotlib"),
        "TMPDIR": str(scratch),
        "PYTHONPATH": os.pathsep.join(map(os.path.abspath, sys.path)),
    }
