"""The one error that a user's input can cause."""


class InputError(ValueError):
    """Bad input. The message names the cause; the command line prints it and exits with 2."""
