"""Whole commands on a log of a million rows.

pandas is timed on reading the same file alone, from start to exit, as a yardstick.
"""

import resource
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path

import numpy as np
import pandas as pd

from harness.experiments import worlds

ROWS, STATES, USERS = 10**6, 20, 5000


def _seconds(*command: object) -> str:
    """The least CPU time, user and system, of five runs."""
    times = []
    for _ in range(5):
        before = sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])
        subprocess.run(list(map(str, command)), check=True, capture_output=True)
        times.append(sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2]) - before)
    return f"{min(times):.2f}"


def rows() -> Iterator[dict[str, str]]:
    """The time of each kind of estimate, on a plain log and on one with users."""
    rng, start = np.random.default_rng(0), np.eye(STATES)[0]
    world = worlds.random_world(STATES, 0.5, rng)
    plain = pd.DataFrame(world.log(np.full((STATES, 2), 0.5), start, ROWS, ROWS, rng)._asdict())
    rich = plain.assign(user=rng.integers(USERS, size=ROWS), r=rng.normal(plain.r).round(6))
    program = Path(sys.executable).with_name("formal-rl")
    target = "--set", "gamma=0.9", "--set", "init_e=0", "--set", f"pi_e={[1] * STATES}"
    with tempfile.TemporaryDirectory() as folder:
        for name, frame in (("rewards 0 or 1", plain), ("real rewards, 5,000 users", rich)):
            frame.to_csv(path := Path(folder, "log.csv"), index=False)
            yield {
                "log": name,
                "`eval drl`": _seconds(program, "eval", "drl", path, *target),
                "`eval dq`": _seconds(program, "eval", "dq", path),
                "`eval chain`": _seconds(program, "eval", "chain", path),
                "`pandas.read_csv`": _seconds(
                    sys.executable, "-c", f"import pandas; pandas.read_csv({str(path)!r})"
                ),
            }
