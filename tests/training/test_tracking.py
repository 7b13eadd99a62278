"""W&B's real client against a server on loopback that knows just enough of its protocol."""

import gzip
import json
import os
import threading
from functools import partial
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest

from tests.forking import run_forked
from tests.running import TINY_FIT, last, saved
from tests.training.probes import option

FIT = (*TINY_FIT, "--data.validation_share=0")


class Wandb(ThreadingHTTPServer):
    """Keeps each run's history. From the first request whose path or body holds `fails_from`, it answers 503."""

    def __init__(self):
        super().__init__(("127.0.0.1", 0), Handler)
        self.histories, self.fails_from, self.is_down = {}, None, False
        self.requests, self.projects = 0, set()
        address = f"http://127.0.0.1:{self.server_port}"
        self.environment = {
            "WANDB_BASE_URL": address,
            "HTTPS_PROXY": address,  # a request for any other host ends here too
            "https_proxy": address,
            "NO_PROXY": "127.0.0.1",
            "no_proxy": "127.0.0.1",
            "NETRC": None,
            "WANDB_CONFIG_DIR": None,
            "WANDB_X_STATS_COREWEAVE_METADATA_BASE_URL": address,
            "WANDB_API_KEY": "0" * 40,
            "WANDB_MODE": "online",
            "SIRR_BENCH_OFFLINE": 0,
        }

    def answer(self, path, request):
        if path.endswith("/file_stream"):
            if chunk := request.get("files", {}).get("wandb-history.jsonl"):
                self.histories[path.split("/")[-2]][chunk["offset"] :] = chunk["content"]
            return {}
        query, name = request.get("query", ""), (request.get("variables") or {}).get("name")
        run = {"id": name, "name": name, "project": {"name": "sirr-bench", "entity": {"name": "team"}}}
        if "upsertBucket" in query:
            self.histories.setdefault(name, [])
            self.projects.add(request["variables"].get("project"))
            return {"data": {"upsertBucket": {"bucket": run}}}
        if "createRunFiles" in query:
            return {"data": {"createRunFiles": {"runID": "", "uploadHeaders": [], "files": []}}}
        if "RunResumeStatus" in query and (history := self.histories.get(name)):
            state = {"historyLineCount": len(history), "historyTail": json.dumps(history[-1:]), "eventsTail": "[]"}
            rest = {"summaryMetrics": history[-1], "config": "{}", "wandbConfig": '{"t": 1}'}
            return {"data": {"model": {"bucket": run | state | rest | {"eventsLineCount": 0, "logLineCount": 0}}}}
        return {"data": {"viewer": {"id": "me", "entity": "team", "username": "me"}} if "viewer" in query else {}}


class Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        server, body = self.server, self.rfile.read(int(self.headers["Content-Length"]))
        text = (gzip.decompress(body) if self.headers["Content-Encoding"] == "gzip" else body).decode(errors="replace")
        server.requests += 1
        server.is_down |= server.fails_from is not None and server.fails_from in self.path + text
        answer = {} if server.is_down else server.answer(self.path, json.loads(text) if text[:1] == "{" else {})
        self.send_response(503 if server.is_down else 200)
        self.end_headers()
        self.wfile.write(json.dumps(answer).encode())

    def log_message(self, *_):
        pass


@pytest.fixture
def server(tmp_path):
    with Wandb() as server:
        server.environment["HOME"] = tmp_path
        threading.Thread(target=server.serve_forever).start()
        yield server
        server.shutdown()


def test_a_resumed_run_continues_its_wandb_run(server, tmp_path):
    run_forked(*FIT, "--out", tmp_path, "--trainer.max_steps=2", **server.environment)
    assert "W&B" not in run_forked("fit", "--ckpt_path", last(tmp_path), "--trainer.max_steps=4", **server.environment)
    assert list(server.histories) == [saved(tmp_path)["sirr_bench"]["run_id"]]
    (history,) = server.histories.values()
    steps = [(row["_step"], row["trainer/global_step"]) for row in map(json.loads, history)]
    assert steps == [(step, step) for step in range(4)]


@pytest.mark.parametrize(("fails_from", "kept"), [("graphql", "offline-run-*"), ("file_stream", "run-*")])
def test_an_outage_neither_stops_the_run_nor_holds_it_at_its_end(server, tmp_path, fails_from, kept):
    server.fails_from = fails_from
    waits = {"WANDB_INIT_TIMEOUT": 2 if fails_from == "graphql" else None, "WANDB_FINISH_TIMEOUT": 2}
    output = run_forked(*FIT, "--out", tmp_path, **server.environment, **waits)
    assert ("TimeoutError" if fails_from == "file_stream" else "logged offline") in output
    assert server.is_down and "wandb sync" in output and "Traceback" not in output, output
    assert saved(tmp_path)["global_step"] == 4
    (log,) = tmp_path.glob(f"wandb/{kept}/*.wandb")
    assert b"train/loss" in log.read_bytes()


def test_the_death_of_wandbs_own_process_does_not_stop_the_run(tmp_path):
    death = option("Interrupt", batch=1, how="kill children")
    output = run_forked(*TINY_FIT, "--out", tmp_path, "--trainer.max_steps=8", death, WANDB_MODE="offline")
    assert "W&B has" in output and "Traceback" not in output, output
    assert saved(tmp_path)["global_step"] == 8


def fit_with_files(server, home, files, *words, **environment):
    for name, text in files.items():
        (home / name).parent.mkdir(parents=True, exist_ok=True)
        (home / name).write_text(text.format(host=f"127.0.0.1:{server.server_port}", key="0" * 40))
    environment = server.environment | {"WANDB_MODE": None} | environment
    words = (*FIT, "--out", home / "run", "--trainer.max_steps=1", *words)
    return run_forked(*words, prepare=partial(os.chdir, home), **environment)


@pytest.mark.parametrize(
    ("mode", "environment", "is_kept"),
    [
        ("offline", {}, True),
        ("disabled", {}, False),
        ("online", {"WANDB_API_KEY": None}, True),
        ("shared", {"SIRR_BENCH_OFFLINE": 1}, True),
    ],
)
def test_nothing_is_sent_where_uploads_are_off_or_there_is_no_login(server, tmp_path, mode, environment, is_kept):
    output = fit_with_files(server, tmp_path, {"wandb/settings": f"[default]\nmode = {mode}"}, **environment)
    assert server.requests == 0 and "W&B" not in output
    assert bool(list(tmp_path.glob("run/wandb/offline-run-*"))) == is_kept


SETTINGS, NETRC = ".config/wandb/settings", "machine {host} login user password {key}"


@pytest.mark.parametrize(
    ("files", "words", "environment"),
    [
        ({SETTINGS: "[default]\nbase_url = http://{host}", ".netrc": NETRC}, (), {"WANDB_BASE_URL": None}),
        ({SETTINGS: "[default]\napi_key = {key}"}, (), {"WANDB_MODE": "shared"}),
        ({SETTINGS: "[default]\nmode = offline", ".netrc": NETRC}, ("--wandb.mode=online",), {}),
    ],
)
def test_wandb_finds_its_own_login_mode_and_project(server, tmp_path, files, words, environment):
    output = fit_with_files(server, tmp_path, files, *words, WANDB_API_KEY=None, WANDB_PROJECT="mine", **environment)
    assert "W&B" not in output
    assert len(server.histories) == 1 and "mine" in server.projects
