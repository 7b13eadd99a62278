"""Finds the command and runs it. Nothing heavy is imported until then, so that `--help` is instant."""

import importlib
import io
import sys
from collections.abc import Sequence

from sirr_bench import __version__
from sirr_bench.errors import UserError

# Each command is the module of its name in this package, with a `main(arguments) -> exit status`.
COMMANDS = {
    "demo": "Train and test a small model in minutes, with no data and no download",
    "doctor": "Check that this machine computes and trains correctly, and what a run would cost on it",
    "fit": "Train a method",
    "validate": "Score a checkpoint on its validation data, or on other sets",
    "test": "Score a checkpoint on test sets",
    "score": "Score a folder of outputs, or the unprocessed input",
    "predict": "Remove reflections from your own photographs",
    "study": "Train and test every variant of an ablation, and write its tables",
    "table": "Compare result folders in a table",
    "report": "Compare result folders in one HTML page",
    "figure": "Draw the methods' outputs side by side, as a PDF or PNG for a paper",
    "methods": "List the methods and the released models, with their sizes",
    "data check": "List the sets under the data root, and where to get the rest",
    "data prepare": "Fetch a set by name, or unpack its archive, into the data root, and check it",
    "data preview": "Draw a contact sheet of a synthesis recipe",
    "data synth": "Write synthetic mixtures to disk",
    "weights fetch": "Download the weights that the metrics, a model or a run need",
    "weights import": "Turn a baseline's original checkpoint into one of ours",
    "weights export": "Write a checkpoint's weights as one safetensors file, which is enough to predict",
    "weights trust": "Let a checkpoint from elsewhere build the classes that it names",
    "weights pretrain": "Pretrain a small stand-in for Stable Diffusion, to try L-DiffER on a CPU",
}


def usage() -> str:
    commands = "\n".join(f"  {name:<18}{summary}" for name, summary in COMMANDS.items())
    return f"usage: sirr-bench COMMAND [OPTIONS]\n\n{commands}\n\n`sirr-bench COMMAND --help` lists its options."


def main(arguments: Sequence[str] | None = None) -> int:
    words = list(sys.argv[1:] if arguments is None else arguments)
    if isinstance(sys.stdout, io.TextIOWrapper):
        # Tables hold arrows, which a redirected Windows console lacks, and a file's name may be any bytes.
        sys.stdout.reconfigure(encoding="utf-8", errors="backslashreplace")
    command = _command_in(words)
    if command is None:
        return _answer_without_command(words)
    try:
        return dispatch(words)
    except (UserError, OSError) as error:
        print(f"sirr-bench {command}: {_message(error)}", file=sys.stderr)
        return 1
    except KeyboardInterrupt:
        return 130


def dispatch(words: Sequence[str]) -> int:
    """Run a known command, and let its errors through."""
    from sirr_bench.config.yaml_files import require_within_limits

    for word in words:  # the parser reads each value as YAML
        require_within_limits(word.partition("=")[2] if word.startswith("--") else word, f"`{word[:30]}…`")
    parts = str(_command_in(words)).split()
    return importlib.import_module(f"sirr_bench.cli.{'_'.join(parts)}").main(words[len(parts) :])


def _message(error: Exception) -> str:
    """A loader process sends its error back with its whole traceback in front of the message."""
    return str(error).rpartition(f"{UserError.__module__}.{UserError.__name__}: ")[2].rstrip()


def _command_in(words: Sequence[str]) -> str | None:
    return next((name for name in COMMANDS if list(words[: len(name.split())]) == name.split()), None)


def _answer_without_command(words: list[str]) -> int:
    if words == ["--version"]:
        print(__version__)
        return 0
    if not words or words[-1] in {"-h", "--help"}:
        print(usage())
        return 0
    print(f"sirr-bench: `{' '.join(words[:2])}` is not a command.\n\n{usage()}", file=sys.stderr)
    return 2
