"""Faults that only a GPU would show, caught without one. A `meta` tensor is on another device, and cannot be read."""

import pickle
from concurrent.futures import ThreadPoolExecutor
from contextlib import nullcontext
from functools import partial
from threading import Barrier

import pytest
import torch
from kornia.filters import spatial_gradient
from lightning.pytorch.callbacks import ModelCheckpoint
from lightning_utilities import apply_to_collection
from torch import nn
from torch.overrides import TorchFunctionMode

from sirr_bench import Supervised
from sirr_bench._system.float32 import full_float32
from sirr_bench.data.stream import Draws, to_batch
from sirr_bench.data.synthesis.assortment import Assortment
from sirr_bench.data.synthesis.registry import RECIPES
from sirr_bench.errors import UserError
from sirr_bench.losses.gradient import sobel_responses
from sirr_bench.methods.norms import GroupNorm
from sirr_bench.methods.rddm import RDDM
from sirr_bench.training.guards import Finite
from tests import seeded
from tests.running import built
from tests.training.small import trainer

BACKENDS = torch.backends
MIXED = Assortment([recipe for name, recipe in RECIPES.items() if name != "mitsuba"], [1] * (len(RECIPES) - 1))


class Faults(TorchFunctionMode):
    def __torch_function__(self, function, types, arguments=(), options=None):
        result, name = function(*arguments, **options or {}), function.__name__
        if name in ("tensor", "new_tensor", "as_tensor"):
            assert not result.is_meta, "This copy would wait for a GPU."
        if name in ("__getitem__", "__setitem__"):
            assert not (arguments[0].is_meta and isinstance(arguments[1], list)), "So would that of these indices."
        if name == "avg_pool2d" and result.requires_grad:
            padding = arguments[3] if len(arguments) > 3 else (options or {}).get("padding")
            assert not padding, "CUDA's gradient is wrong before torch 2.14."
        return result


@pytest.fixture
def without_autocast(monkeypatch):
    """The meta device has none."""
    monkeypatch.setattr(torch, "is_autocast_enabled", lambda *_: False)
    monkeypatch.setattr(torch, "autocast", lambda *_, **__: nullcontext())


def draws(count, size, device):
    layers = (255 * seeded.uniform(count, 3, 3, size, size)).byte().to(device)
    synthetic = [row != 1 for row in range(count)]
    return Draws(layers, list(range(count)), synthetic, synthetic, ["a wall"] * count, ["a lamp"] * count)


def test_no_recipe_waits_for_the_device(without_autocast):
    for recipe in (*MIXED.recipes, MIXED):
        given = draws(3, 16, "meta")
        with Faults():
            assert to_batch(given, recipe).to("meta").mixture.shape == (3, 3, 16, 16)


def test_a_batch_gives_each_row_its_own_caption_and_parameters_however_late_they_are_read():
    given = draws(4, 16, "cpu")
    given.layers[2, 2] = 0  # nothing to reflect
    batch = pickle.loads(pickle.dumps(to_batch(given, RECIPES["linear"]).to("cpu")))
    assert batch.negative_prompts == ["a lamp", "a lamp", "", "a lamp"]
    images = torch.zeros(3, 3, 16, 16)
    first, *others = RECIPES["linear"](images, images, [0, 2, 3]).parameters
    assert batch.parameters == [first, {}, *others]


def test_captions_are_those_of_the_mixtures_as_they_were_made():
    batch = to_batch(draws(1, 16, "cpu"), RECIPES["linear"])
    batch.mixture.zero_()
    assert batch.negative_prompts == ["a lamp"]


def test_batches_and_layers_serve_as_plain_dataclasses():
    batch = to_batch(draws(1, 16, "cpu"), RECIPES["glass"])
    batch.weight = torch.ones(1)  # as a user's hook may add
    assert batch.to("meta").weight.is_meta
    layers = RECIPES["glass"](batch.transmission, batch.reflection, [0])
    assert pickle.loads(pickle.dumps(layers)).parameters == layers.parameters
    for each in (batch, layers):
        halved = apply_to_collection(each, torch.Tensor, torch.Tensor.half)
        assert (halved.mixture.dtype, halved.parameters) == (torch.float16, each.parameters)


@pytest.mark.parametrize("folder", ["rddm", "ldiffer", "compact", "baselines/corrn", "baselines/ibcln"])
def test_no_loss_waits_for_the_device_or_pools_with_padding(without_autocast, folder):
    method = built(f"{folder}/debug.yaml")
    method.prepare(for_training=True)
    for module in (method, *getattr(method, "terms", {}).values()):
        module.to("meta")
    batch = seeded.batch(64).to("meta")
    with Faults():
        assert sum(method.losses(batch).values()).requires_grad


def test_sobel_responses_are_kornias():
    images = seeded.uniform(2, 3, 5, 7)
    torch.testing.assert_close(sobel_responses(images), spatial_gradient(images, normalized=False))


def test_a_group_norm_keeps_a_gpus_half_precision(monkeypatch):
    switched = []
    monkeypatch.setattr(torch, "autocast", lambda _, enabled: switched.append(enabled) or nullcontext())
    output = GroupNorm(2, 4, device="meta")(torch.empty(1, 4, 8, 8, dtype=torch.bfloat16, device="meta"))
    assert (output.dtype, switched) == (torch.bfloat16, [False])


@pytest.mark.parametrize(("then", "now", "place"), [("16-mixed", "32-true", "meta"), ("32-true", "16-mixed", "cpu")])
def test_adam_goes_on_in_another_precision_with_its_counts_where_it_needs_them(then, now, place):
    method = RDDM(width=8, multipliers=[1])
    earlier = method.build_optimizer(then)
    sum(method.losses(seeded.batch()).values()).backward()
    earlier.step()
    state = earlier.state_dict()
    resumed = method.to("meta").build_optimizer(now)
    resumed.load_state_dict(state)
    assert bool(resumed.param_groups[0]["fused"]) == (now == "32-true")
    assert {each["step"].device.type for each in resumed.state.values()} == {place}


@pytest.mark.parametrize("moment", ["save", "validation", "end", "later"])
def test_a_gpus_losses_are_read_late_but_before_they_can_do_harm(tmp_path, moment):
    guard, method, stock = Finite(tmp_path), nn.Identity(), trainer(logger=False)
    method.device = torch.device("cuda")
    step = partial(guard.on_train_batch_end, stock, method)
    step({"loss": torch.tensor(torch.nan)})
    with pytest.raises(UserError, match="stopped being finite"):
        {
            "save": lambda: guard.on_save_checkpoint(stock, method, {}),
            "validation": lambda: guard.on_validation_start(stock, method),
            "end": lambda: guard.on_train_end(stock, method),
            "later": lambda: [step({"loss": torch.zeros(())}) for _ in range(49)],
        }[moment]()


def test_a_gpus_losses_are_read_at_once_if_weights_are_saved_alone(tmp_path):
    stock, method = trainer(logger=False, callbacks=[ModelCheckpoint(tmp_path, save_weights_only=True)]), nn.Identity()
    method.device = torch.device("cuda")
    with pytest.raises(UserError, match="stopped being finite"):
        Finite(tmp_path).on_train_batch_end(stock, method, {"loss": torch.tensor(torch.nan)})


def precisions():
    return [each.fp32_precision for each in (BACKENDS.cudnn.conv, BACKENDS.cuda.matmul, BACKENDS.mkldnn.matmul)]


class Probe(nn.Conv2d):
    def __init__(self, look):
        super().__init__(3, 3, 1)
        self.look = look

    def forward(self, mixture):
        self.look()
        return mixture


@pytest.fixture
def default_switches():
    yield
    torch.set_float32_matmul_precision("highest")
    for level in (BACKENDS, BACKENDS.cuda.matmul, BACKENDS.mkldnn.matmul):
        level.fp32_precision = "none"
    BACKENDS.cudnn.allow_tf32 = True


@pytest.mark.parametrize(
    "choose",
    [
        lambda: None,
        partial(torch.set_float32_matmul_precision, "medium"),
        partial(setattr, BACKENDS.cuda.matmul, "allow_tf32", True),
        partial(setattr, BACKENDS.cudnn, "allow_tf32", False),
        partial(setattr, BACKENDS, "fp32_precision", "tf32"),
        partial(setattr, BACKENDS.cudnn.conv, "fp32_precision", "ieee"),
    ],
)
def test_inference_is_in_full_float32_and_training_as_the_user_chose(default_switches, choose):
    seen = []
    method = Supervised(Probe(lambda: seen.append(precisions())))
    choose()
    chosen = precisions()
    method(seeded.uniform(1, 3, 8, 8))
    method.losses(seeded.batch())
    assert set(seen[0]) <= {"none", "ieee"}
    assert seen[1] == chosen


def test_what_a_library_switches_on_for_a_while_is_not_left_on(default_switches):
    BACKENDS.cudnn.allow_tf32 = False
    with full_float32(), BACKENDS.cudnn.flags(allow_tf32=True), full_float32():  # as around a metric of pyiqa
        assert not BACKENDS.cudnn.allow_tf32
    assert not BACKENDS.cudnn.allow_tf32


def test_tensorfloat_stays_off_until_the_last_thread_is_done():
    both_in, seen = Barrier(2, timeout=60), []
    with ThreadPoolExecutor(1) as pool:
        image = seeded.uniform(1, 3, 8, 8)
        outer = Supervised(Probe(lambda: (both_in.wait(), other.result(), seen.append(BACKENDS.cudnn.allow_tf32))))
        other = pool.submit(Supervised(Probe(both_in.wait)), image)
        outer(image)
    assert (seen, BACKENDS.cudnn.allow_tf32) == ([False], True)
