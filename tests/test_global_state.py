"""Each runs in a new process, since the first import is what would change the state."""

import subprocess
import sys
from pathlib import Path

from tests.running import STORED_CHECKPOINT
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


USING = """
import logging, os, random, sys, warnings
import jsonargparse, lightning, numpy, torch
from PIL import Image
jsonargparse.ArgumentParser().add_class_arguments(lightning.Trainer)  # its first use fills in its defaults
def state():
    settings = {name: value for module in list(sys.modules.values()) if module.__name__.startswith("jsonargparse")
                for name, value in vars(module).items() if name.endswith(("parsing_settings", "_mode", "_options"))}
    return (random.getstate(), numpy.random.get_state()[1].tolist(), torch.get_rng_state().tolist(), dict(os.environ),
            torch.get_num_threads(), torch.is_grad_enabled(), torch.backends.cudnn.benchmark, repr(settings),
            Image.MAX_IMAGE_PIXELS, [logging.getLogger(name).level for name in ("", "lightning.pytorch", "torch")])
before = state()
import sirr_bench
[getattr(sirr_bench, name) for name in sirr_bench.__all__]
for name in ("bundled", sys.argv[1]):
    sirr_bench.load_model(name)(torch.zeros(1, 3, 20, 30))
    sirr_bench.Remover(name)(Image.new("RGB", (20, 30)))
assert state() == before, [index for index, (a, b) in enumerate(zip(state(), before)) if a != b]
"""


def test_importing_every_name_and_using_a_model_changes_nothing(dinov2):
    run_script(USING, STORED_CHECKPOINT)
