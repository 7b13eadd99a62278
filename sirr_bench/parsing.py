"""jsonargparse, with mistakes reported as one message."""

from typing import NoReturn

from jsonargparse import ArgumentParser

from sirr_bench.errors import UserError


class Parser(ArgumentParser):
    def error(self, message: str, ex: Exception | None = None) -> NoReturn:
        raise UserError(message) from ex
