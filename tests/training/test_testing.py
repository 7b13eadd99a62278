import signal

import pytest
import yaml

from sirr_bench._system.files import sole_use
from tests.forking import run_forked
from tests.running import FAST_METRICS, STORED_CHECKPOINT, files, refusal, run, write_pairs
from tests.training.probes import option


@pytest.fixture
def command(tmp_path):
    pairs = write_pairs(tmp_path / "pairs", 3, (16, 16))
    return "test", "--ckpt_path", STORED_CHECKPOINT, "--data.test", pairs, *FAST_METRICS, "--out", tmp_path / "out"


def test_a_test_that_fails_leaves_earlier_results_and_pictures_as_they_were(command, tmp_path, capsys):
    run(*command)
    assert yaml.safe_load((tmp_path / "out/training-config.yaml").read_text())["trainer"]["max_steps"] == 4
    before = files(tmp_path / "out")
    assert "--overwrite" in refusal(capsys, *command)
    (tmp_path / "pairs/blended/2.png").write_text("damaged")
    assert "2.png" in refusal(capsys, *command, "--overwrite", "--seed=1")
    assert files(tmp_path / "out") == before


def test_pictures_of_another_command_and_a_folder_in_use_are_left_alone(command, tmp_path, capsys):
    picture = tmp_path / "out/images/pairs/1.png"
    picture.parent.mkdir(parents=True)
    picture.write_text("mine")
    assert str(picture) in refusal(capsys, *command)
    with sole_use(tmp_path / "out", ".test.lock"):
        assert "Another run" in refusal(capsys, *command, "--overwrite")
    assert picture.read_text() == "mine"


def test_sigterm_is_no_success_and_the_same_command_then_runs(command, tmp_path):
    run_forked(*command, option("Interrupt", batch=1), status=-signal.SIGTERM)
    run(*command)
    visible = {path.as_posix() for path in files(tmp_path / "out") if path.suffix != ".lock"}
    pictures = {f"images/pairs/{index}.png" for index in range(3)}
    assert visible == {"results.json", "per_image.csv", "training-config.yaml", *pictures}
