"""The options that `table` and `report` share."""

from jsonargparse import ArgumentParser, Namespace

from sirr_bench.reporting.comparison import Comparison, compare


def add_comparison_options(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add("results", nargs="+", help="The --out folders of `test`, `score` or `study`.")
    add("--reference", help="The row that differences are taken from. By default the first.")
    add("--title", default="", help="What the tables are called.")
    add("--metrics", type=list[str] | str, default=[], help="The columns, as in '[psnr, ssim]'. By default all.")


def comparison_from(arguments: Namespace) -> Comparison:
    return compare(arguments.results, arguments.reference, arguments.title, metrics=arguments.metrics)
