"""The argument parser that every command starts from."""

import argparse
import inspect
from collections.abc import Collection, Sequence
from typing import Any, get_args

from docstring_parser import parse

from sirr_bench.cli.main import COMMANDS
from sirr_bench.config.parser import Parser
from sirr_bench.errors import UserError


def command_parser(command: str) -> Parser:
    return Parser(prog=f"sirr-bench {command}", description=COMMANDS[command])


def take_option(option: str, arguments: Sequence[str]) -> tuple[list[str], list[str]]:
    """The values of one option, which must be read before the rest can be, and the other arguments."""
    reader = argparse.ArgumentParser(add_help=False, allow_abbrev=False, exit_on_error=False)
    reader.add_argument(option, dest="values", action="append", default=[])
    try:
        given, rest = reader.parse_known_args(arguments)
    except argparse.ArgumentError as error:
        raise UserError(str(error)) from error
    return given.values, rest


def add_flat_options(parser: Parser, options: Any, names: Collection[str] | None = None) -> list[str]:
    """An option for each argument of a function, or for its `names`, described by its docstring. Returns the names.

    Unlike jsonargparse's own, a switch needs no value, and text such as `a cat: asleep` is not read as YAML.
    """
    descriptions = {entry.arg_name: entry.description for entry in parse(options.__doc__).params}
    parameters = {
        name: each for name, each in inspect.signature(options).parameters.items() if name in (names or [name])
    }
    for name, parameter in parameters.items():
        kind: dict[str, Any] = (
            {"required": True} if parameter.default is parameter.empty else {"default": parameter.default}
        )
        if parameter.default is False:
            kind["action"] = "store_true"
        elif str not in get_args(parameter.annotation):
            kind["type"] = parameter.annotation
        parser.add_argument(f"--{name}", help=descriptions[name], **kind)
    return list(parameters)
