"""Simulate a chain by the alias method: one uniform number and one comparison to a step."""

from collections.abc import Iterator
from typing import NamedTuple, TypeAlias

import numpy as np

from harness.arithmetic import Array, Numbers, floats
from harness.numerics import checks
from harness.numerics.jit import Loop

Seed: TypeAlias = int | np.random.Generator

#: How many random numbers are held at once.
BLOCK = 2**15
#: A draw is an integer: a column in its high bits, and a place in that column in the low ones.
_BITS = 40
_TICKS = 2.0**_BITS
#: Uncompiled, the seconds for an entry of an alias table, and for a step.
_ENTRY_SECONDS, STEP_SECONDS = 1e-6, 5e-6


class Estimate(NamedTuple):
    """A number, and its standard error if it was simulated."""

    value: Array | float
    standard_error: float | None = None


def _fill_aliases(cut: Array, alias: Array) -> None:
    """Level each row of `cut`, whose mean is 1, by topping up each small entry from a large one."""
    n = cut.shape[1]
    stack = np.empty(n, np.int64)
    for s in range(len(cut)):
        small, large = 0, n  # The small entries are `stack[:small]`, the others `stack[large:]`.
        for j in range(n):
            if cut[s, j] < 1:
                stack[small], small = j, small + 1
            else:
                stack[large - 1], large = j, large - 1
        while small > 0 and large < n:
            j, donor = stack[small - 1], stack[large]
            alias[s, j, 1] = donor
            cut[s, donor] -= 1 - cut[s, j]
            if cut[s, donor] < 1:
                stack[small - 1], large = donor, large + 1
            else:
                small -= 1


_FILL_ALIASES = Loop(_fill_aliases)


def alias_table(P: Array) -> tuple[Array, Array]:
    """The tables from which `draw` samples the rows of `P`."""
    n = P.shape[-1]
    cut = np.ascontiguousarray(floats(P) * n)
    alias = np.empty((*cut.shape, 2), np.uint32)
    alias[..., 0] = alias[..., 1] = np.arange(n)
    _FILL_ALIASES.for_job(_ENTRY_SECONDS * cut.size)(cut, alias)
    return ((cut + np.arange(n)) * _TICKS).round().astype(np.int64), alias


def draw(cut: Array, alias: Array, s: Array | int, u: Array | float) -> Array:
    """The state after `s`, given `u` uniform on [0, 1)."""
    x = np.int64(u * (cut.shape[1] * _TICKS))
    j = np.uint32(x >> _BITS)
    return alias[s, j, np.uint8(x >= cut[s, j])]


def _walk(cut: Array, alias: Array, s: Array, rng: np.random.Generator, out: Array) -> None:
    for t in range(len(out)):
        s = draw(cut, alias, s, rng.random())
        out[t] = s


_WALK = Loop(_walk, draw)


def walk(P: Numbers, steps: int, start: int = 0, seed: Seed = 0) -> Iterator[Array]:
    """The states after `start`, in blocks, so that memory does not grow with `steps`."""
    P = floats(P)
    checks.one_chain("P", P)
    steps, start = checks.count("steps", steps, 0), checks.count("start", start, 0)
    checks.require("start", start, start < len(P), "there is no such state")
    rng, table, state = np.random.default_rng(seed), alias_table(P), np.uint32(start)
    run = _WALK.for_job(STEP_SECONDS * steps)
    for done in range(0, steps, BLOCK):
        block = np.empty(min(BLOCK, steps - done), np.int32)
        run(*table, state, rng, block)
        state = np.uint32(block[-1])
        yield block


def simulate(P: Array, steps: int, start: int = 0, seed: Seed = 0) -> Array:
    """A path of `steps + 1` states that begins at `start`.

    >>> simulate([[0, 1], [1, 0]], 3).tolist()
    [0, 1, 0, 1]
    """
    path, filled = np.empty(checks.count("steps", steps, 0) + 1, np.int32), 1
    for block in walk(P, steps, start, seed):
        path[filled : filled + len(block)] = block
        filled += len(block)
    path[0] = start
    return path


def visits(P: Array, steps: int, start: int = 0, seed: Seed = 0) -> Array:
    """How often the path of `simulate` is at each state after the start. The path is not kept."""
    counts = np.zeros(len(P), np.int64)
    for block in walk(P, steps, start, seed):
        counts += np.bincount(block, minlength=len(P))
    return counts


def choose(laws: Array, rows: Array, rng: np.random.Generator) -> Array:
    """An independent draw from `laws[row]` for each of `rows`."""
    return draw(*alias_table(laws), rows, rng.random(len(rows))).astype(int)
