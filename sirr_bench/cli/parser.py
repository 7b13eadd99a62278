"""The argument parser that every command starts from."""

import argparse
from collections.abc import Sequence
from dataclasses import fields
from typing import Any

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


def add_flat_options(parser: Parser, options: Any) -> None:
    """An option for each field of a dataclass, described by its docstring.

    Unlike jsonargparse's own, a switch needs no value, and text such as `a cat: asleep` is not read as YAML.
    """
    descriptions = {entry.arg_name: entry.description for entry in parse(options.__doc__).params}
    for field in fields(options):
        kind: dict[str, Any] = {"type": field.type}
        if field.default is False:
            kind = {"action": "store_true"}
        elif field.type == str | None:
            kind = {}
        parser.add_argument(f"--{field.name}", default=field.default, help=descriptions[field.name], **kind)
