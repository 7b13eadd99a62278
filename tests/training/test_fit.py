import os
import signal
from contextlib import nullcontext

import pytest
import torch
import yaml
from skimage.metrics import peak_signal_noise_ratio

from sirr_bench import load_model
from sirr_bench._system.files import sole_use
from sirr_bench.checkpoints import format as checkpoints
from sirr_bench.data.stream import collate, to_batch
from sirr_bench.evaluation.results import Results
from sirr_bench.images import to_pixels
from sirr_bench.methods.inference import separate
from sirr_bench.training.ema import Ema
from sirr_bench.training.schedule import Schedule
from tests.forking import Forked, run_forked
from tests.running import (
    FAST_METRICS,
    TINY_FIT,
    assert_same_weights,
    files,
    last,
    refusal,
    rows,
    run,
    saved,
    settings,
    write_pairs,
)
from tests.training.probes import option

FIT = ("fit", "--config", "rddm/debug.yaml")


@pytest.fixture(scope="module")
def pairs(tmp_path_factory):
    return write_pairs(tmp_path_factory.mktemp("data") / "pairs", 5)


@pytest.fixture(scope="module")
def command(pairs):
    """Real and synthetic sources, accumulation, a falling rate and a true average, over 1.5 epochs."""
    settings = {
        "data.pairs": f"[{{dataset: {pairs}}}]",
        "data.epoch_size": 16,
        "trainer.max_steps": 6,
        "trainer.accumulate_grad_batches": 2,
        "schedule.cosine": "true",
        "validation.every": 4,
        "save_every": 1,
        "trainer.precision": "32-true",
    }
    return (*FIT, *(f"--{key}={value}" for key, value in settings.items()))


@pytest.fixture(scope="module")
def unbroken(command, tmp_path_factory):
    out = tmp_path_factory.mktemp("run")
    run(*command, "--out", out)
    return out


@pytest.mark.parametrize(
    ("batch", "how", "step"),
    [(4, "sigterm", 3), (7, "sigterm", 4), (11, "sigterm", 6), (3, "crash", 1), (8, "crash", 4)],
)
def test_a_stopped_run_resumes_to_the_weights_of_an_unbroken_one(command, unbroken, tmp_path, capsys, batch, how, step):
    with pytest.raises(SystemExit, match="143") if how == "sigterm" else nullcontext():
        refusal(capsys, *command, "--out", tmp_path, option("Interrupt", batch=batch, how=how))
    assert saved(tmp_path)["global_step"] == step
    run("fit", "--ckpt_path", last(tmp_path), "--trainer.callbacks", "null")
    assert_same_weights(tmp_path, unbroken)
    assert files(tmp_path / "pictures") == files(unbroken / "pictures")  # no validation was skipped


def test_a_finished_run_can_be_made_longer(tmp_path):
    run(*FIT, "--out", tmp_path / "whole", "--trainer.max_steps", 5)
    run(*FIT, "--out", tmp_path / "parts", "--trainer.max_steps", 3)
    run("fit", "--ckpt_path", last(tmp_path / "parts"), "--trainer.max_steps", 5)
    assert_same_weights(tmp_path / "parts", tmp_path / "whole")


def test_the_run_folder(unbroken):
    config, checkpoint = yaml.safe_load((unbroken / "config.yaml").read_text()), saved(unbroken)
    assert config == checkpoint["sirr_bench"]["config"]
    assert config["model"]["init_args"]["sampling_steps"] == 2
    assert checkpoint["sirr_bench"]["training_data"][0] == "pairs: 5 pairs, weight 1"
    assert any(
        not torch.equal(average, checkpoint["current_model_state"][name])
        for name, average in checkpoint["state_dict"].items()
    )
    validated = [row["step"] for row in rows(unbroken / "logs/version_0/metrics.csv") if row["val/psnr"]]
    assert validated == ["3", "5"]
    assert sorted(path.name for path in (unbroken / "pictures").iterdir()) == ["0000004.png", "0000006.png"]


def test_best_is_the_best_validation_and_last_is_the_newest(tmp_path):
    diverging = ("--schedule.milestones", "{0.8: 1000}")
    run(*FIT, "--out", tmp_path, *diverging, "--validation.every", 1, "--trainer.max_steps", 5)
    scores = [float(row["val/psnr"]) for row in rows(tmp_path / "logs/version_0/metrics.csv") if row["val/psnr"]]
    best = checkpoints.Checkpoint.read(tmp_path / "checkpoints/best.ckpt")
    assert best.step == scores.index(max(scores)) + 1 < saved(tmp_path)["global_step"] == 5


def test_command_line_wins_over_the_checkpoint(unbroken, pairs, tmp_path):
    longer = ("--trainer.max_steps", 7, "--schedule.cosine", "false")
    run("fit", "--ckpt_path", last(unbroken), "--out", tmp_path, *longer, "--optimizer.lr=0.5", "--optimizer.eps=1")
    (group,) = saved(tmp_path)["optimizer_states"][0]["param_groups"]
    assert (group["lr"], group["eps"]) == (0.5, 1)

    def tested(name, *options):
        run(
            "test",
            "--ckpt_path",
            last(unbroken),
            "--data.test",
            pairs,
            "--out",
            tmp_path / name,
            *FAST_METRICS,
            *options,
        )
        return Results.read(tmp_path / name)

    default, one_step, raw = tested("a"), tested("b", "--model.sampling_steps", 1), tested("c", "--weights", "raw")
    assert (one_step.provenance.inference["sampling_steps"], default.provenance.weights) == (1, "ema")
    assert len({results.average.means["psnr"] for results in (default, one_step, raw)}) == 3


def test_init_weights_starts_afresh_from_the_average(unbroken, tmp_path):
    run(*FIT, "--out", tmp_path, "--init_weights", last(unbroken), "--optimizer.lr", 0, "--trainer.max_steps", 1)
    started = saved(tmp_path)
    assert started["global_step"] == 1
    torch.testing.assert_close(started["state_dict"], saved(unbroken)["state_dict"], rtol=0, atol=0)
    assert "pairs: 5 pairs, weight 1" in started["sirr_bench"]["training_data"]


def test_an_epoch_is_whole_updates_and_each_run_gets_a_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for _ in range(2):
        run(*FIT, "--trainer.max_epochs=2", "--data.epoch_size=3", "--data.validation_share=0")
    assert [saved(folder)["global_step"] for folder in (tmp_path / "runs").iterdir()] == [4, 4]


def test_another_run_is_never_overwritten(unbroken, tmp_path, capsys):
    before = last(unbroken).read_bytes()
    assert "already holds a run" in refusal(capsys, *FIT, "--out", unbroken)
    run(*FIT, "--out", tmp_path, "--trainer.max_steps", 1)
    longer = ("fit", "--ckpt_path", last(tmp_path), "--trainer.max_steps", 9)
    assert "holds another run" in refusal(capsys, *longer, "--out", unbroken)
    assert last(unbroken).read_bytes() == before


def test_a_best_checkpoint_that_was_kept_alone_is_not_overwritten(unbroken, tmp_path, capsys):
    best = tmp_path / "checkpoints/best.ckpt"
    best.parent.mkdir()
    best.write_bytes(last(unbroken).read_bytes())
    assert f"--ckpt_path {best}" in refusal(capsys, *TINY_FIT, "--out", tmp_path)
    assert best.read_bytes() == last(unbroken).read_bytes()


def test_a_run_replaces_no_config_of_the_users_and_joins_no_live_run(tmp_path, capsys):
    config = tmp_path / "config.yaml"
    config.write_text("extends: rddm/debug.yaml  # mine")
    assert f"would replace {config}" in refusal(capsys, "fit", "--config", config, "--out", tmp_path)
    assert config.read_text() == "extends: rddm/debug.yaml  # mine"
    with sole_use(tmp_path / "live"):
        assert "Another run" in refusal(capsys, *TINY_FIT, "--out", tmp_path / "live")


def test_validation_scores_the_saved_average(unbroken):
    checkpoint = checkpoints.Checkpoint.read(last(unbroken))
    method, data = load_model(checkpoint.path), settings(checkpoint.origin.config).build("data")
    scores = []
    for index in range(data.validation_count):
        batch = to_batch(collate([data.stream(held_out=True)[index]]), data.recipe)
        output = separate(method, batch.observation(), "32-true").transmission
        scores.append(peak_signal_noise_ratio(to_pixels(batch.transmission), to_pixels(output)))
    logged = rows(unbroken / "logs/version_0/metrics.csv")[-1]["val/psnr"]
    assert float(logged) == pytest.approx(sum(scores) / len(scores), abs=1e-3)


@pytest.mark.parametrize("how", ["nan", "overflow"])
def test_what_is_not_finite_leaves_the_good_checkpoint(tmp_path, capsys, how):
    spoil = option("Interrupt", batch=1, how=how)
    assert "finite" in refusal(capsys, *TINY_FIT, "--out", tmp_path, "--save_every=1", spoil)
    assert saved(tmp_path)["global_step"] == 1
    assert all(tensor.isfinite().all() for tensor in saved(tmp_path)["state_dict"].values())


@pytest.mark.parametrize(
    ("options", "named"),
    [
        (["--data.batch_sise", "2"], "batch_sise"),
        (["--model.widht", "8"], "widht"),
        (["--data.crop_size", "30"], "multiple of 8"),
        (["--data.photos", "nowhere"], "nowhere"),
        (["--data.photos", "null"], "nothing to train on"),
        (["--validation.metrics", "[psnr, lpips]"], "--validation.metrics"),
        (["--validation.metrics", "[fid]", "--validation.select_by", "fid"], "select_by"),
        (["--trainer.devices", "x"], "trainer's settings"),
        (["--trainer.precision", "16-true"], "precision"),
        (["--init_weights", __file__], "not a whole sirr-bench checkpoint"),
    ],
)
def test_mistakes_are_named_before_anything_is_written(tmp_path, capsys, options, named):
    assert named in refusal(capsys, *FIT, "--out", tmp_path / "run", *options)
    assert not (tmp_path / "run").exists()


def test_a_config_file_may_spell_numbers_as_people_do(tmp_path, capsys):
    config = tmp_path / "mine.yaml"
    config.write_text("extends: rddm/debug.yaml\noptimizer: {init_args: {lr: 1e-5}}\ntrainer.max_steps: 1")
    run("fit", "--config", config, "--out", tmp_path / "run")
    assert saved(tmp_path / "run")["optimizer_states"][0]["param_groups"][0]["lr"] == 1e-5
    config.write_text("extends: rddm/debug.yaml\nema: {decai: 0.9}")
    assert "decai" in refusal(capsys, "fit", "--config", config)


def test_a_newer_checkpoint_is_refused(unbroken, tmp_path, capsys):
    content = saved(unbroken)
    content["sirr_bench"]["format_version"] += 1
    torch.save(content, tmp_path / "newer.ckpt")
    assert "Upgrade" in refusal(capsys, "test", "--ckpt_path", tmp_path / "newer.ckpt")


def test_untrained_weights_are_never_tested(capsys, tmp_path):
    assert "--ckpt_path" in refusal(capsys, "test", "--config", "rddm/debug.yaml", "--out", tmp_path, *FAST_METRICS)


def test_slurm_neither_swaps_the_weights_nor_shortens_the_run(unbroken, pairs, tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    command = ("test", "--ckpt_path", last(unbroken), "--data.test", pairs, *FAST_METRICS, "--out")
    run(*command, "plain")
    run(*FIT, "--out", "other", "--trainer.max_steps", 1)
    last(tmp_path / "other").rename("hpc_ckpt_1.ckpt")
    for name, value in {"NTASKS": 1, "JOB_NAME": "job", "PROCID": 0, "LOCALID": 0, "NODEID": 0, "JOB_ID": 1}.items():
        monkeypatch.setenv(f"SLURM_{name}", str(value))
    run(*command, "slurm")
    assert rows(tmp_path / "slurm/per_image.csv") == rows(tmp_path / "plain/per_image.csv")
    assert "1 were started" in refusal(capsys, *FIT, "--out", "wide", "--trainer.devices", 2)


def test_a_resume_that_does_not_train_leaves_the_config_alone(unbroken, capsys):
    before, resume = (unbroken / "config.yaml").read_text(), ("fit", "--ckpt_path", last(unbroken))
    run(*resume, "--optimizer.lr", 0.7)
    assert "do not fit" in refusal(capsys, *resume, "--model.width", 16, "--trainer.max_steps", 9)
    assert "--init_weights" in refusal(capsys, *resume, "--optimizer", "torch.optim.RMSprop")
    assert (unbroken / "config.yaml").read_text() == before


@pytest.mark.parametrize("number", [signal.SIGTERM, signal.SIGUSR1])
def test_a_signal_to_every_process_of_a_job_saves(tmp_path, number):
    endless = ("--data.workers=1", "--trainer.max_steps=10000", "--save_every=1")
    with Forked(*TINY_FIT, "--out", tmp_path, *endless, WANDB_MODE="offline") as process:
        process.wait_until(last(tmp_path).exists)
        os.killpg(process.pid, number)
        assert process.status() == 143, process.output
    assert f"at update {saved(tmp_path)['global_step']}." in process.output


def test_an_error_in_validation_does_not_leave_the_run_waiting_for_its_workers(tmp_path):
    (tmp_path / "pictures").touch()
    assert "pictures" in run_forked(*TINY_FIT, "--out", tmp_path, "--data.workers=1", status=1)


def test_ema_follows_its_recurrence(tmp_path):
    run(*FIT, "--out", tmp_path, "--trainer.max_steps", 2)
    before = saved(tmp_path)["state_dict"]
    run("fit", "--ckpt_path", last(tmp_path), "--trainer.max_steps", 3)
    after, decay = saved(tmp_path), 1 - 3 ** (-2 / 3)
    expected = {name: decay * before[name] + (1 - decay) * after["current_model_state"][name] for name in before}
    torch.testing.assert_close(after["state_dict"], expected)


def test_ema_decay_saturates_where_rddm_does():
    ema = Ema(0.995, every=10)
    assert ema.decay_at(100) == 0 < ema.decay_at(2900) < ema.decay_at(2930) == 0.995


def test_schedule_matches_torch():
    reference = torch.optim.SGD([torch.zeros(1, requires_grad=True)], lr=1)
    cosine = torch.optim.lr_scheduler.CosineAnnealingLR(reference, 10)
    for step in range(10):
        assert Schedule(cosine=True).factor(step, 10) == pytest.approx(cosine.get_last_lr()[0])
        reference.step()
        cosine.step()
    stepped = Schedule(warmup_steps=2, milestones={0.5: 0.1, 0.75: 0.5})
    assert [stepped.factor(step, 8) for step in range(8)] == [0.5, 1, 1, 1, 0.1, 0.1, 0.5, 0.5]


@pytest.mark.parametrize("in_a_file", [True, False])
def test_another_optimiser_has_its_own_defaults(tmp_path, in_a_file):
    (tmp_path / "own.yaml").write_text("optimizer: {class_path: torch.optim.AdamW}")
    choice = ("--config", tmp_path / "own.yaml") if in_a_file else ("--optimizer", "torch.optim.AdamW")
    run(*TINY_FIT, *choice, "--trainer.max_steps", 1, "--out", tmp_path / "run")
    assert saved(tmp_path / "run")["optimizer_states"][0]["param_groups"][0]["weight_decay"] == 0.01
