"""What `formal-rl eval` prints. Each module is a kind of model, with `KEYS` and a `report`."""

import contextlib
import importlib
import math
import sys
from collections.abc import Callable
from fractions import Fraction
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np

from harness.arithmetic import Array, floats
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
#: The error of a float result, as a share of the terms that were added to give it.
ROUNDOFF = 16 * sys.float_info.epsilon
LEVEL = 0.95
#: With `1-γ` below this, floats keep fewer than the six digits that are printed.
_LEAST_GAP = Fraction(1, 10**9)


def _rounded(report: Report) -> Report:
    return {key: output.rounded(value) for key, value in report.items()}


def _noted(report: Report, note: str) -> Report:
    return report | {"notes": [*report.get("notes", []), note]}


def _excess(report: Report) -> list[dict[str, Any]]:
    """The rows of a float report's bounds whose true value is above the bound by a rounding error.

    A greater excess is left to be seen: it is a simulation's, or a fault.
    """
    rows = [row for row in report.get("bounds", []) if row["true"] > row["bound"]]
    if not rows:
        return []
    arrays = (np.asarray(x) for key, x in report.items() if key not in ("bounds", "notes"))
    scale = max(np.abs(x).max(initial=0) for x in arrays if x.dtype.kind == "f")
    return [row for row in rows if row["true"] - row["bound"] <= max(scale, 1) / CONDITION]


def _in_floats(report: Callable[[Fields], Report], fields: Fields, small: Fields) -> Report:
    """The report on `fields`, or if rounding shows in it, the rounded one on the exact `small`."""
    result = report(fields)
    if not fields.lost_digits and not _excess(result):
        return result
    try:
        return _rounded(report(small))  # Rounding keeps the order of two numbers.
    except InputError:  # The model is too large.
        for row in _excess(result):
            row["true"] = row["bound"]
        return _noted(result, "Digits that rounding may have spoilt are left out.")


def _near_one(report: Callable[[Fields], Report], fields: Fields, small: Fields) -> Report:
    """The report on a model whose `gamma` is so near 1 that floats lose digits."""
    with contextlib.suppress(InputError):  # Too large, or not exactly stochastic.
        return _rounded(report(small))
    if (gap := 1 - number("gamma", fields["gamma"])) < _LEAST_GAP:
        raise InputError(f"gamma is {fields['gamma']}, too near 1 for floats; use --exact")
    digits = math.floor(sys.float_info.dig + math.log10(gap))
    warning = f"gamma is so near 1 that floats keep about {digits} digits; --exact keeps all."
    return _noted(report(fields), warning)


def evaluate(
    kind: str, keys: dict[str, Any], *, exact: bool = False, normalise: bool = False
) -> Report:
    """The report on a model, from its keys as a file holds them.

    `exact` and `normalise` are the options of `formal-rl eval`.
    """
    module = importlib.import_module(f"{__name__}.{kind}")
    report: Callable[[Fields], Report] = module.report
    known = module.KEYS
    if hasattr(module, "LOG_KEYS") and "transitions" in keys:
        report, known = module.report_on_log, module.LOG_KEYS
    fields = Fields(keys, known, exact, normalise=normalise)
    small = partial(Fields, keys, known, True, limits.RECOMPUTED_STATES)
    gap = 1 - number("gamma", keys["gamma"]) if "gamma" in keys else 1
    with np.errstate(all="ignore"):  # What overflows is refused by name when it is printed.
        if exact:
            result = report(fields)
        elif 0 < gap < 1 / CONDITION:
            result = _near_one(report, fields, small(normalise))
        else:  # Sums that are 1 in floats need not be so exactly.
            result = _in_floats(report, fields, small(normalise=True))
    if fields.normalised:
        names = ", ".join(sorted(fields.normalised))
        result = _noted(result, f"Each distribution of {names} was divided by its sum.")
    return {"state_names": keys["state_names"]} | result if "state_names" in keys else result


def estimate(kind: str, transitions: Any, **keys: Any) -> Report:
    """What `formal-rl eval KIND` reports on a log, for the kinds "drl", "dq" and "chain".

    `transitions` is a data frame, a mapping of arrays, a list of rows or of episodes, or the name
    of a file. The other `keys` are those of a model file.

    >>> estimate("chain", ["sun", "sun", "rain", "sun"])["P"].tolist()
    [[0.5, 0.5], [1.0, 0.0]]
    """
    from harness.io import sources

    if kind not in ("drl", "dq", "chain"):
        raise InputError(f"kind is {kind!r}; expected 'drl', 'dq' or 'chain'")
    return evaluate(kind, sources.with_files({"transitions": transitions, **keys}, Path()))


def interval_options(fields: Fields) -> dict[str, Any]:
    """The keys `level` and `reward_range`, as the estimators take them."""
    given = fields.array("reward_range", 2) if "reward_range" in fields else None
    return {
        "level": float(fields.scalar("level")) if "level" in fields else LEVEL,
        "reward_range": None if given is None else tuple(map(float, given)),
    }


def square_error(square: Array, error: Array | float) -> Array:
    """The error of a mean square whose terms, before they were squared, had this `error`."""
    return error * (2 * np.sqrt(np.abs(floats(square))) + error)


def mixing_keys(mixes: Mixing | None) -> Report:
    """`C` and `lambda`, which are null if the chain does not mix."""
    return {"C": mixes and mixes.C, "lambda": mixes and mixes.lam}


def sampling(fields: Fields, cost: int, default: int) -> tuple[int, int]:
    """The number of runs of a simulation in which each takes `cost` steps, and its seed."""
    affordable = max(2, min(default, limits.SIMULATED // (10 * cost)))
    runs = fields.integer("runs", 2, limits.RUNS, affordable)
    limits.at_most(f"the number of steps in {runs:,} runs", runs * cost, limits.SIMULATED)
    return runs, fields.seed()
