"""The process in which checks run, so that one may crash or hang, and none changes the caller's state."""

import faulthandler
import os
import pickle
import pkgutil
import re
import signal
import subprocess
import sys
import time
import traceback
from contextlib import suppress
from pathlib import Path
from typing import Any

from sirr_bench.errors import UserError

_GRACE_SECONDS = 5  # for a hung worker to say where it is


class Failure(Exception):
    """A call raised an error, crashed or hung."""


class Refusal(Failure):
    """It raised `UserError`."""


class Worker:
    """It starts at the first call, and afresh after a failure, which may have left a GPU unusable."""

    def __init__(self, folder: Path, environment: dict[str, str]) -> None:
        self.folder, self.environment = folder, environment
        self._process: subprocess.Popen[bytes] | None = None

    def call(self, seconds: float, function: str, *arguments: Any) -> Any:
        """The result of the function `module:name`, which only the worker imports."""
        question, answer, log = (self.folder / name for name in ("question", "answer", "log"))
        question.write_bytes(pickle.dumps((seconds, function, arguments)))
        answer.unlink(missing_ok=True)
        log.write_bytes(b"")
        with log.open("ab") as output:
            process = self._process = self._process or subprocess.Popen(
                [sys.executable, "-P", "-m", __name__, self.folder],
                bufsize=0,
                stdin=subprocess.PIPE,
                stdout=output,
                stderr=output,
                env=self.environment,
                start_new_session=True,
            )
        assert process.stdin
        with suppress(OSError):  # it has died, which is found below
            process.stdin.write(b"\n")
        deadline = time.monotonic() + seconds
        while not answer.exists() and process.poll() is None and time.monotonic() < deadline + _GRACE_SECONDS:
            time.sleep(0.01)
        if answer.exists():
            result, error, is_refusal = pickle.loads(answer.read_bytes())
            if not error:
                return result
            self.close()
            raise (Refusal if is_refusal else Failure)(error)
        status = process.poll()
        self.close()
        cause = f"No answer in {seconds:g} s." if status is None or time.monotonic() > deadline else _death(status)
        raise Failure(f"{cause}\n{_last_words(log.read_text('utf-8', 'replace'))}")

    def close(self) -> None:
        """With any ranks and loader processes that it has started."""
        if process := self._process:
            self._process = None
            with process, suppress(OSError):
                os.killpg(process.pid, signal.SIGKILL) if hasattr(os, "killpg") else process.kill()


def _last_words(output: str) -> str:
    """The end of a process's output, and the innermost calls of its main thread if it dumped them."""
    said, *stacks = re.split(r"(?:Current t|T)hread 0x.*\n", output)
    return "\n".join([*said.strip().splitlines()[-8:], *"".join(stacks[-1:]).splitlines()[:6]])


def _places(error: Exception) -> list[str]:
    """The innermost calls that are not torch's own, innermost first."""
    calls = [each for each in traceback.extract_tb(error.__traceback__) if "torch" not in Path(each.filename).parts]
    return [f"  {each.filename}:{each.lineno} in {each.name}" for each in calls[:0:-1][:4]]


def _death(status: int) -> str:
    if status == -9:
        return "The process was killed, as Linux kills one that runs out of memory."
    return f"The process died: {signal.strsignal(-status) if status < 0 else f'status {status}'}."


def _serve(folder: Path) -> None:
    faulthandler.enable()
    with suppress(OSError):  # if a run does not fit in memory, Linux kills this process and no other of the user's
        Path("/proc/self/oom_score_adj").write_text("1000")
    while sys.stdin.buffer.read(1):
        answer: tuple[Any, str, bool]
        try:
            seconds, function, arguments = pickle.loads((folder / "question").read_bytes())
            faulthandler.dump_traceback_later(seconds, exit=True)
            answer = pkgutil.resolve_name(function)(*arguments), "", False
        except UserError as error:
            answer = None, str(error), True
        except Exception as error:
            answer = None, "\n".join([f"{type(error).__name__}: {error}", *_places(error)]), False
        faulthandler.cancel_dump_traceback_later()
        (partial := folder / ".answer").write_bytes(pickle.dumps(answer))
        partial.replace(folder / "answer")


if __name__ == "__main__":
    _serve(Path(sys.argv[1]))
