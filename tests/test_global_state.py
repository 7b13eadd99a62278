"""Each runs in a new process, since the first import is what would change the state."""

import subprocess
import sys
from pathlib import Path

from tests.test_images import PIXELS, saved


def run_script(script, *arguments):
    command = [sys.executable, "-c", script, *map(str, arguments)]
    done = subprocess.run(command, capture_output=True, text=True, cwd=Path(__file__).parents[1], check=False)
    assert (done.returncode, done.stderr) == (0, "")


READING = """
import sys, warnings, pathlib, concurrent.futures, numpy
from PIL import Image, ImageFile, PngImagePlugin
Image.init()
Image.MAX_IMAGE_PIXELS, ImageFile.LOAD_TRUNCATED_IMAGES = 10, True
state = lambda: (Image.MAX_IMAGE_PIXELS, ImageFile.LOAD_TRUNCATED_IMAGES, PngImagePlugin.MAX_TEXT_CHUNK,
                 list(warnings.filters), dict(Image.OPEN), dict(Image.EXTENSION))
before = state()
from sirr_bench.images import read_pixels
with concurrent.futures.ThreadPoolExecutor(8) as pool:
    assert {x.shape for x in pool.map(read_pixels, map(pathlib.Path, sys.argv[1:] * 50))} == {(7, 11, 3)}
assert state() == before
"""

LOADING = """
import logging, os
del os.environ["HF_HUB_OFFLINE"]
import diffusers.utils.logging, transformers.utils.logging, huggingface_hub.constants, huggingface_hub.utils
outputs = diffusers.utils.logging, transformers.utils.logging
state = lambda: ([(each.get_verbosity(), each.is_progress_bar_enabled()) for each in outputs],
                 huggingface_hub.constants.HF_HUB_OFFLINE, huggingface_hub.utils.are_progress_bars_disabled(),
                 logging.getLogger("bitsandbytes").level)
before = state()
from sirr_bench.methods.ldiffer import LDiffER
LDiffER("debug").configure_model()
assert state() == before, state()
"""


def test_reading_images_neither_changes_pillow_nor_depends_on_its_settings(tmp_path):
    run_script(READING, *(saved(tmp_path / f"a{suffix}", PIXELS) for suffix in (".png", ".tiff", ".heic")))


def test_loading_a_backbone_is_quiet_and_leaves_its_libraries_as_they_were():
    run_script(LOADING)
