"""The error that the command line prints as one message, without a traceback."""


class UserError(Exception):
    """Something the user can put right. The message names the cause and the next step."""
