"""`compile`, through a backend that runs each graph as it was traced, and so gives exactly the eager results."""

import pickle

import pytest
import torch
from PIL import Image
from torch.utils.data import DataLoader

import sirr_bench
from sirr_bench.evaluation.room import Room
from sirr_bench.reporting.experiments import settings_of
from tests.compiling import counted_graphs, separated
from tests.running import TINY, assert_same_weights, built, last, refusal, run, write_pairs
from tests.training import small

OWN = {
    "model": {"class_path": "sirr_bench.Supervised", "init_args": {"network": "tests.training.small.Glare"}},
    "ema": {"decay": 0.9, "start": 1},
}


@pytest.fixture
def graphs():
    with counted_graphs() as graphs:
        yield graphs


def fit(out, updates, **settings):
    return sirr_bench.fit(["shared/debug.yaml", OWN], out=out, trainer={"max_steps": updates}, **settings)


@pytest.fixture(scope="module")
def eager(tmp_path_factory):
    return fit(tmp_path_factory.mktemp("eager"), 3).folder


def test_a_run_may_switch_it_and_is_still_the_same_experiment(eager, graphs, tmp_path):
    fit(tmp_path, 1, compile=True)
    assert len(graphs) == 2  # training and validation
    torch.compiler.reset()
    run("fit", "--ckpt_path", last(tmp_path), "--trainer.max_steps", 2, "--compile", "false")
    assert len(graphs) == 2
    run("fit", "--ckpt_path", last(tmp_path), "--trainer.max_steps", 3, "--compile")
    assert len(graphs) == 4
    assert_same_weights(eager, tmp_path)

    options = {"data": {"test": [str(write_pairs(tmp_path / "pairs", 1))]}, "metrics": ["psnr"]}
    inherited = sirr_bench.test(last(tmp_path), **options)
    assert len(graphs) == 4
    compiled = sirr_bench.test(last(eager), compile=True, **options)
    assert len(graphs) == 5
    assert compiled.mean("psnr") == inherited.mean("psnr")
    assert settings_of(compiled.provenance) == settings_of(inherited.provenance)


@pytest.mark.parametrize("way", ["command", "predict", "Remover", "load_model", "a spawned rank's copy"])
def test_every_way_to_infer_takes_it(eager, graphs, tmp_path, way):
    photos, model = write_pairs(tmp_path, 1) / "blended", last(eager)
    if way == "command":
        run("predict", "--ckpt_path", model, "--compile", "--input", photos, "--out", tmp_path / "out")
    elif way == "predict":
        sirr_bench.predict(photos, tmp_path / "out", ckpt_path=model, compile=True)
    elif way == "Remover":
        sirr_bench.Remover(model, compile=True)(Image.open(photos / "0.png"))
    elif way == "load_model":
        sirr_bench.load_model(model, compile=True)(torch.zeros(1, 3, 9, 9))
    else:
        copy = pickle.loads(pickle.dumps(sirr_bench.load_model(model, compile=True)))
        small.trainer(logger=False).predict(copy, DataLoader(torch.zeros(1, 3, 9, 9)))
    assert len(graphs) == 1


def test_the_memory_that_an_image_needs_is_estimated_alike(graphs):
    rooms = [Room(small.method().eval(), "32-true") for _ in range(2)]
    rooms[0].method.compile()
    assert rooms[0]._method_bytes == rooms[1]._method_bytes
    assert not graphs


def test_it_is_true_or_false(capsys):
    assert "true or false" in refusal(capsys, "fit", "--config", "rddm/debug.yaml", "--compile", "max-autotune")


@pytest.mark.parametrize(
    "configs", [("rddm/debug.yaml", TINY, {"model.linear_attention": True}), ("baselines/zhang/debug.yaml",)]
)
def test_two_whole_graphs_serve_every_size(graphs, configs):
    method, sizes = built(*configs), [(34, 40), (44, 36), (50, 50), (37, 53)]
    expected = separated(method, sizes[-1])
    method.compile(fullgraph=True)
    *_, found = (separated(method, size) for size in sizes)
    assert len(graphs) == 2
    torch.testing.assert_close(found, expected, atol=1e-4, rtol=0)
