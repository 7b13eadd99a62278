"""The device's clock, the most arithmetic that it does in a second, and the arithmetic in a piece of work."""

import math
import time
from functools import partial

import torch
from torch.nn import functional as F
from torch.utils.flop_counter import FlopCounterMode

from sirr_bench._system.hardware import default_device
from tests.speed.timing import race

DEVICE = default_device()
TYPES = {"32-true": torch.float32, "bf16-mixed": torch.bfloat16}


def synchronised_clock():
    if DEVICE.type == "cuda":
        torch.cuda.synchronize()
    return time.perf_counter()


@torch.no_grad()
def peak_rates(precision, side, clock):
    """Operations a second in the best of five products of `side`² matrices, and of five 3×3 convolutions."""
    ones = partial(torch.ones, device=DEVICE, dtype=TYPES[precision])
    matrix = ones(side, side).uniform_()
    image, filters = (
        ones(shape).uniform_().contiguous(memory_format=torch.channels_last)
        for shape in ((1, 256, side // 16, side // 16), (256, 256, 3, 3))
    )
    works = {"matrix product": lambda: matrix @ matrix, "convolution": lambda: F.conv2d(image, filters, padding=1)}
    return {
        name: operations(work) / min(race({name: work}, 1, 0, clock)[name].seconds for _ in range(5))
        for name, work in works.items()
    }


def operations(work):
    """Those of convolutions, matrix products and attention, forward and backward. A multiply-add is two.

    torch's counter overlooks attention on the CPU, and takes a grouped convolution's gradient for a dense one's.
    """
    aten = torch.ops.aten
    formulas = {
        aten._scaled_dot_product_flash_attention_for_cpu: _attention,
        aten._scaled_dot_product_flash_attention_for_cpu_backward: lambda _, *sizes, **__: 5 * _attention(*sizes) // 2,
        aten.convolution_backward: _convolution_backward,
    }
    with torch.compiler.set_stance("force_eager"), FlopCounterMode(display=False, custom_mapping=formulas) as counter:
        work()
    return counter.get_total_flops()


def _attention(query, key, *_, **__):
    return 4 * math.prod(query) * key[-2]


def _convolution_backward(gradient, features, filters, *settings, **_):
    *_, is_transposed, _, _, wanted = settings
    return 2 * math.prod(features if is_transposed else gradient) * math.prod(filters[1:]) * sum(wanted[:2])
