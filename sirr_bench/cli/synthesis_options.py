"""The options that `data synth` and `data preview` share, so that one config serves both."""

from collections.abc import Sequence
from pathlib import Path

from jsonargparse import ArgumentParser, Namespace

from sirr_bench.cli.parser import command_parser, take_option
from sirr_bench.config.files import as_list, load_config, merge
from sirr_bench.data.photos import find_photos
from sirr_bench.data.synthesis.recipe import Recipe
from sirr_bench.data.synthesis.registry import RECIPES, recipe_named
from sirr_bench.errors import require


def synthesis_parser(command: str) -> ArgumentParser:
    parser = command_parser(command)
    add = parser.add_argument
    add("--config", help="A YAML file of these options, or a shipped one such as data/ldiffer-triplets.yaml.")
    add(
        "--photos",
        type=list[str] | str | None,
        help="A folder, a COCO or Flickr30k caption file, or demo-train; or several, as '[first, second]'.",
    )
    add("--data.root", type=Path, help="Where else a relative --photos is looked for, if not SIRR_BENCH_DATA.")
    add(
        "--recipe",
        type=Recipe | str,
        default="glass",
        help=f"One of {', '.join(RECIPES)}; or a class with its settings, as in --recipe Glass --recipe.tilt '[0, 9]'.",
    )
    add("--size", type=int, default=256, help="The side of a sample, in pixels.")
    add("--seed", type=int, default=0, help="Sample n depends on this and n alone.")
    return parser


def parse_synthesis(parser: ArgumentParser, arguments: Sequence[str], ignored: Sequence[str] = ()) -> Namespace:
    """The command line over the config files, less their `ignored` keys, with the photographs found."""
    files, rest = take_option("--config", arguments)
    config = {key: value for key, value in merge(*map(load_config, files)).items() if key not in ignored}
    given = parser.instantiate(parser.parse_args(rest, namespace=parser.parse_object(config)))
    require(given.photos, "Say which photographs to mix, by --photos DIR. To try it out, use --photos demo-train.")
    if isinstance(given.recipe, str):
        given.recipe = recipe_named(given.recipe)
    given.photos = [photo for name in as_list(given.photos) for photo in find_photos(name, given.data.root)]
    return given
