"""A comparison as one HTML file that needs no network."""

from pathlib import Path

from jinja2 import Environment, PackageLoader, StrictUndefined

from sirr_bench import __version__
from sirr_bench._system.files import write_text
from sirr_bench.errors import require
from sirr_bench.evaluation.protocols import protocol_named
from sirr_bench.reporting import cases, notes, statistics
from sirr_bench.reporting.comparison import Comparison
from sirr_bench.reporting.experiments import without_places
from sirr_bench.reporting.plots import difference_plots
from sirr_bench.reporting.tables import difference_cell, spans, tables

SIGNATURE = '<meta name="generator" content="sirr-bench">'


def write_report(comparison: Comparison, path: str | Path) -> None:
    path = Path(path).expanduser()
    require(
        not path.exists() or (path.is_file() and SIGNATURE.encode() in path.read_bytes()),
        f"{path} exists and is not a report. Give --out a new file, such as report.html.",
    )
    require(
        path.suffix.lower() in {".html", ".htm"},
        f"The report is an HTML page, so {path.name} must end in .html. For a paper, use `table --format latex`.",
    )
    environment = Environment(
        loader=PackageLoader("sirr_bench.reporting"),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    main_metric = next((metric for metric in comparison.metrics if comparison.catalog[metric].per_image), None)
    page = environment.get_template("report.html").render(
        comparison=comparison,
        protocol=protocol_named(comparison.scoring.protocol) if comparison.scoring else None,
        main_metric=main_metric,
        tables=tables(comparison),
        plots=difference_plots(comparison),
        galleries=cases.galleries(comparison, main_metric) if main_metric else [],
        error_colours=[f"#{colour.tobytes().hex()}" for colour in cases.ERROR_COLOURS[::8]],
        full_error=cases.FULL_ERROR,
        statistics=statistics,
        metrics=comparison.catalog,
        signature=SIGNATURE,
        version=__version__,
        difference_cell=difference_cell,
        spans=spans,
        without_places=without_places,
        training_data=notes.training_data,
    )
    write_text(path, page)
