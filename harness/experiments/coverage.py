"""How often the intervals of `eval drl` and `eval dq` cover the truth, and DRL's normal limit."""

from collections.abc import Callable
from functools import partial
from typing import Any, NamedTuple

import numpy as np

from harness import dq, drl
from harness.errors import InputError
from harness.estimation.intervals import normal_quantile
from harness.experiments import progress, worlds
from harness.experiments.drl import model
from harness.experiments.plots import Curve, Plot, Role
from harness.io.output import Report

PLOT = Plot(
    "DRL's normal limit",
    x="n",
    x_label="sample size n",
    y_label="share of runs, or ratio",
    curves=(
        Curve("coverage", "share of 95% intervals that cover", Role.SUBJECT),
        Curve("n*mse/EB", "n · MSE / efficiency bound", Role.SUBJECT, marker="d"),
    ),
    y_scale="linear",
)

LEVEL = 0.95
#: The target takes action 1 this often; the log's policy takes either action equally often.
_TARGET = 0.9


class Trial(NamedTuple):
    """The truth, and what one log gave: an estimate, its interval, and Wald's."""

    truth: float
    estimate: float
    interval: tuple[float, float]
    wald_interval: tuple[float, float]


def _off_policy(
    rng: np.random.Generator,
    world: worlds.World | Callable[[np.random.Generator], worlds.World],
    rows: int,
    horizon: int = 1,
    gamma: float = 0.9,
    users: int = 0,
) -> Trial:
    """One log for `drl`. Each of its `users` adds a lasting normal offset to the rewards."""
    world = world(rng) if callable(world) else world
    n = len(world.chance)
    pi_e, pi_b = np.tile([1 - _TARGET, _TARGET], (n, 1)), np.full((n, 2), 0.5)
    init_e = np.eye(n)[0]
    data = world.log(pi_b, init_e if horizon > 1 else np.full(n, 1 / n), rows, horizon, rng)
    groups = None
    if users:
        activity = rng.exponential(size=users)
        groups = rng.choice(users, rows, p=activity / activity.sum())
        data = data._replace(r=data.r + rng.normal(0, 0.5, users)[groups])
    result = drl.Target(gamma, pi_e, pi_b, init_e).estimate(data, level=LEVEL, groups=groups)
    return Trial(
        world.value(pi_e, init_e, gamma), float(result.rho), result.interval, result.wald_interval
    )


def _experiment(
    rng: np.random.Generator,
    world: worlds.World | Callable[[np.random.Generator], worlds.World],
    rows: int,
    p: float = 0.5,
) -> Trial:
    """One trajectory for `dq`, from the experiment's stationary law."""
    world = world(rng) if callable(world) else world
    truth = world.effects(p)
    data = world.log(np.tile([1 - p, p], (len(world.chance), 1)), truth.rho, rows, rows, rng)
    result = dq.estimate(data, p, level=LEVEL)
    radius = normal_quantile(LEVEL) * result.standard_error
    return Trial(truth.D, result.D, result.interval, (result.D - radius, result.D + radius))


def designs() -> dict[str, Callable[[np.random.Generator], Trial]]:
    """Each kind of log. Where the world is random, every trial draws a new one."""
    usual, rare = (partial(worlds.random_world, 5, rate) for rate in (0.5, 0.01))
    value, effect = partial(partial, _off_policy), partial(partial, _experiment)
    return {
        "drl: 5,000 independent rows": value(world=usual, rows=5000),
        "drl: one trajectory of 5,000": value(world=usual, rows=5000, horizon=5000),
        "drl: episodes, 10,000 rows": value(
            world=worlds.corridor(6), rows=10_000, horizon=30, gamma=0.99
        ),
        "drl: 50 users, 5,000 rows": value(world=usual, rows=5000, users=50),
        "drl: 200 rows": value(world=usual, rows=200),
        "drl: rewards of 1%, 1,000 rows": value(world=rare, rows=1000),
        "drl: an exit of 1%, 1,000 rows": value(world=worlds.churn(0.01), rows=1000, gamma=0.99),
        "dq: one trajectory of 5,000": effect(world=usual, rows=5000),
        "dq: 200 rows": effect(world=usual, rows=200),
        "dq: rewards of 1%, 1,000 rows": effect(world=rare, rows=1000),
        "dq: 20 listings, p = 0.1, 20,000 rows": effect(
            world=worlds.marketplace(20), rows=20_000, p=0.1
        ),
        "dq: 5,000 listings, 500,000 rows": effect(world=worlds.marketplace(5000), rows=500_000),
    }


def study(design: Callable[[np.random.Generator], Trial], runs: int, seed: int) -> dict[str, Any]:
    """The coverage over `runs` logs, among those that are not refused, and the median widths."""
    rng, trials = np.random.default_rng(seed), []
    for _ in range(runs):
        try:
            trials.append(design(rng))
        except InputError:
            continue
    truth, _, ours, wald = map(np.array, zip(*trials, strict=True))
    return {
        "refused": runs - len(trials),
        "coverage": np.mean((ours[:, 0] <= truth) & (truth <= ours[:, 1])),
        "wald_coverage": np.mean((wald[:, 0] <= truth) & (truth <= wald[:, 1])),
        "width": np.median(np.diff(ours)),
        "wald_width": np.median(np.diff(wald)),
    }


def normal_limit(seed: int, runs: int, sizes: tuple[int, ...] = (100, 300, 1000, 3000)) -> Report:
    """The theorem's estimate and interval on independent samples, against the efficiency bound."""
    truth, rng, rows = model(), np.random.default_rng(seed), []
    for n in progress(sizes, "normal limit"):
        results = [truth.estimate(truth.sample(n, rng), seed=None) for _ in range(runs)]
        covered = [r.wald_interval[0] <= truth.rho <= r.wald_interval[1] for r in results]
        mse = np.mean([(r.cross_fitted - truth.rho) ** 2 for r in results])
        rows.append({"n": n, "coverage": np.mean(covered), "n*mse/EB": n * mse / truth.EB})
    return {"rho": truth.rho, "EB": truth.EB, "runs": runs, "rows": rows}


def run(seed: int, runs: int = 500) -> Report:
    """Both studies, with `runs` logs for each row."""
    logs = [
        {"log": name, **study(design, runs, seed)}
        for name, design in progress(designs().items(), "coverage")
    ]
    return normal_limit(seed, runs) | {"logs": logs}
