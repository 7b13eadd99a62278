"""`sirr-bench data preview`"""

from collections.abc import Sequence
from pathlib import Path

import numpy as np

from sirr_bench.cli.synthesis_options import parse_synthesis, synthesis_parser
from sirr_bench.data.synthesis.preview import contact_sheet
from sirr_bench.errors import require
from sirr_bench.images import write_pixels


def main(arguments: Sequence[str]) -> int:
    parser = synthesis_parser("data preview")
    parser.add_argument("--count", type=int, default=8, help="How many samples. A config's count is not used.")
    parser.add_argument("--out", type=Path, default=Path("preview.png"), help="A PNG file, or a folder to hold one.")
    parser.add_argument("--overwrite", action="store_true", help="Replace a picture that is already there.")
    given = parse_synthesis(parser, arguments, ignored=("count", "out", "workers", "colour_captions"))
    out = given.out.expanduser()
    out = out / "preview.png" if out.is_dir() or not out.suffix else out
    require(out.suffix.lower() == ".png", f"The sheet is a PNG, so --out must end in .png, unlike {out}.")
    require(given.overwrite or not out.exists(), f"{out} already exists. Choose another --out, or add --overwrite.")
    sheet = contact_sheet(given.photos, given.recipe, count=given.count, size=given.size, seed=given.seed)
    write_pixels(out, np.asarray(sheet))
    print(f"The contact sheet is {out}")
    return 0
