"""What earlier versions stored still opens. tests/fixtures/README.md says how it was made."""

import io
from csv import DictReader

import numpy as np
import pytest

from sirr_bench.checkpoints.format import Checkpoint
from sirr_bench.evaluation.results import Results, differences
from sirr_bench.images import read_pixels
from tests.running import FAST_METRICS, STORED_CHECKPOINT, rows, run

SCORED = STORED_CHECKPOINT.parent / "scored"


def test_the_checkpoint_says_how_it_was_made():
    checkpoint = Checkpoint.read(STORED_CHECKPOINT)
    assert (checkpoint.step, checkpoint.default_weights) == (4, "ema")
    assert checkpoint.origin.training_data == ["demo-train: 11 photographs mixed by linear, weight 1"]


def test_the_checkpoint_predicts_the_stored_outputs(tmp_path):
    run(
        "predict",
        "--ckpt_path",
        STORED_CHECKPOINT,
        "--input",
        SCORED / "pairs/blended",
        "--out",
        tmp_path,
        "--precision=32-true",
    )
    for name in ("000000.png", "000001.png", "000002.png"):
        np.testing.assert_allclose(read_pixels(tmp_path / name), read_pixels(SCORED / "images/pairs" / name), atol=1)


def test_the_checkpoint_scores_as_it_did_and_ranks_against_the_stored_result(tmp_path):
    data = ("--data.test", SCORED / "pairs", "--trainer.precision", "32-true")
    run("test", "--ckpt_path", STORED_CHECKPOINT, *data, *FAST_METRICS, "--out", tmp_path)
    now, then = Results.read(tmp_path), Results.read(SCORED)
    assert not differences(now, then)
    assert now.average.means == pytest.approx(then.average.means, abs=1e-3)
    assert now.provenance.checkpoint_hash == then.provenance.checkpoint_hash


def test_the_checkpoint_resumes_as_the_unbroken_run_of_its_version_went_on(tmp_path):
    run("fit", "--ckpt_path", STORED_CHECKPOINT, "--trainer.max_steps", 6, "--out", tmp_path)
    *updates, validation = rows(tmp_path / "logs/version_0/metrics.csv")
    assert [float(row["train/loss"]) for row in updates] == pytest.approx([0.427663, 0.354047], rel=1e-3)
    assert float(validation["val/psnr"]) == pytest.approx(13.7175, abs=0.01)


def test_the_result_tabulates_and_reports(tmp_path, capsys):
    run("table", SCORED, "--format", "csv")
    table = DictReader(io.StringIO(capsys.readouterr().out))
    psnr = {row["method"]: float(row["value"]) for row in table if row["metric"] == "psnr"}
    assert psnr == pytest.approx({"unprocessed input": 19.543251, "RDDM (debug)": 12.637484})
    run("report", SCORED, "--out", tmp_path / "report.html")
    assert "data:image/webp" in (tmp_path / "report.html").read_text(encoding="utf-8")
