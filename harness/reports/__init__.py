"""What `formal-rl eval` prints. Each module is a kind of model, with `KEYS` and a `report`."""

import contextlib
import importlib
import math
from collections.abc import Callable
from fractions import Fraction
from typing import Any

import numpy as np

from harness.arithmetic import Array
from harness.errors import InputError
from harness.io import limits, output
from harness.io.fields import Fields, number
from harness.io.output import Report
from harness.mixing import Mixing

NO_MIXING = (
    "No bound applies without mixing constants: the chain is periodic, has several closed classes, "
    "or mixes too slowly to tell lambda from 1."
)
#: Rounding errors grow as `1/(1-γ)`, or for `dq` as `κδ`. Past this, floats keep under 8 digits.
CONDITION = 1e8
#: With `1-γ` below this, floats keep fewer than the six digits that are printed.
_LEAST_GAP = Fraction(1, 10**9)


def evaluate(kind: str, keys: dict[str, Any], *, exact: bool = False) -> Report:
    """The report on a model, from its keys as a file holds them."""
    module = importlib.import_module(f"{__name__}.{kind}")
    report: Callable[[Fields], Report] = module.report
    fields = Fields(keys, module.KEYS, exact)
    gap = 1 - number("gamma", keys["gamma"]) if "gamma" in keys else 1
    with np.errstate(all="ignore"):  # What overflows is refused by name when it is printed.
        if exact or not 0 < gap < 1 / CONDITION:
            return report(fields)
        with contextlib.suppress(InputError):  # Too large, or not exactly stochastic.
            small = Fields(keys, module.KEYS, exact=True, exact_states=limits.RECOMPUTED_STATES)
            return {key: output.rounded(value) for key, value in report(small).items()}
        if gap < _LEAST_GAP:
            raise InputError(f"gamma is {keys['gamma']}, too near 1 for floats; use --exact")
        result = report(fields)
    digits = math.floor(15 + math.log10(gap))
    warning = f"gamma is so near 1 that floats keep about {digits} digits; --exact keeps all."
    return result | {"notes": [*result.get("notes", []), warning]}


def mixing_keys(mixes: Mixing | None) -> Report:
    """`C` and `lambda`, which are null if the chain does not mix."""
    return {"C": mixes and mixes.C, "lambda": mixes and mixes.lam}


def bound(result: str, quantity: str, true: Array, limit: Array) -> dict[str, Any]:
    """A row of the table of bounds: the library's `result` proves that `quantity ≤ limit`."""
    return {"id": result, "quantity": quantity, "true": true, "bound": limit}


def sampling(fields: Fields, cost: int, default: int) -> tuple[int, int]:
    """The number of runs of a simulation in which each takes `cost` steps, and its seed."""
    affordable = max(2, min(default, limits.SIMULATED // (10 * cost)))
    runs = fields.integer("runs", 2, limits.RUNS, affordable)
    limits.at_most(f"the number of steps in {runs:,} runs", runs * cost, limits.SIMULATED)
    return runs, fields.seed()
