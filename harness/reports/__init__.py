"""What `formal-rl eval` prints. Each module is a kind of model, with `KEYS` and a `report`."""

import importlib
from typing import Any

import numpy as np

from harness import limits
from harness.arithmetic import Array
from harness.fields import Fields
from harness.output import Report


def evaluate(kind: str, keys: dict[str, Any], *, exact: bool = False) -> Report:
    """The report on a model, from its keys as a file holds them."""
    module = importlib.import_module(f"{__name__}.{kind}")
    with np.errstate(all="ignore"):  # What overflows is refused by name when it is printed.
        report: Report = module.report(Fields(keys, module.KEYS, exact))
    return report


def bound(result: str, quantity: str, true: Array, limit: Array) -> dict[str, Any]:
    """A row of the table of bounds: the library's `result` proves that `quantity ≤ limit`."""
    return {"id": result, "quantity": quantity, "true": true, "bound": limit}


def sampling(fields: Fields, cost: int, default: int) -> tuple[int, int]:
    """The number of runs of a simulation in which each takes `cost` steps, and its seed."""
    affordable = max(2, min(default, limits.SIMULATED // (10 * cost)))
    runs = fields.integer("runs", 2, limits.RUNS, affordable)
    limits.at_most(f"the number of steps in {runs:,} runs", runs * cost, limits.SIMULATED)
    return runs, fields.seed()
