"""Numerical work, beside its peers.

Both sides run on one thread, after compiling, and the least CPU time of a few turns counts. Their
answers are compared, so that neither is timed on the wrong job.
"""

import time
from collections.abc import Callable, Iterator
from functools import partial
from typing import Any

import numpy as np
import peers
import quantecon
from threadpoolctl import threadpool_limits

import harness
from harness import td
from harness.arithmetic import Array
from harness.experiments import horizon

Row = dict[str, Any]
Job = Callable[[], Array]


def compare(
    work: str,
    peer: str,
    ours: Job,
    theirs: Job,
    summary: Callable[[Array], Array] = np.asarray,
    rtol: float = 1e-8,
) -> Row:
    """Time two jobs in turns, check that the `summary` of their answers agrees, and give a row."""
    best, answers, started = [np.inf, np.inf], [None, None], time.process_time()
    for turn in range(9):
        for side, job in enumerate((ours, theirs)):
            if turn < 2 or side == 0 or time.process_time() - started < 3:
                start = time.process_time()
                answers[side] = job()
                best[side] = min(best[side], time.process_time() - start)
        if turn >= 2 and time.process_time() - started > 3:
            break
    np.testing.assert_allclose(summary(answers[0]), summary(answers[1]), rtol=rtol, err_msg=work)
    ms = [f"{1000 * seconds:,.1f}" for seconds in best]
    ratio = f"{best[1] / best[0]:.1f}×"
    return {"work": work, "peer": peer, "ours, ms": ms[0], "peer, ms": ms[1], "faster": ratio}


def _chains(*shape: int) -> Array:
    return np.random.default_rng(0).dirichlet(np.ones(shape[-1]), shape)


def _one_by_one(solve: Callable[..., Array], *batches: Array) -> Job:
    return lambda: [solve(*model) for model in zip(*batches, strict=True)]


def _quantecon_values(P: Array, r: Array) -> Array:
    only = np.zeros(P.shape[-1], int)
    return [
        quantecon.markov.DiscreteDP(rewards[:, None], chain[:, None], 0.9).evaluate_policy(only)
        for chain, rewards in zip(P, r, strict=True)
    ]


def _batches() -> Iterator[Row]:
    for count, n in ((100_000, 5), (300_000, 3), (20_000, 10), (1000, 30)):
        P, r = _chains(count, n), np.random.default_rng(1).random((count, n))
        laws, values = partial(harness.stationary, P), partial(harness.value, P, r, 0.9)
        of = f"of {count:,} chains, {n} states"
        yield compare(f"stationary laws {of}", "NumPy", laws, partial(peers.stationary, P))
        yield compare(f"values {of}", "NumPy", values, partial(peers.value, P, r, 0.9))
        if n == 5:
            yield compare(
                f"stationary laws {of}", "QuantEcon", laws, _one_by_one(quantecon.gth_solve, P)
            )
            yield compare(f"values {of}", "QuantEcon", values, partial(_quantecon_values, P, r))


def _single_chains() -> Iterator[Row]:
    for calls, n in ((2000, 5), (2000, 20), (500, 50), (100, 100), (10, 300), (1, 1000), (1, 2000)):
        P, r = _chains(calls, n), np.random.default_rng(1).random((calls, n))
        of = f"of one chain, {n:,} states" + f", {calls:,} calls" * (calls > 1)
        laws = _one_by_one(harness.stationary, P)
        for peer, solve in (("QuantEcon", quantecon.gth_solve), ("NumPy", peers.stationary)):
            yield compare(f"stationary law {of}", peer, laws, _one_by_one(solve, P))
        values = (_one_by_one(f, P, r, [0.9] * calls) for f in (harness.value, peers.value))
        yield compare(f"values {of}", "NumPy", *values)


def _simulations() -> Iterator[Row]:
    for steps, n in ((10**7, 5), (10**7, 100), (10**6, 20)):
        P = _chains(n)
        theirs = partial(quantecon.MarkovChain(P).simulate, steps + 1, 0, random_state=0)
        work = f"{steps:,} simulated steps, {n} states"
        yield compare(work, "QuantEcon", partial(harness.simulate, P, steps), theirs, np.mean, 0.01)


def _mean_iterate(problem: td.Problem, T: int, runs: int) -> Array:
    return problem.simulate(0.01, T, runs)[1]


def _td() -> Iterator[Row]:
    for runs, T, d in ((1000, 10_000, 4), (100, 30_000, 2), (2000, 2000, 16)):
        rng = np.random.default_rng(2)
        model = _chains(20), rng.random((20, 20)), rng.random((20, d)) / d**0.5, 0.9, 5.0
        ours = partial(_mean_iterate, td.Problem(*model), T, runs)
        theirs = partial(peers.td, *model, 0.01, T, runs)
        work = f"projected TD, {runs:,} paths of {T:,} steps, d = {d}"
        yield compare(work, "NumPy", ours, theirs, partial(np.mean, axis=0), 0.02)


def _horizon(N: int, runs: int) -> Array:
    return [[row["model_based"], row["q_learning"]] for row in horizon.run(0, N, runs)["rows"]]


def _experiments() -> Iterator[Row]:
    for N, runs in ((20_000, 1000), (4000, 4000)):
        jobs = partial(_horizon, N, runs), partial(peers.horizon, N, runs)
        yield compare(f"horizon, {runs:,} runs of {N:,} samples", "NumPy", *jobs, rtol=0.15)


def rows() -> Iterator[Row]:
    """Each comparison in turn."""
    with threadpool_limits(1):
        for group in (_batches, _single_chains, _simulations, _td, _experiments):
            yield from group()
