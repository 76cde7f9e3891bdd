"""The error that reaches a user as a message, without a traceback."""


class InputError(ValueError):
    """Bad input or usage. The message names the cause, the place and, where known, the fix."""
