import pytest

import sirr_bench
from sirr_bench.errors import UserError
from sirr_bench.evaluation.folders import score_sets
from sirr_bench.images import write_pixels
from tests.evaluation.pictures import pair, write_set
from tests.running import STORED_CHECKPOINT, files, run

RESULTS = {"results.json", "per_image.csv"}


def names(folder):
    return {path.as_posix() for path in files(folder)} - {".test.lock"}


@pytest.fixture
def tested(tmp_path):
    """A folder that `test` wrote, with files of the user's own in it."""
    write_set(tmp_path / "set", "ab", tmp_path / "outputs", height=16, width=16)
    out = tmp_path / "out"
    run("test", "--ckpt_path", STORED_CHECKPOINT, "--data.test", tmp_path / "set", "--metrics=psnr", "--out", out)
    (out / "notes.txt").write_text("mine")
    write_pixels(out / "images/sketch.png", pair()[0])
    assert {"images/set/a.png", "training-config.yaml"} < names(out)
    return out


def score(top, predictions, **options):
    return sirr_bench.score(top / "set", predictions, metrics="psnr", out=top / "out", overwrite=True, **options)


def test_overwriting_takes_the_earlier_runs_files_and_no_others(tested, tmp_path):
    before = files(tested)
    write_pixels(tmp_path / "outputs/b.png", pair()[0])
    with pytest.raises(UserError, match="The prediction is"):
        score(tmp_path, tmp_path / "outputs")
    assert files(tested) == before
    score(tmp_path, None)
    assert names(tested) == {*RESULTS, "notes.txt", "images/sketch.png"}


def test_outputs_that_are_scored_stay_now_and_later(tested, tmp_path):
    for predictions in (tested / "images", tmp_path / "outputs"):
        score(tmp_path, predictions)
        assert names(tested) == {*RESULTS, "notes.txt", "images/sketch.png", "images/set/a.png", "images/set/b.png"}


def test_a_second_run_into_one_folder_is_refused(tmp_path, monkeypatch):
    def with_a_rival(*arguments):
        monkeypatch.undo()
        with pytest.raises(UserError, match="Another run is writing"):
            score(tmp_path, None, name="second")
        return score_sets(*arguments)

    write_set(tmp_path / "set")
    monkeypatch.setattr("sirr_bench.evaluation.scoring.score_sets", with_a_rival)
    assert score(tmp_path, None, name="first").provenance.method == "first"
