import json
import os
import signal
from unittest.mock import Mock

import numpy as np
import pytest
import yaml
from lightning.pytorch import Trainer

from sirr_bench.cli.main import main
from sirr_bench.config.parser import Parser
from sirr_bench.evaluation.results import Results
from sirr_bench.images import read_pixels, write_pixels
from sirr_bench.reporting.rows import load_rows
from sirr_bench.training.signals import DefaultSignals
from tests.forking import Forked
from tests.running import last, refusal, run, saved, write_pairs
from tests.training.probes import Interrupt

ONE_STREAM = {"overrides": {"model.init_args.reflection_branch": False}}
ONE_STEP = {"overrides": {"model.init_args.sampling_steps": 1}}


@pytest.fixture
def study(tmp_path, monkeypatch):
    """Writes a study of the given rows in a new working folder, and gives its command."""
    monkeypatch.chdir(tmp_path)
    write_pairs(tmp_path / "train", 3)
    write_pairs(tmp_path / "held", 4)

    def write(variants, file="study.yaml", **keys):
        overrides = {"data.pairs": [{"dataset": "train"}], "data.photos": None, "trainer.max_steps": 2}
        content = {"base": "rddm/{scale}.yaml", "test": ["held"], "metrics": ["psnr", "ssim"], "overrides": overrides}
        (tmp_path / file).write_text(yaml.safe_dump(content | {"variants": variants} | keys, sort_keys=False))
        return "study", "--config", file, "--scale", "debug"

    return write


def checkpoints(folder):
    return {path: path.stat().st_mtime_ns for path in folder.glob("runs/store/*/checkpoints/last.ckpt")}


def rows_of(folder):
    return {row.name: row for row in load_rows(folder).rows}


def brighten(path):
    write_pixels(path, np.maximum(read_pixels(path), 40))


def test_work_is_shared_and_never_stale(study, tmp_path):
    command = (*study({"Full": {}, "One.step": ONE_STEP, "=One & <b>": ONE_STREAM}), "--out", "out")
    run(*command, "--dry_run")
    assert not (tmp_path / "runs").exists()
    run(*command)
    trained, table = checkpoints(tmp_path), (tmp_path / "out/table.csv").read_text()
    assert len(trained) == 2
    assert {"table.md", "table.tex", "table.csv", "report.html"} <= {path.name for path in (tmp_path / "out").iterdir()}
    full, one_step, _ = (Results.read(row.folders[0]) for row in rows_of(tmp_path / "out").values())
    assert full.provenance.checkpoint_hash == one_step.provenance.checkpoint_hash
    assert full.average.means != one_step.average.means
    assert "debug" in (tmp_path / "out/table.md").read_text()

    run(*command)
    assert (tmp_path / "out/table.csv").read_text() == table
    run(*study({"Renamed": {}}, "other.yaml"), "--out", "other")
    assert rows_of(tmp_path / "other")["Renamed"].folders[0].samefile(rows_of(tmp_path / "out")["Full"].folders[0])

    brighten(tmp_path / "held/blended/0.png")
    run(*command)
    assert checkpoints(tmp_path) == trained
    assert (tmp_path / "out/table.csv").read_text() != table

    brighten(tmp_path / "train/blended/0.png")
    run(*study({"Full": {}}))
    run(*study({"Full": {}}), "--overrides", "{optimizer.init_args.lr: 0.01}")
    assert len(checkpoints(tmp_path)) == 4
    assert "lr = 0.01" in (tmp_path / "results/study-debug/table.md").read_text()


def test_every_row_is_checked_before_the_first_trains(study, tmp_path, capsys):
    rows = {"Good": {}, "Typo": {"overrides": {"model.init_args.widht": 8}}, "Lost": {"checkpoint": "gone.ckpt"}}
    message = refusal(capsys, *study(rows))
    assert "Typo" in message and "widht" in message and "gone.ckpt" in message
    assert "overides" in refusal(capsys, *study({"Good": {"overides": {}}}))
    assert "no captions" in refusal(capsys, *study({"Good": {}}, needs_captions=True))
    assert "source" in refusal(capsys, *study({"Good": {"published": {"average": {"psnr": 25}}}}))
    assert "`seeds`" in refusal(capsys, *study({"Good": {"overrides": {"seed": 3}}}))
    assert "learning rate" in refusal(capsys, *study({"Good": {"overrides": {"optimizer.lr": -1}}}))
    assert "no debug scale" in refusal(capsys, *study({"Good": {}}, base="rddm/paper.yaml"))
    assert not (tmp_path / "runs").exists()


def test_a_users_code_counts_and_an_unrelated_folder_does_not(study, tmp_path, monkeypatch, capsys):
    monkeypatch.syspath_prepend(tmp_path)
    source = tmp_path / "own_method.py"
    source.write_text("from sirr_bench.methods.rddm import RDDM\nclass Own(RDDM): pass\n")
    command = study({"Own": {"overrides": {"model": {"class_path": "own_method.Own", "width": 8}}}})

    def jobs():
        run(*command, "--dry_run")
        return capsys.readouterr().out

    before = jobs()
    (tmp_path / "linear").mkdir()  # the recipe's name
    assert jobs() == before
    source.write_text(source.read_text() + "Own.size_multiple = 16\n")
    assert jobs() != before


def test_a_failed_row_does_not_lose_the_others(study, tmp_path, capsys):
    crash = {"class_path": f"{Interrupt.__module__}.Interrupt", "init_args": {"batch": 1, "how": "crash"}}
    command = study({"Broken": {"overrides": {"trainer.callbacks": [crash]}}, "Good": {}})
    assert "power cut" in refusal(capsys, *command, "--out", "out")
    rows = rows_of(tmp_path / "out")
    assert (rows["Broken"].reason, len(rows["Good"].folders)) == ("failed", 1)
    assert "another --out" in refusal(capsys, *study({"Good": {}}, "other.yaml"), "--out", "out")


def test_jobs_run_alone_by_index(study, tmp_path, capsys):
    command = (*study({"Full": {}}, seeds=[3, 4]), "--out", "out")
    run(*command, "--job", 1)
    (trained,) = checkpoints(tmp_path)
    assert saved(trained.parents[1])["sirr_bench"]["config"]["seed"] == 4
    assert saved(trained.parents[1])["sirr_bench"]["config"]["wandb"]["group"] == "study-debug"
    assert not (tmp_path / "out").exists()
    assert "no job 2" in refusal(capsys, *command, "--job", 2)


def test_rows_of_every_origin(study, tmp_path):
    run("fit", "--config", "rddm/debug.yaml", "--out", "given", "--trainer.max_steps", 1)
    given = str(last(tmp_path / "given"))
    dimming = {"overrides": {"model.class_path": "sirr_bench.methods.dimming.Dimming"}}
    rows = {
        "A": {"checkpoint": given},
        "B": {"init_weights": given},
        "C": {"predictions": "held/blended"},
        "D": dimming,
    }
    run(*study(rows), "--out", "out")
    notes = [row.note for row in rows_of(tmp_path / "out").values()]
    assert notes == ["checkpoint as it is", "fine-tuned", "folder of outputs", "nothing to train"]
    assert all(note in (tmp_path / "out/table.md").read_text() for note in notes)
    (tuned,) = checkpoints(tmp_path)
    assert saved(tuned.parents[1])["sirr_bench"]["config"]["init_weights"] == given


def test_costs(study, tmp_path):
    run(*study({"Full": {}}, cost_size=64), "--out", "out")
    cost = rows_of(tmp_path / "out")["Full"].cost
    assert cost.seconds > 0
    assert cost.peak_memory > 4 * cost.parameters + 2 * 8 * 64 * 64  # the weights, and one feature map
    assert not checkpoints(tmp_path)


def test_the_table_follows_the_studys_choices(study, tmp_path, capsys):
    choices = {"methods": ["Second", "First"], "metrics": ["psnr"], "cost_size": 16}
    run(*study({"First": {}, "Second": {"overrides": {"model.sampling_steps": 1}}}, table=choices), "--out", "out")
    table = (tmp_path / "out" / "table.md").read_text(encoding="utf-8")
    assert table.index("| Second") < table.index("| First") and "SSIM" not in table and "MACs (G)" in table
    first, second = (row.cost.multiply_adds for row in rows_of(tmp_path / "out").values())
    assert 1.8 * second < first < 2 * second  # each sampling step counts, and only the last has the reflection's head
    capsys.readouterr()
    run("table", "out")
    assert capsys.readouterr().out == table


def test_advice_about_validation_works_as_it_is_given(study, capsys):
    command = (*study({"Full": {}}), "--dry_run", "--overrides", "{validation.metrics: [psnr, lpips]}")
    assert "add --validation.metrics '[psnr]'" in refusal(capsys, *command)
    run(*command, "--validation.metrics", "[psnr]")


def test_sigterm_reaches_the_ranks_of_a_job_and_stops_the_study(study, tmp_path):
    ranks = {"trainer": {"accelerator": "cpu", "devices": 2, "max_steps": 10000}, "save_every": 1}
    with Forked(*study({"First": {}, "Second": ONE_STREAM}), "--overrides", json.dumps(ranks)) as process:
        process.wait_until(lambda: checkpoints(tmp_path))
        os.kill(process.pid, signal.SIGTERM)
        assert process.status() == 143, process.output
    (stopped,) = checkpoints(tmp_path)
    assert f"Stopped by a signal at update {saved(stopped.parents[1])['global_step']}." in process.output
    assert not list(tmp_path.glob("runs/store/*/finished"))


def test_a_config_is_parsed_once_and_each_run_has_one_trainer(study, monkeypatch):
    parse, trainer = Mock(wraps=Parser.parse_layers), Mock(wraps=Trainer)
    monkeypatch.setattr(Parser, "parse_layers", lambda *arguments: parse(*arguments))
    monkeypatch.setattr("sirr_bench.training.trainer.Trainer", trainer)
    run(*study({"Full": {}, "One": ONE_STREAM}))
    assert parse.call_count == 2
    assert trainer.call_count == 1 + 2 * 2  # one checks the settings before anything trains


@pytest.mark.parametrize("when", ["on_fit_start", "on_test_start"])
def test_nothing_is_stored_under_the_key_of_data_that_changed_meanwhile(study, tmp_path, monkeypatch, when):
    command, picture = study({"Full": {}, "One": ONE_STREAM}), tmp_path / "train/blended/0.png"
    original = picture.read_bytes()
    with monkeypatch.context() as patch:
        patch.setattr(DefaultSignals, when, lambda *_: brighten(picture), raising=False)
        assert main([*command, "--out", "out"]) == 1
    picture.write_bytes(original)
    run(*command, "--out", "out")
    run(*command, "--store", "fresh", "--out", "fresh-out")
    assert (tmp_path / "out/table.csv").read_text() == (tmp_path / "fresh-out/table.csv").read_text()


def test_a_cut_result_is_scored_again(study, tmp_path):
    run(*(command := (*study({"Full": {}}), "--out", "out")))
    trained, table = checkpoints(tmp_path), (tmp_path / "out/table.csv").read_text()
    (result,) = tmp_path.rglob("results.json")
    result.write_bytes(result.read_bytes()[:200])
    run(*command)
    assert (checkpoints(tmp_path), (tmp_path / "out/table.csv").read_text()) == (trained, table)


def test_a_folder_that_a_run_writes_is_not_taken_for_its_data(study, tmp_path):
    (tmp_path / "logs").mkdir()
    logger = {"class_path": "lightning.pytorch.loggers.CSVLogger", "init_args": {"save_dir": "./logs"}}
    run(*study({"Full": {"overrides": {"trainer.logger": logger}}}))
    assert len(checkpoints(tmp_path)) == 1 and list(tmp_path.glob("logs/*/*/metrics.csv"))
