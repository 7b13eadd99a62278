"""`sirr-bench data synth`"""

from collections.abc import Sequence
from pathlib import Path

from sirr_bench.cli.synthesis_options import parse_synthesis, synthesis_parser
from sirr_bench.data.synthesis.writer import SETTINGS, write_set
from sirr_bench.errors import require


def main(arguments: Sequence[str]) -> int:
    parser = synthesis_parser("data synth")
    parser.add_argument("--count", type=int, help="How many samples. Raising it later adds to the set.")
    parser.add_argument("--out", type=Path, help="A new folder, or one begun with the same settings.")
    parser.add_argument("--workers", type=int, help="Samples made at once. By default one a core, up to 16.")
    parser.add_argument("--colour_captions", type=bool, default=False, help="Caption each layer by its mean colour.")
    given = parse_synthesis(parser, arguments)
    require(given.count is not None and given.out, "Say how many samples to write and where, by --count and --out.")
    out = given.out.expanduser()
    if (out / SETTINGS).exists():  # a set inside the folder of photographs is not made of its own samples
        own = out.resolve()
        given.photos = [photo for photo in given.photos if not photo.path.resolve().is_relative_to(own)]
    settings = {name: given[name] for name in ("count", "size", "seed", "workers", "colour_captions")}
    written = write_set(out, given.photos, given.recipe, **settings, progress=True)
    print(f"{out} holds {given.count} samples, {written} of them new, from {len(given.photos)} photographs.")
    return 0
