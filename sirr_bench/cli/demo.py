"""`sirr-bench demo`"""

from collections.abc import Sequence
from pathlib import Path

from sirr_bench._system.hardware import reuse_freed_memory
from sirr_bench.cli.parser import command_parser
from sirr_bench.config.files import SHIPPED, load_config, merge
from sirr_bench.metrics.catalog import DEFAULT_METRICS, METRICS
from sirr_bench.reporting.formats import render
from sirr_bench.studies.demo import run_demo
from sirr_bench.training.run_folder import new_folder


def main(arguments: Sequence[str]) -> int:
    config = load_config(SHIPPED / "experiments/rddm/demo.yaml")
    parser = command_parser("demo")
    parser.add_argument("--out", type=Path, help="The folder for all it makes. By default, a new one under runs/.")
    parser.add_argument("--steps", type=int, default=config["trainer"]["max_steps"], help="Updates to train for.")
    given = parser.parse_args(arguments)
    out = given.out or new_folder("runs", "demo")
    reuse_freed_memory()
    comparison = run_demo(merge(config, {"trainer.max_steps": given.steps}), out)
    print(f"\n{render(comparison, 'markdown')}")
    if absent := [METRICS[name].label for name in DEFAULT_METRICS if name not in comparison.metrics]:
        print(
            f"Left out, since their weights are not on disk: {', '.join(absent)}. `sirr-bench weights fetch` gets them."
        )
    print(f"Before and after: {out / 'before-after.png'}\nReport: {out / 'report.html'}")
    return 0
