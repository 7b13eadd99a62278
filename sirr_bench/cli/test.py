"""`sirr-bench test`"""

from collections.abc import Sequence
from dataclasses import fields
from pathlib import Path

from jsonargparse import Namespace

from sirr_bench.cli.layers import parse_layers, sections
from sirr_bench.cli.parser import add_flat_options, command_parser
from sirr_bench.cli.scoring_options import add_scoring_options, scoring_options
from sirr_bench.config.files import Config
from sirr_bench.config.settings import TRAINING_SECTIONS, add_test_sections
from sirr_bench.evaluation.printing import format_results
from sirr_bench.evaluation.testing import Testing, run_test


def main(arguments: Sequence[str]) -> int:
    parser = command_parser("test")
    parser.add_argument("--out", type=str | None, help="The folder for the results. By default, new under results/.")
    add_scoring_options(parser)
    add_flat_options(parser, Testing)
    add_test_sections(parser)
    given, checkpoint = parse_layers(parser, arguments, _from_checkpoint, _from_files)
    scoring = scoring_options(Namespace(given | {"weights_folder": _path(given["weights_folder"])}))
    testing = Testing(**{field.name: given[field.name] for field in fields(Testing)})
    config = sections("name", "seed", "model", "data", "trainer")(given)
    if outcome := run_test(config, checkpoint, scoring, testing, _path(given["out"])):
        results, folder = outcome
        print(f"{format_results(results)}\nResults are in {folder}")
    return 0


def _from_checkpoint(saved: Config) -> Config:
    """Neither the training machine's devices and data root nor its seed carry over."""
    return sections("name", "model")(saved) | {"data": sections("test")(saved.get("data", {}))}


def _from_files(config: Config) -> Config:
    """A training config serves as it is. Keys that are unknown to `fit` too are passed on, and so reported."""
    return {key: value for key, value in config.items() if key not in TRAINING_SECTIONS}


def _path(given: str | None) -> Path | None:
    return Path(given) if given else None
