"""jsonargparse, with mistakes reported as one message."""

from typing import Any, NoReturn

from jsonargparse import ArgumentParser

from sirr_bench.errors import UserError


class Parser(ArgumentParser):
    def error(self, message: str, ex: Exception | None = None) -> NoReturn:
        raise UserError(message) from ex

    def instantiate(self, *args: Any, **kwargs: Any) -> Any:
        try:
            return super().instantiate(*args, **kwargs)
        except ValueError as error:  # how a constructor's own error comes out from under a union type
            if isinstance(error.__cause__, UserError):
                raise error.__cause__ from None
            raise
