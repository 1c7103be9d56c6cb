"""Means over the paths of a Markov chain: listed if they are few, and else simulated."""

import numpy as np

from harness.arithmetic import Array
from harness.hunt.notions import numbers, values
from harness.hunt.notions.counts import LISTED, LISTED_EXACTLY
from harness.hunt.notions.draws import as_laws, draw, generator, with_lead
from harness.hunt.notions.notion import define
from harness.hunt.notions.scope import Scope
from harness.hunt.notions.values import Space, Table, TooLarge, Value
from harness.lean.tree import Node

#: The most steps of a path.
_LONGEST = 2**13
#: A row of floats counts as a distribution if its sum is this near to 1.
_SLACK = 1e-9


def _listed_paths(scope: Scope, start: Array, P: Array, T: int) -> tuple[Array, Array]:
    """The paths (k, T + 1) that some model can take, and their weights (k, …)."""
    most = LISTED_EXACTLY // (T + 1) * 4 if scope.exact else LISTED
    lead = tuple(range(P.ndim - 2))
    edges = ~(P == 0).all(axis=lead)
    paths = np.flatnonzero(~(start == 0).all(axis=lead))[:, None]
    weights = np.moveaxis(start, -1, 0)[paths[:, 0]]
    steps = np.moveaxis(P, (-2, -1), (0, 1))
    for _ in range(T):
        before, following = np.nonzero(edges[paths[:, -1]])
        if len(before) > max(most, 1):
            raise TooLarge
        weights = weights[before] * steps[paths[before, -1], following]
        paths = np.column_stack([paths[before], following])
    return paths, weights


def _simulated_paths(
    scope: Scope, start: Array, P: Table, T: int, shape: values.Shape
) -> tuple[Array, Array]:
    """Random paths (k, …, T + 1) and their weights (k, …), which are NaN unless `P` is a chain."""
    rng, count = generator(scope, shape)
    (first, mass), (steps, masses) = as_laws(scope, start), as_laws(scope, P.data)
    uniform = rng.random((T + 1, count, *[1] * len(shape)))
    states = [draw(first, uniform[0])]
    for u in uniform[1:]:
        rows = values.apply(Table(steps, P.domains), Table(states[-1]))
        states.append(draw(values.as_table(rows).data, u))
    is_chain = (np.abs(masses - 1) < _SLACK).all(axis=-1)
    weights = np.where(is_chain, mass / count, np.nan) * np.ones_like(uniform[0])
    return np.stack(np.broadcast_arrays(*states), axis=-1), weights


def _path_mean(scope: Scope, node: Node) -> Value:
    """`pathExpect μ P T F`: the mean of `F` over the first `T` steps of the chain."""
    start_node, chain, horizon, F = node.children
    shape, T = scope.lead(node), values.count(scope.data(horizon))
    start, P = with_lead(scope.table(start_node), shape), with_lead(scope.table(chain), shape)
    domains = scope.table(chain).domains
    if T > _LONGEST:
        raise TooLarge
    scope.evaluation.nodes += 3 * T
    try:
        paths, weights = _listed_paths(scope, start, P, T)
        paths = paths.reshape(len(paths), *[1] * len(shape), T + 1)
    except TooLarge:
        paths, weights = _simulated_paths(scope, start, Table(P, domains), T, shape)
    scope.require_room(len(paths), shape)
    path = values.element(domains[0], paths, scope.exact, (Space("nat", T + 1),))
    return Table(
        numbers.total(weights * values.as_table(values.apply(scope.value(F), path)).data, 0)
    )


define(
    "paths",
    lean={"Formal.pathExpect": 4},
    form=_path_mean,
    examples=[
        "pathExpect v A 3 fun s => v (s 1) * A (s 3) (s 0) + v (s 9)",
        "eventProb (iidDist (coin (1 / 3)) 7) fun x => empiricalDist x 0 ≤ (1 / 2 : ℝ)",
    ],
)
