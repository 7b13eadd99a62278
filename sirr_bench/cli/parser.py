"""The argument parser that every command starts from."""

from typing import NoReturn

from jsonargparse import ArgumentParser

from sirr_bench.cli.main import COMMANDS
from sirr_bench.errors import UserError


class CommandParser(ArgumentParser):
    """Reports a mistake as one message, without the page of usage that jsonargparse puts before it."""

    def error(self, message: str, ex: Exception | None = None) -> NoReturn:
        raise UserError(message) from ex


def command_parser(command: str) -> CommandParser:
    return CommandParser(prog=f"sirr-bench {command}", description=COMMANDS[command])
