"""`sirr-bench study`"""

import os
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from jsonargparse import ArgumentParser

from sirr_bench._system.hardware import reuse_freed_memory
from sirr_bench.cli.parser import command_parser
from sirr_bench.config.files import merge
from sirr_bench.errors import require
from sirr_bench.evaluation.options import MetricChoices
from sirr_bench.reporting.formats import render
from sirr_bench.studies.definition import Scale, load_study
from sirr_bench.studies.plan import Job, Plan
from sirr_bench.studies.running import require_own_folder, run_job, write_tables

# Overrides that are options too, so that what `fit` advises about them holds in a study.
_AS_IN_FIT = ("data.root", "validation.metrics")


def main(arguments: Sequence[str]) -> int:
    given = _parser().parse_args(arguments)
    if "SLURM_JOB_NAME" in os.environ:  # under this name, Lightning starts a job's ranks instead of expecting them
        os.environ["SLURM_JOB_NAME"] = "bash"
    replaced = {key: given[key] for key in ("seeds", "test", "protocol", "metrics") if given[key]}
    overrides = merge(given.overrides or {}, {key: given[key] for key in _AS_IN_FIT if given[key]})
    study = load_study(given.config, given.scale, replaced | {"overrides": overrides})
    out = given.out or Path("results", study.name)
    require_own_folder(study, out)
    reuse_freed_memory()
    plan = Plan(study, given.store)
    jobs = dict(enumerate(plan.jobs))
    if given.job is not None:
        require(given.job in jobs, f"There is no job {given.job}. This study has {len(jobs)}, numbered from 0.")
        jobs = {given.job: jobs[given.job]}
    succeeded = []
    for index, job in jobs.items():
        print(f"Job {index}: {job.label}: {_remaining(job)}", flush=True)
        succeeded.append(given.dry_run or run_job(job))
    if not given.dry_run and given.job is None:
        print(f"\n{render(write_tables(plan, out), 'markdown')}\nThe tables and report.html are in {out}")
    return 0 if all(succeeded) else 1


def _remaining(job: Job) -> str:
    work = ["train"] if job.training and not job.training.is_done else []
    if waiting := sum(not step.is_done for step in job.measurements.values()):
        work.append(f"measure {waiting} row{'s' * (waiting > 1)}")
    return f"{', '.join(work) or 'done'} ({job.steps[0].folder})"


def _parser() -> ArgumentParser:
    parser = command_parser("study")
    add = parser.add_argument
    add("--config", required=True, help="A study file, or a shipped one such as studies/rddm-ablation.yaml.")
    add("--scale", type=Scale, default="paper", help="The real recipe, a laptop's, or seconds a row.")
    add("--out", type=Path, help="The folder for the tables and the report. By default, one under results/.")
    add("--store", type=Path, default=Path("runs/store"), help="Where runs and results are kept and found again.")
    add("--data.root", help="The folder of the named sets, if not SIRR_BENCH_DATA.")
    add("--validation.metrics", type=MetricChoices, help="What every row's training run validates with.")
    add("--overrides", type=dict[str, Any], help="Settings for every row, as in '{trainer.devices: 2}'.")
    add("--seeds", type=list[int], help="In place of the study's own.")
    add("--test", type=list[str], help="In place of the study's own.")
    add("--protocol", help="In place of the study's own.")
    add("--metrics", type=MetricChoices, help="In place of the study's own.")
    add("--dry_run", action="store_true", help="Check every row and list the jobs.")
    add("--job", type=int, help="Run only the job of this number, and write no tables.")
    return parser
