"""Comparing `glass` with Mitsuba, for the tests and for the full comparison in tests/speed."""

from dataclasses import replace

from skimage.metrics import peak_signal_noise_ratio

from sirr_bench.data.photos import find_photos
from sirr_bench.data.synthesis.glass import Glass, PaperGlass
from sirr_bench.data.synthesis.pairs import PhotoPairs
from sirr_bench.data.synthesis.path_traced import Mitsuba


def pane(aperture, thickness, tilt):
    """The paper's scene with these millimetres and degrees. A sample is a crop of 512 px, so ghosts are to scale."""
    fixed = {"aperture": aperture / 1000, "thickness": thickness / 1000, "tilt": tilt}
    return replace(PaperGlass(), frame=512, **{name: (value, value) for name, value in fixed.items()})


CASES = {
    "glass-paper": PaperGlass(),
    "1 mm aperture, 3 mm pane, head-on": pane(1, 3, 0),
    "9 mm aperture, 10 mm pane, 15°": pane(9, 10, 15),
    "30 mm aperture, 5 mm pane, 30°": pane(30, 5, 30),
    "2 mm aperture, 20 mm pane, 40°": pane(2, 20, 40),
    "50 mm aperture, 20 mm pane, 40°": pane(50, 20, 40),
    "glass, a first draw": Glass(clean_share=0),
    "glass, a second draw": Glass(clean_share=0, partial_share=1, without_glass_share=1),
}


def photographs(size, seed):
    pair = PhotoPairs(find_photos("demo-test"), size).draw(seed)
    return pair.front[None] / 255, pair.back[None] / 255


def agreement(glass, front, back, seed, **tracing):
    """PSNR in sRGB of the transmission and of the reflection."""
    ours, traced = glass(front, back, [seed]), Mitsuba(**vars(glass), **tracing)(front, back, [seed])
    return [
        peak_signal_noise_ratio(getattr(traced, layer).numpy(), getattr(ours, layer).numpy(), data_range=1)
        for layer in ("transmission", "reflection")
    ]
