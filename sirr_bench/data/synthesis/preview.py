"""A contact sheet of what a recipe makes."""

from collections.abc import Sequence

from PIL import Image, ImageDraw, ImageFont

from sirr_bench.data.photos import Photo
from sirr_bench.data.synthesis.pairs import PhotoPairs, draw_samples
from sirr_bench.data.synthesis.recipe import IMAGES, Recipe
from sirr_bench.data.synthesis.writer import sample_seed
from sirr_bench.errors import require
from sirr_bench.images import to_pixels

MOST_SAMPLES = 120
SHEET_WIDTH = 1600  # further samples go side by side while they fit
GAP = 4
HEADING = 20


def contact_sheet(photos: Sequence[Photo], recipe: Recipe, *, count: int, size: int, seed: int = 0) -> Image.Image:
    """The first `count` samples that `write_set` would write, each as its three layers in a row."""
    require(1 <= count <= MOST_SAMPLES, f"A contact sheet holds 1 to {MOST_SAMPLES} samples, not {count}.")
    pairs, seeds = PhotoPairs(photos, size), [sample_seed(seed, index) for index in range(count)]
    layers, _ = draw_samples(recipe, [pairs.draw(own) for own in seeds], seeds)
    cell = size + GAP
    triplet = len(IMAGES) * cell + 3 * GAP
    columns = min(count, max(1, SHEET_WIDTH // triplet))
    sheet = Image.new("RGB", (columns * triplet - 2 * GAP, HEADING + -(-count // columns) * cell), "white")
    pen, font = ImageDraw.Draw(sheet), ImageFont.load_default(13)
    for index in range(count):
        row, column = divmod(index, columns)
        for place, layer in enumerate(IMAGES):
            left = GAP + column * triplet + place * cell
            sheet.paste(Image.fromarray(to_pixels(getattr(layers, layer)[index])), (left, HEADING + row * cell))
            if row == 0:
                pen.text((left, 2), layer, fill="black", font=font)
    return sheet
