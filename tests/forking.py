"""Commands in processes of their own, forked from one that has done the imports, which saves seconds on each."""

import multiprocessing
import os
import signal
import socket
import sys
import tempfile
import time
from contextlib import suppress
from pathlib import Path

import torch

from sirr_bench.cli.main import main

PATIENCE = 300  # seconds, after which a process counts as hung

_server = multiprocessing.get_context("forkserver")
_server.set_forkserver_preload(
    ["sirr_bench.cli.study", "torch._dynamo", "kornia", "matplotlib.pyplot", "wandb", "pytest"]
)


class Forked:
    """A running command. `prepare` is called first in its process. Leaving the block kills all that it started."""

    def __init__(self, *words, program=main, prepare=None, **environment):
        self._log = tempfile.NamedTemporaryFile()  # noqa: SIM115
        environment = {key: str(value) for key, value in (os.environ | environment).items() if value is not None}
        arguments = (program, [*map(str, words)], environment, prepare, self._log.name)
        self._process = _server.Process(target=_run, args=arguments)
        self._process.start()
        self.pid = self._process.pid

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self._process.kill()
        with suppress(ProcessLookupError):
            os.killpg(self.pid, signal.SIGKILL)
        self._process.join()

    @property
    def output(self):
        return Path(self._log.name).read_text(encoding="utf-8")

    def status(self):
        self._process.join(PATIENCE)
        assert not self._process.is_alive(), f"It hangs.\n{self.output}"
        return self._process.exitcode

    def wait_until(self, condition):
        deadline = time.monotonic() + PATIENCE
        while not condition():
            assert self._process.is_alive() and time.monotonic() < deadline, self.output
            time.sleep(0.02)


def _run(program, words, environment, prepare, log):
    os.setsid()
    multiprocessing.set_start_method("fork", force=True)  # for loader workers, as in a user's process
    os.environ.clear()
    os.environ.update(environment, OMP_NUM_THREADS="1")
    torch.set_num_threads(1)
    descriptor = os.open(log, os.O_WRONLY | os.O_APPEND)
    os.dup2(descriptor, 1)
    os.dup2(descriptor, 2)
    if prepare:
        prepare()
    sys.exit(program(words))


def run_forked(*words, status=0, **options):
    with Forked(*words, **options) as process:
        assert process.status() == status, process.output
    return process.output


def free_port():
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return probe.getsockname()[1]
