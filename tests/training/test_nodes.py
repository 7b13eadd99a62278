"""Two nodes on loopback: under torchrun, and with the variables that srun sets."""

from contextlib import ExitStack, contextmanager

import pytest
import torch
from torch.distributed.run import main as torchrun

from sirr_bench._system import launchers
from tests.forking import Forked, free_port, run_forked
from tests.running import FAST_METRICS, TINY_FIT, assert_same_weights, last, rows, saved, write_pairs
from tests.training.probes import option

FIT = (*TINY_FIT, "--trainer.precision=32-true")
CPU = ("--trainer.accelerator=cpu", "--trainer.devices=1")
TWO_NODES = (*CPU, "--trainer.num_nodes=2")
LOOPBACK = {"MASTER_ADDR": "127.0.0.1", "GLOO_SOCKET_IFNAME": "lo"}


@pytest.fixture(scope="module")
def under_torchrun(tmp_path_factory):
    """The real launcher. It forks its ranks here, in place of `-m sirr_bench`, which spares them the imports."""
    script = tmp_path_factory.mktemp("torchrun") / "command.py"
    script.write_text("from sirr_bench.cli.main import main\nif status := main():\n    raise SystemExit(status)\n")

    def start(node, port, words):
        place = ("--nnodes=2", f"--node-rank={node}", "--master-addr=127.0.0.1", f"--master-port={port}")
        return Forked(*place, "--start-method=fork", "--run-path", script, *words, program=torchrun, **LOOPBACK)

    return start


def slurm(**variables):
    job = {"JOB_ID": 1, "JOB_NAME": "job", "NTASKS": 2, "NODELIST": "localhost"}
    return {f"SLURM_{name}": str(value) for name, value in (job | variables).items()}


def under_srun(node, port, words):
    variables = slurm(NTASKS_PER_NODE=1, NNODES=2, PROCID=node, NODEID=node, LOCALID=0)
    return Forked(*words, **variables, **LOOPBACK, MASTER_PORT=port)


def under_srun_with_ntasks(task, port, words):
    variables = slurm(TASKS_PER_NODE=2, NNODES=1, PROCID=task, NODEID=0, LOCALID=task)
    return Forked(*words, **variables, **LOOPBACK, MASTER_PORT=port)


@contextmanager
def job(launch, *words, on_second=()):
    port = free_port()
    with ExitStack() as stack:
        yield [stack.enter_context(launch(node, port, (*words, *on_second * node))) for node in range(2)]


def finish(launch, *words):
    with job(launch, *words) as nodes:
        assert [node.status() for node in nodes] == [0, 0], [node.output for node in nodes]


@pytest.fixture(scope="module")
def trained(under_torchrun, tmp_path_factory):
    out = tmp_path_factory.mktemp("run")
    finish(under_torchrun, *FIT, *TWO_NODES, "--out", out)
    return out


def assert_trained_alike(*folders):
    """Sums over ranks round differently from sums over a batch."""
    first, second = (float(rows(max(folder.glob("logs/*/metrics.csv")))[-1]["val/psnr"]) for folder in folders)
    assert first == pytest.approx(second, abs=0.01)
    # Adam's first updates are ±lr whatever a gradient's size, so its moments compare better than the weights.
    first, second = (saved(folder)["optimizer_states"][0]["state"] for folder in folders)
    torch.testing.assert_close(first, second, rtol=0.01, atol=1e-5)


def test_two_nodes_train_as_one_does_on_their_joint_batch(trained, tmp_path):
    run_forked(*FIT, *CPU, "--data.batch_size=4", "--out", tmp_path)
    assert_trained_alike(tmp_path, trained)


def test_two_nodes_give_one_nodes_scores(under_torchrun, trained, tmp_path):
    command = ("test", "--ckpt_path", last(trained), "--data.test", write_pairs(tmp_path / "pairs", 3), *FAST_METRICS)
    finish(under_torchrun, *command, *TWO_NODES, "--out", tmp_path / "two")
    run_forked(*command, *CPU, "--out", tmp_path / "one")
    assert rows(tmp_path / "two/per_image.csv") == rows(tmp_path / "one/per_image.csv")
    assert len(list(tmp_path.glob("two/images/pairs/*.png"))) == 3


def test_a_dead_rank_ends_the_job_and_one_node_can_go_on(under_torchrun, trained, tmp_path):
    death = option("Interrupt", batch=2, how="sigkill", rank=1)
    with job(under_torchrun, *FIT, *TWO_NODES, "--out", tmp_path, death) as nodes:
        assert [node.status() for node in nodes] == [1, 1]
    assert saved(tmp_path)["global_step"] == 2
    alone = ("--trainer.num_nodes=1", "--data.batch_size=4", "--trainer.callbacks=null")
    run_forked("fit", "--ckpt_path", last(tmp_path), *alone)
    assert_trained_alike(tmp_path, trained)


def test_a_dead_rank_ends_a_test_with_no_results(under_torchrun, trained, tmp_path):
    command = ("test", "--ckpt_path", last(trained), "--data.test", write_pairs(tmp_path / "pairs", 3), *FAST_METRICS)
    with job(
        under_torchrun, *command, *TWO_NODES, "--out", tmp_path, option("Interrupt", batch=1, how="sigkill")
    ) as nodes:
        assert [node.status() for node in nodes] == [1, 1]
    assert not (tmp_path / "results.json").exists()


def test_a_node_that_never_joins_ends_the_job_after_the_timeout(under_torchrun, tmp_path):
    patience = ("--trainer.strategy=DDPStrategy", "--trainer.strategy.timeout=0:00:03")
    lost = ("--data.photos=nowhere",)
    with job(under_torchrun, *FIT, *TWO_NODES, *patience, "--out", tmp_path, on_second=lost) as nodes:
        assert [node.status() for node in nodes] == [1, 1]
    assert "3000ms" in nodes[0].output and "nowhere" in nodes[1].output, nodes[0].output


def test_ranks_that_the_trainer_was_not_told_of_do_not_each_train_alone(tmp_path):
    launcher = {"TORCHELASTIC_RUN_ID": "none", "WORLD_SIZE": 2, "RANK": 1, "LOCAL_RANK": 0, "GROUP_RANK": 1}
    assert "2 were started" in run_forked(*FIT, *CPU, "--out", tmp_path / "run", status=1, **launcher)
    assert not (tmp_path / "run").exists()


def test_a_slurm_job_stops_at_its_warning_and_the_next_goes_on(trained, tmp_path):
    command = (*FIT, *TWO_NODES, "--out", tmp_path)
    with job(under_srun, *command, option("Interrupt", batch=2, how="sigusr1", rank=1)) as nodes:
        assert [node.status() for node in nodes] == [143, 143], nodes[0].output
    assert saved(tmp_path)["global_step"] == 3
    finish(under_srun, *command, "--ckpt_path", last(tmp_path), "--trainer.callbacks=null")
    assert_same_weights(tmp_path, trained)


def test_a_job_that_was_given_ntasks_trains_as_one_with_tasks_per_node(trained, tmp_path):
    finish(under_srun_with_ntasks, *FIT, *CPU, "--trainer.devices=2", "--out", tmp_path)
    assert_same_weights(tmp_path, trained)


def test_a_batch_script_without_srun_is_one_task(tmp_path):
    run_forked(*FIT, *CPU, "--out", tmp_path, **slurm(NNODES=1, PROCID=0, NODEID=0, LOCALID=0), ENVIRONMENT="BATCH")
    assert saved(tmp_path)["global_step"] == 4


def test_extra_tasks_do_not_each_train_a_copy(tmp_path):
    with job(under_srun_with_ntasks, *FIT, *CPU, "--out", tmp_path / "run") as tasks:
        assert all(task.status() == 1 and "2 were started" in task.output for task in tasks)
    assert not (tmp_path / "run").exists()


@pytest.mark.parametrize(
    ("variables", "visible"),
    [(slurm(NTASKS=4, CPUS_PER_TASK=8), 8), (slurm(NTASKS=4, CPUS_ON_NODE=32), 32), (slurm(NTASKS=4), 8), ({}, 32)],
)
def test_each_of_four_ranks_gets_its_eight_cores(variables, visible, monkeypatch):
    monkeypatch.setattr(launchers, "usable_cores", lambda: visible)
    for name, value in variables.items():
        monkeypatch.setenv(name, value)
    assert launchers.cores_of_a_rank(4) == 8
