"""The loss of pessimistic planning that is exceeded with probability `δ`, and its bound.

State 0 pays 1, and the other state pays 0 and absorbs, as in the hard chain. Action 0 is the best,
and the data hold it often. Action 1 is as common and a little worse. Each of the other actions is
much worse, and is seen about once however large `N` is, so one of them often looks perfect.
Planning without a penalty falls for it; pessimistic planning does not.
"""

import numpy as np

from harness import offline, plugin
from harness.arithmetic import Array
from harness.experiments import progress
from harness.experiments.generative import close_call
from harness.experiments.plots import OUR_BOUND, Curve, Plot, Role
from harness.io.output import Report
from harness.mdp import MDP

SIZES = tuple(10**k for k in range(3, 9))
RARE_ACTIONS = 4
PLOT = Plot(
    "Learning from offline data",
    x="N",
    x_label="logged transitions N",
    y_label="loss of value, 95% quantile",
    curves=(
        Curve("no_penalty", "planning with no penalty", Role.NAIVE),
        Curve("pessimistic", "pessimistic planning", Role.SUBJECT),
        OUR_BOUND,
    ),
)


def _problem(gamma: float, N: int) -> tuple[MDP, Array]:
    """The model and the law of the pairs. Each common pair has about a quarter of the data."""
    common, rare = close_call(gamma, N // 4), plugin.hard_chain(gamma, 0.5)
    parts = [common, *[rare] * RARE_ACTIONS]
    model = MDP(np.hstack([m.P for m in parts]), np.hstack([m.r for m in parts]), gamma)
    visits = np.tile([N / 4] * 2 + [1] * RARE_ACTIONS, (2, 1))
    return model, visits / visits.sum()


def run(seed: int, gamma: float = 0.8, delta: float = 0.05, runs: int = 2_000) -> Report:
    """The quantile with and without the penalty for each `N`, beside `offline.lcb_rate`."""
    rng, rows, start = np.random.default_rng(seed), [], [1, 0]
    for N in progress(SIZES, "offline"):
        model, mu = _problem(gamma, N)
        best, counts = model.deterministic([0, 0]), offline.sample_counts(model, mu, N, runs, rng)
        C = float(offline.coverage(model, mu, best, start))
        tuning = offline.tune_for_size(model.states, model.actions, gamma, C, N, delta)
        row = {"N": N, "C": C}
        for name, penalty in (("no_penalty", 0), ("pessimistic", tuning.penalty)):
            learnt = offline.pessimistic_policy(counts, model.r, gamma, penalty)
            row[name] = np.quantile(model.J(best, start) - model.J(learnt, start), 1 - delta)
        rows.append(row | {"our_bound": tuning.loss})
    return {"gamma": gamma, "delta": delta, "runs": runs, "rows": rows}
