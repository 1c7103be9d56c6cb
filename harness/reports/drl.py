"""The cross-fitted DRL estimate from a user's transitions, with its Wald interval."""

import numpy as np

from harness import drl
from harness.arithmetic import floats
from harness.io import limits
from harness.io.fields import Fields
from harness.io.output import Report
from harness.numerics import checks

KEYS = ("transitions", "gamma", "pi_e", "pi_b", "init_e", "level", "seed")


def report(fields: Fields) -> Report:
    """Estimate a target policy's value."""
    n, m = fields.states("pi_b"), fields.length("pi_b", 1)
    limits.at_most("states x actions x states", n * m * n, limits.ENTRIES)
    pi_e, pi_b = (fields.policy(key, n, m) for key in ("pi_e", "pi_b"))
    target = drl.Target(fields.scalar("gamma"), pi_e, pi_b, fields.distributions("init_e", n))
    level = float(fields.scalar("level")) if "level" in fields else 0.95
    rows = fields.array("transitions", fields.length("transitions"), 4)
    numbered = floats(rows)
    valid = (numbered % 1 == 0) & (numbered >= 0) & (numbered < [n, m, 0, n])
    expected = f"states are numbered from 0 to {n - 1}, and actions from 0 to {m - 1}"
    checks.require("transitions", rows, valid | (np.arange(4) == 2), expected)
    data = drl.Transitions(numbered[:, 0], numbered[:, 1], rows[:, 2], numbered[:, 3])
    result = target.estimate(data, level=level, seed=fields.seed())
    return {"transitions": len(rows), **result._asdict(), "level": level}
