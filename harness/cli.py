"""The command `formal-rl`.

Each module of `harness.commands` is a command. Its docstring is its help, `configure(parser)` adds
its options, and `run(args)` returns its exit status. A command imports what is slow inside `run`.
"""

import argparse
import contextlib
import importlib
import io
import os
import pkgutil
import sys
import traceback
from collections.abc import Sequence
from typing import Any, TextIO

from harness import commands
from harness.errors import InputError

#: Exit statuses. The last two are what a shell reports for SIGINT and SIGPIPE.
BAD_INPUT, INTERNAL_ERROR, INTERRUPTED, BROKEN_PIPE = 2, 70, 130, 141


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog="formal-rl",
        description="Evaluate, test and audit statements about Markov chains and RL.",
        epilog="Exit status: 0 fine, 1 refuted or unproved, 2 bad input.",
    )
    subparsers = parser.add_subparsers(metavar="COMMAND", required=True)
    for found in pkgutil.iter_modules(commands.__path__):
        module = importlib.import_module(f"{commands.__name__}.{found.name}")
        text = module.__doc__ or ""
        command = subparsers.add_parser(found.name, help=text.split("\n")[0], description=text)
        module.configure(command)
        command.add_argument("--json", action="store_true", help="print JSON")
        command.set_defaults(run=module.run)
    return parser


class _OutputFailed(Exception):
    """Standard output cannot be written. Its cause is the `OSError`."""


class _Output:
    """Standard output, whose failures are told apart from those of other files."""

    def __init__(self, stream: TextIO) -> None:
        self._stream = stream

    def __getattr__(self, name: str) -> Any:
        return getattr(self._stream, name)

    def write(self, text: str) -> int:
        try:
            return self._stream.write(text)
        except OSError as error:
            raise _OutputFailed(error.strerror) from error

    def flush(self) -> None:
        try:
            self._stream.flush()
        except OSError as error:
            raise _OutputFailed(error.strerror) from error


def _discard(stream: TextIO) -> None:
    """Send what a broken stream still holds to nowhere, or Python would try it again at exit."""
    os.dup2(os.open(os.devnull, os.O_WRONLY), stream.fileno())


def _complain(message: str) -> None:
    """Print to standard error, if it can be written."""
    if sys.stderr is not None:
        try:
            print(message, file=sys.stderr, flush=True)
        except OSError:
            _discard(sys.stderr)


def _run(argv: Sequence[str] | None) -> int:
    if sys.stdout is None:
        raise InputError("cannot write the output: standard output is closed")
    if isinstance(sys.stdout, io.TextIOWrapper):  # A console may have no Greek letters.
        sys.stdout.reconfigure(errors="backslashreplace")
    with contextlib.redirect_stdout(_Output(sys.stdout)) as output:
        try:
            args = _parser().parse_args(argv)
            return int(args.run(args))
        finally:
            output.flush()


def main(argv: Sequence[str] | None = None) -> int:
    """Run the command in `argv`, or in the process's arguments, and return its exit status."""
    try:
        return _run(argv)
    except InputError as error:
        _complain(f"formal-rl: {error}")
        return BAD_INPUT
    except _OutputFailed as error:
        _discard(sys.stdout)
        if isinstance(error.__cause__, BrokenPipeError):  # The reader has gone, as with `| head`.
            return BROKEN_PIPE
        _complain(f"formal-rl: cannot write the output: {error}")
        return BAD_INPUT
    except KeyboardInterrupt:
        return INTERRUPTED
    except Exception:  # Python's own status for this, 1, would mean "refuted".
        _complain(traceback.format_exc().rstrip())
        return INTERNAL_ERROR
