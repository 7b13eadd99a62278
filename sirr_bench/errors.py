"""The error that the command line prints as one message, without a traceback."""


class UserError(Exception):
    """Something the user can put right. The message names the cause and the next step."""


def require(condition: object, message: str) -> None:
    if not condition:
        raise UserError(message)
