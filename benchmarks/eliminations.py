"""Each form of elimination, on the work that it is kept for, beside the next best form."""

from collections.abc import Iterator
from functools import partial

import numpy as np
from speed import Row, compare
from threadpoolctl import threadpool_limits

from harness import chain
from harness.numerics import elimination, solvers


def _compiled(loop, P):
    laws = np.empty(P.shape[:-1])
    loop.compiled(P, laws)
    return laws


def _steep(count, n):
    """Dense chains in which each state is 10⁻⁴⁰⁰ᐟⁿ times as likely as the last."""
    gaps = np.maximum(np.arange(n) - np.arange(n)[:, None], 0)
    P = np.random.default_rng(0).uniform(0.5, 1, (count, n, n)) * 10.0 ** (-400 / n * gaps)
    return P / P.sum(axis=-1, keepdims=True)


def _wide(P):
    return [elimination.balance_wide(one) for one in P]


def rows() -> Iterator[Row]:
    """Each comparison in turn."""
    by_rows, by_lanes = (partial(partial, _compiled, loop) for loop in solvers._LAWS)
    with threadpool_limits(1), np.errstate(all="ignore"):
        for count, n in ((300_000, 3), (100_000, 5), (20_000, 10), (1000, 30), (1, 100), (1, 1000)):
            P = np.random.default_rng(0).dirichlet(np.ones(n), (count, n))
            size = f"{count:,} × {n:,} states"
            if n <= 10:
                yield compare(f"lanes, {size}", "rows", by_lanes(P), by_rows(P))
            else:
                yield compare(f"rows, {size}", "NumPy", by_rows(P), partial(elimination.balance, P))
        for count, n in ((1000, 5), (1, 400)):
            P = _steep(count, n)
            work = f"NumPy, rescaled, {count:,} × {n} states whose law underflows"
            jobs = partial(chain._wide_ranging_laws, P), partial(_wide, P)
            yield compare(work, "wide exponents", *jobs, lambda laws: np.asarray(laws)[:, :3])
