"""`sirr-bench score`"""

from collections.abc import Sequence
from pathlib import Path

from jsonargparse import ArgumentParser

from sirr_bench.cli.parser import command_parser
from sirr_bench.cli.scoring_options import add_scoring_options, scoring_options
from sirr_bench.config.files import as_list
from sirr_bench.data.sets.catalog import find_sets
from sirr_bench.errors import require
from sirr_bench.evaluation.folders import Files, find_predictions, score_sets
from sirr_bench.evaluation.printing import UNPROCESSED, format_results
from sirr_bench.evaluation.results import Provenance, require_no_results
from sirr_bench.evaluation.scorer import Scorer
from sirr_bench.evaluation.summary import collect_results, require_distinct_names


def main(arguments: Sequence[str]) -> int:
    given = _parser().parse_args(arguments)
    options = scoring_options(given)
    require(given.predictions or not given.reflection_pattern, "--reflection_pattern needs --predictions.")
    if given.out and not given.overwrite:
        require_no_results(given.out)
    require(given.dataset, "--dataset names no set.")
    sets = [images for name in as_list(given.dataset) for images in find_sets(name, given.data.root)]
    require_distinct_names(sets)
    outputs: Files = {}
    reflections: Files = {}
    if given.reflection_pattern:
        reflections = find_predictions(sets, given.predictions, given.reflection_pattern, allow_extra=True)
    if given.predictions:
        outputs = find_predictions(sets, given.predictions, given.pattern, given.allow_extra, reflections.values())
    scorer = Scorer(options)
    if given.out:
        given.out.mkdir(parents=True, exist_ok=True)
    records = score_sets(sets, scorer, outputs, reflections)
    shown = outputs or {(images.name, sample.id): sample.mixture for images in sets for sample in images.samples}
    name = given.name or (_folder_name(given.predictions) if given.predictions else UNPROCESSED)
    results = collect_results(sets, records, options, Provenance(name), lambda *key: shown[key])
    print(format_results(results))
    if given.out:
        if not given.overwrite:
            require_no_results(given.out)  # another run may have finished meanwhile
        results.write(given.out)
    print(f"Results are in {given.out}" if given.out else "Add --out DIR to keep the results.")
    return 0


def _folder_name(folder: Path) -> str:
    """A link keeps the name that the user gave it."""
    return folder.resolve().name if folder.name in {"", ".."} else folder.name


def _parser() -> ArgumentParser:
    parser = command_parser("score")
    add = parser.add_argument
    add(
        "--dataset",
        type=list[str] | str,
        required=True,
        help="A named set or a folder, or several as '[real20, nature]'.",
    )
    add("--data.root", type=Path, help="The folder of the named sets, if not SIRR_BENCH_DATA.")
    add("--predictions", type=Path, help="The folder of outputs. Without it, the input is scored.")
    add("--pattern", default="{id}", help="Where an output is in that folder, as in '{id}/out.png'.")
    add("--reflection_pattern", help="Where its reflection layer is. Without it, that is input − output.")
    add("--allow_extra", action="store_true", help="Leave out predictions that are not in the set.")
    add("--name", help="What tables call the method, if not the folder's name.")
    add_scoring_options(parser)
    add("--out", type=Path, help="The folder for results.json and per_image.csv.")
    add("--overwrite", action="store_true", help="Replace results that are already there.")
    return parser
