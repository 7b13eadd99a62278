"""CSV as people edit it: read however Excel or Notepad saved it, and written so that text stays text."""

import csv
import io
import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import zip_longest
from pathlib import Path

from sirr_bench.errors import UserError, require

_FORMULA_START = r"'*[=+\-@\t\r]"


def to_csv(rows: Iterable[Sequence[object]]) -> str:
    """Text that a spreadsheet would run as a formula gets a leading apostrophe, which `read_csv` takes off again."""
    text = io.StringIO()
    for row in rows:
        cells = [f"'{cell}" if isinstance(cell, str) and re.match(_FORMULA_START, cell) else cell for cell in row]
        csv.writer(text, lineterminator="\n").writerow(cells)
    return text.getvalue()


def read_csv(path: Path, key: str) -> list[dict[str, str]]:
    """The rows under the header, which is the first line to have a column `key`. Column names are in snake case."""
    try:
        with path.open(encoding="utf-8-sig") as file:
            lines = file.readlines()
    except UnicodeDecodeError as error:
        raise UserError(f"{path} is not UTF-8 text. Save it as 'CSV UTF-8'.") from error
    for start, header, delimiter in headers(lines, {key}):
        return _rows(path, lines, start, header, delimiter)
    raise UserError(f"{path} has no header with a column `{key}`. Add one as its first line.")


def headers(lines: Iterable[str], keys: set[str], delimiters: str = ",;\t") -> Iterator[tuple[int, list[str], str]]:
    """The line number, column names and delimiter of each line that has one of `keys` as a column."""
    for number, line in enumerate(lines, start=1):
        for delimiter in delimiters:
            names = ["_".join(name.strip().strip('"').lower().split()) for name in line.split(delimiter)]
            if keys.intersection(names):
                yield number, names, delimiter


def _rows(path: Path, lines: list[str], start: int, header: list[str], delimiter: str) -> list[dict[str, str]]:
    names = [name for name in header if name]
    require(len(set(names)) == len(names), f"{path} has two columns of one name. Remove one.")
    reader = csv.reader(lines[start:], delimiter=delimiter, skipinitialspace=True, strict=True)
    rows = []
    try:
        for cells in reader:
            values = [re.sub(f"^'(?={_FORMULA_START})", "", cell.strip()) for cell in cells]
            row = {name: value for name, value in zip_longest(header, values, fillvalue="") if name}
            require(
                sum(map(bool, values)) == sum(map(bool, row.values())),
                f"{path}, line {start + reader.line_num}, has text outside the named columns. "
                f"Put quotes round text that holds {delimiter!r}.",
            )
            rows += [row] if any(values) else []
    except csv.Error as error:
        raise UserError(f"{path}, line {start + reader.line_num}: {error}. Check its quotes.") from error
    return rows
