"""The user's own run: what it lacks, what it would cost, and whether its method computes correctly."""

import math
import tempfile
from typing import Any

from lightning.pytorch import Trainer

from sirr_bench._system.environment import why_offline
from sirr_bench._system.hardware import reuse_freed_memory
from sirr_bench.config.sections import FIT
from sirr_bench.config.settings import Settings
from sirr_bench.diagnosis.doctor import Request
from sirr_bench.diagnosis.methods import Reference, late_in_the_run, prepared
from sirr_bench.diagnosis.report import Finding
from sirr_bench.diagnosis.stopwatch import MOST_UPDATES, Stopwatch
from sirr_bench.preflight import Needs
from sirr_bench.training.fit import fit
from sirr_bench.training.trainer import quietly

#: Each takes about 80 bytes in the comparison with float64, and more time than a check should.
MOST_PARAMETERS = 5e7
_DATA = ("photographs", "training pairs", "validation set")
#: By how the names of lacking things start: what takes their place in the measurement, at about the same cost.
_STAND_INS: dict[tuple[str, ...], tuple[str, dict[str, Any]]] = {
    _DATA: (
        "The demo's photographs stood in for its data.",
        {"data.photos": "demo-train", "data.synthetic_weight": 1, "data.pairs": None, "data.val": None},
    ),
    ("metrics",): ("Its metrics were left out.", {"validation.metrics": ["psnr"], "validation.select_by": None}),
}
#: One rank, which writes nothing elsewhere, and validates one sample at the end.
_BRIEFLY = {
    **dict.fromkeys(["trainer.profiler", "trainer.max_time", "trainer.min_steps", "trainer.min_epochs"]),
    **dict.fromkeys(["trainer.max_epochs", "trainer.val_check_interval", "trainer.check_val_every_n_epoch"]),
    **dict.fromkeys(["trainer.logger", "trainer.enable_checkpointing", "trainer.enable_progress_bar"], False),
    "trainer.strategy": "auto",
    "trainer.num_nodes": 1,
    "trainer.max_steps": MOST_UPDATES,
    "validation.every": MOST_UPDATES,
}


def read(_: str, request: Request) -> list[Finding]:
    """Raises for a mistake in the settings."""
    settings = _settings(request)
    settings.build("model"), settings.build("data")
    return []


@quietly()
def measure(name: str, request: Request) -> list[Finding]:
    settings = _settings(request)
    lacking = _lacking(settings)
    findings = [Finding("name", settings.name), Finding("lacks", "; ".join(lacking) or "nothing")]
    stand_ins = {x: y for x, y in _STAND_INS.items() if any(what.startswith(x) for what in lacking)}
    if "data" in settings.objects:
        stand_ins.pop(_DATA, None)
    if settings.build("model").is_inference_only:
        return [*findings, Finding(name, "The method is not trained here.", "skipped")]
    if not all(what.startswith(sum(stand_ins, ())) for what in lacking):
        return [*findings, Finding(name, "It cannot start without those. `fit` says how to get them.", "skipped")]
    given = settings.parsed.trainer
    planned = Trainer(accelerator=given.accelerator, devices=given.devices, num_nodes=given.num_nodes, barebones=True)
    stopwatch = Stopwatch(is_compiled=settings.parsed.compile)
    changes = _BRIEFLY | {key: value for _, values in stand_ins.values() for key, value in values.items()}
    changes |= {
        "trainer.callbacks": [stopwatch],
        "trainer.devices": planned.device_ids[:1] if planned.strategy.root_device.type == "cuda" else 1,
        "trainer.limit_val_batches": int(given.limit_val_batches != 0),
    }
    reuse_freed_memory()
    with tempfile.TemporaryDirectory() as folder, late_in_the_run():
        fit(settings.changed(changes), out=folder)
    updates = given.max_steps if given.max_steps > 0 else math.inf
    if (given.max_epochs or 0) > 0:
        has_epochs = "data.photos" not in changes or settings.parsed.data.epoch_size
        per_epoch = math.ceil(stopwatch.updates_per_epoch / planned.world_size) if has_epochs else math.inf
        updates = min(updates, given.max_epochs * per_epoch)
    alone = [f"That is one of its {planned.world_size} ranks alone: their exchanges add to both."]
    notes = [*(note for note, _ in stand_ins.values()), *alone * (planned.world_size > 1)]
    return [*findings, Finding(name, "\n".join([*stopwatch.lines(updates), *notes]), "ok")]


def check(name: str, request: Request, device: str, formats: list[str]) -> list[Finding]:
    settings = _settings(request)
    try:
        if (count := settings.build("model").parameter_counts()[1]) > MOST_PARAMETERS:
            return [Finding(name, f"{count:,} parameters are too many for float64. Narrow it to check it.", "skipped")]
        reference = Reference(prepared(settings))
    except Exception as error:  # a user's code may need a Trainer or a GPU, and its weights may be absent
        cause = f"{type(error).__name__}: {error}".partition("\n")[0].replace(why_offline(), "Nothing is downloaded")
        return [Finding(name, f"It does not run alone in float64 on the CPU. {cause}", "skipped")]
    return [reference.check(name, device, formats)]


def _settings(request: Request) -> Settings:
    return Settings.read(FIT, request.config, None, request.sections, arguments=request.arguments)


def _lacking(settings: Settings) -> list[str]:
    needs, method = Needs(), settings.build("model")
    if method.is_inference_only:
        needs.add_method(settings, method)
    else:
        settings.build("validation").give_metrics(method)
        needs.add_training(settings, method, settings.build("data"))
    if settings.parsed.init_weights:
        needs.add_checkpoint(settings.parsed.init_weights)
    return list(needs.lacking())
