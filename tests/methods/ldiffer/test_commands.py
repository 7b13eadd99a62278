import numpy as np
import pytest

from sirr_bench.evaluation.results import Results
from sirr_bench.images import read_pixels, to_pixels, to_tensor
from tests.methods.ldiffer.models import shared_backbone
from tests.running import FAST_METRICS, last, run, write_pairs


@pytest.fixture(scope="module")
def checkpoint(tmp_path_factory):
    out = tmp_path_factory.mktemp("run")
    run("fit", "--config", "ldiffer/debug.yaml", "--out", out, "--wandb.mode", "disabled")
    return last(out)


def test_captions_change_the_scores_and_are_recorded(checkpoint, tmp_path):
    pairs = write_pairs(tmp_path / "pairs", 2)
    (pairs / "captions.csv").write_text("id,prompt,negative_prompt\n0,a red bus,some trees\n")

    def tested(descriptions):
        words = ("--data.test", pairs, "--model.init_args.descriptions", descriptions, "--out", tmp_path / descriptions)
        run("test", "--ckpt_path", checkpoint, *words, *FAST_METRICS)
        return Results.read(tmp_path / descriptions)

    both, none = tested("both"), tested("none")
    assert both.provenance.prompts["pairs"] == {"0": ["a red bus", "some trees"], "1": ["", ""]}
    first, second = ([image.scores for image in results.datasets["pairs"].images] for results in (both, none))
    assert first[0] != second[0]
    assert first[1] == second[1]


def test_predict_takes_prompts_and_saves_the_steps(checkpoint, tmp_path):
    photo = write_pairs(tmp_path / "pairs", 1) / "blended/0.png"
    command = ("predict", "--ckpt_path", checkpoint, "--input", photo)
    run(*command, "--out", tmp_path / "plain", "--model.init_args.sampling.save_every", 1)
    run(*command, "--out", tmp_path / "told", "--prompt", "a café " * 40, "--negative_prompt", "a lamp")
    plain, told = (read_pixels(tmp_path / name / "0.png") for name in ("plain", "told"))
    assert plain.shape == told.shape == (37, 45, 3)
    assert not np.array_equal(plain, told)
    assert np.array_equal(read_pixels(tmp_path / "plain/intermediates/0/step001-colour.png"), read_pixels(photo))


def test_the_ceiling_is_the_truths_round_trip(tmp_path):
    pairs, out = write_pairs(tmp_path / "pairs", 1, size=(32, 40)), tmp_path / "results"
    words = ("--model.init_args.backbone", "debug", "--data.test", pairs, "--trainer.precision", "32-true")
    run("test", "--config", "ldiffer/vae-ceiling.yaml", *words, "--out", out, *FAST_METRICS)
    results, truth = Results.read(out), to_tensor(read_pixels(pairs / "transmission_layer/0.png"))
    expected = to_pixels(shared_backbone().autoencoder.vae(2 * truth - 1).sample / 2 + 0.5)
    assert results.provenance.is_ceiling
    np.testing.assert_allclose(read_pixels(results.datasets["pairs"].images[0].output), expected, atol=1)
