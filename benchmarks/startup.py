"""Whole commands, from start to exit."""

import subprocess
import sys
import timeit
from collections.abc import Iterator
from functools import partial
from pathlib import Path

COMMANDS = (
    "--help",
    "eval chain weather.csv",
    *(f"eval {kind} {kind}.toml" for kind in ("mdp", "dq", "td", "ope", "drl")),
    "eval dq dq.toml --exact",
    "eval dq marketplace.json",
)


def rows() -> Iterator[dict[str, str]]:
    """The least wall time of five runs of each command, in `examples/`."""
    program, folder = Path(sys.executable).with_name("formal-rl"), Path(__file__).parents[1]
    for command in COMMANDS:
        arguments = [str(program), *command.split()]
        run = partial(
            subprocess.run, arguments, cwd=folder / "examples", check=True, capture_output=True
        )
        seconds = min(timeit.repeat(run, number=1, repeat=5))
        yield {"command": f"`formal-rl {command}`", "seconds": f"{seconds:.2f}"}
