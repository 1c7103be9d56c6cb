"""The command `formal-rl`.

Each module of `harness.commands` is a command. Its docstring is its help, `configure(parser)` adds
its options, and `run(args)` returns its exit status. A command imports what is slow inside `run`.
"""

import argparse
import importlib
import os
import pkgutil
import sys
import traceback
from collections.abc import Sequence

from harness import commands
from harness.errors import InputError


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


def main(argv: Sequence[str] | None = None) -> int:
    """Run a command and return its exit status."""
    args = _parser().parse_args(argv)
    try:
        status = int(args.run(args))
        sys.stdout.flush()
        return status
    except InputError as error:
        print(f"formal-rl: {error}", file=sys.stderr)
        return 2
    except BrokenPipeError:  # The reader has gone, as with `| head`.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 141
    except KeyboardInterrupt:
        return 130
    except Exception:  # Python's own status for this, 1, would mean "refuted".
        traceback.print_exc()
        return 70
