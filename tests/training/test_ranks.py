"""Real DDP on CPU ranks."""

import json
import struct

import pytest

from sirr_bench.evaluation.results import Results
from tests.metrics.stand_ins import write_stand_ins
from tests.running import last, rows, run, run_in_process, write_pairs
from tests.training.probes import option

FIVE = ("psnr", "ssim", "lpips", "niqe", "fid")
BLOCK, HEADER, WHOLE, LAST = 32768, 7, 1, 4  # an offline run is a LevelDB log of protocol buffers


def wandb_records(folder):
    from wandb.proto.wandb_internal_pb2 import Record

    (path,) = folder.glob("wandb/offline-run-*/*.wandb")
    content, at, pending = path.read_bytes(), HEADER, b""
    while at + HEADER <= len(content):
        if BLOCK - at % BLOCK < HEADER:
            at += BLOCK - at % BLOCK
            continue
        _, length, kind = struct.unpack_from("<IHB", content, at)
        pending += content[at + HEADER : at + HEADER + length]
        at += HEADER + length
        if kind in (WHOLE, LAST):
            yield Record.FromString(pending)
            pending = b""


def values(items):
    return {item.key or ".".join(item.nested_key): json.loads(item.value_json) for item in items}


@pytest.fixture(scope="module")
def two_ranks(tmp_path_factory):
    """A two-rank run with all five metrics, W&B left to choose its own mode, and no login."""
    folder = tmp_path_factory.mktemp("two_ranks")
    write_stand_ins(folder / "weights")
    run_in_process(
        *("fit", "--config", "rddm/debug.yaml", "--out", folder / "run", "--trainer.devices", 2),
        *("--trainer.accelerator", "cpu", "--trainer.max_steps", 2, option("Draws", folder=str(folder))),
        *("--data.validation_size", 192, "--data.validation_count", 3),
        *("--validation.metrics", json.dumps(FIVE), "--validation.weights_folder", folder / "weights"),
        WANDB_MODE=None,
    )
    return folder


def test_a_two_rank_run(two_ranks, tmp_path):
    records = list(wandb_records(two_ranks / "run"))
    history = {key: value for record in records for key, value in values(record.history.item).items()}
    (logged,) = (row for row in rows(two_ranks / "run/logs/version_0/metrics.csv") if row["val/psnr"])
    for metric in FIVE:
        assert history[f"val/{metric}"] == pytest.approx(float(logged[f"val/{metric}"]))
    assert history["train/reflection"] > 0
    assert any(key.startswith("val/panel") for key in history)
    config = {key: value for record in records for key, value in values(record.config.update).items()}
    assert config["model"]["init_args"]["width"] == 8

    # The ranks draw different samples and noise: together, those of one rank with twice the batch.
    def draws(folder):
        return [
            tuple(json.loads(line)) for path in folder.glob("rank*.jsonl") for line in path.read_text().splitlines()
        ]

    run(
        *("fit", "--config", "rddm/debug.yaml", "--out", tmp_path, "--data.batch_size", 4, "--trainer.max_steps", 2),
        option("Draws", folder=str(tmp_path)),
    )
    assert [len(set(column)) for column in zip(*draws(two_ranks), strict=True)] == [8, 8]
    assert sorted(draws(two_ranks)) == sorted(draws(tmp_path))


def test_scores_do_not_depend_on_the_number_of_ranks(tmp_path):
    run("fit", "--config", "rddm/debug.yaml", "--out", tmp_path / "run")
    write_stand_ins(tmp_path / "weights")
    many, few = write_pairs(tmp_path / "many", 3, (99, 130)), write_pairs(tmp_path / "few", 2)

    def results(ranks, *sets):
        out = tmp_path / f"{ranks}-{len(sets)}"
        (run_in_process if ranks > 1 else run)(
            *("test", "--ckpt_path", last(tmp_path / "run"), "--data.test", json.dumps(list(map(str, sets)))),
            *("--metrics", "[psnr, ssim, lpips, fid]", "--weights_folder", tmp_path / "weights", "--out", out),
            *("--trainer.accelerator", "cpu", "--trainer.devices", ranks),
        )
        return {
            name: (each.count, each.output.means, [(image.id, image.scores) for image in each.images])
            for name, each in Results.read(out).datasets.items()
        }

    alone = results(1, many, few)
    assert (alone["many"][0], alone["few"][0]) == (3, 2)
    assert results(2, many, few) == alone
    assert results(3, few) == {"few": alone["few"]}  # fewer images than ranks
