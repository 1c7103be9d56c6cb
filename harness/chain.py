"""Finite Markov chains, as in `Formal.Chain`.

`P[s, t]` is the probability of a step from `s` to `t`, and distributions are row vectors. `Π` is
the limit of the averages of the powers of `P`; with one stationary law `ρ`, each row of `Π` is `ρ`.
The group inverse is `G = (I - P + Π)⁻¹ - Π`.

`stationary`, `stationary_laws`, `closed_classes` and the periods also take a SciPy sparse matrix.
"""

import math

import numpy as np

from harness.arithmetic import (
    Array,
    Numbers,
    common,
    dot,
    eye,
    floats,
    is_exact,
    is_sparse,
    largest,
    like,
    mul_vec,
    vec_mul,
)
from harness.errors import InputError
from harness.numerics import checks, elimination, solvers, sparse

#: Underflow moves a law by about 1e-320 times the time that it takes to reach its likeliest state.
_LONGEST_WAIT = 1e18
#: From this size, SciPy's distances between rows repay their import.
_MANY_ROWS = 300


def _one_chain(P: Numbers) -> Array:
    (P,) = common(P)
    checks.one_chain("P", P)
    return P


def reachable(P: Numbers) -> Array:
    """Whether `s` leads to `t` in zero or more steps, as booleans (…, n, n)."""
    P = np.asarray(P)
    n = P.shape[-1]
    bits = np.packbits(~(P == 0) | np.eye(n, dtype=bool), axis=-1, bitorder="little")
    for k in range(n):  # Warshall's algorithm, eight states to a byte.
        bits |= (bits[..., k // 8, None] >> k % 8 & 1) * bits[..., None, k, :]
    return np.unpackbits(bits, axis=-1, count=n, bitorder="little").view(bool)


def _recurrent(reach: Array) -> Array:
    """Whether each state is led back to by every state that it leads to."""
    return np.asarray((reach <= reach.swapaxes(-1, -2)).all(axis=-1))


def closed_classes(P: Numbers) -> list[list[int]]:
    """The closed communicating classes of one chain. Every other state is transient."""
    if is_sparse(P):
        return [states.tolist() for states in sparse.closed_classes(sparse.stochastic("P", P))]
    reach = reachable(_one_chain(P))
    firsts = np.unique(reach[_recurrent(reach)].argmax(axis=-1))
    return [np.flatnonzero(reach[s]).tolist() for s in firsts]


def periods(P: Numbers) -> list[int]:
    """The period of each closed class of one chain."""
    if is_sparse(P):
        return sparse.periods(sparse.stochastic("P", P))
    edges, result = ~(_one_chain(P) == 0), []
    for states in closed_classes(P):
        inside = edges[np.ix_(states, states)]
        depth = np.full(len(states), -1)
        front = np.arange(len(states)) == 0
        while front.any():
            depth[front] = depth.max() + 1
            front = inside[front].any(axis=0) & (depth < 0)
        s, t = np.nonzero(inside)
        result.append(int(np.gcd.reduce(depth[s] + 1 - depth[t])))
    return result


def period(P: Array) -> int:
    """The least common multiple of the periods: 1 exactly when the powers of `P` converge."""
    return math.lcm(*periods(P))


def _wide_ranging_laws(P: Array) -> Array:
    """`elimination.balance` for float chains (b, n, n) whose laws may leave the range of floats."""
    laws = elimination.balance(P, rescale=True)
    root = laws.argmax(axis=-1)[:, None] == np.arange(P.shape[-1])
    waits = elimination.accumulate(P * ~root[..., None], floats(root), np.ones_like(P[..., :1]))
    for i in np.flatnonzero(~(waits.max(axis=(1, 2)) * laws.sum(axis=-1) < _LONGEST_WAIT)):
        laws[i] = elimination.balance_wide(P[i])
    return laws


def _rooted_law(P: Array, unique: bool) -> Array:
    """The law of the first closed class of each chain (b, n, n), moved to hold state 0."""
    reach, chains = reachable(P), np.arange(len(P))
    root = _recurrent(reach).argmax(axis=-1)
    stranded = ~reach[chains, :, root]
    if unique and stranded.any():
        first = int(stranded.any(axis=-1).argmax())
        raise InputError(
            f"the stationary law is not unique: {closed_classes(P[first])} are closed classes; "
            "stationary_laws gives the law of each"
        )
    order = np.tile(np.arange(P.shape[-1]), (len(P), 1))
    order[chains, root], order[:, 0] = 0, root
    P = np.where(stranded[..., None], eye(P.shape[-1], P)[root, None], P)
    swapped = P[chains[:, None, None], order[:, :, None], order[:, None, :]]
    laws = elimination.balance(swapped) if is_exact(P) else _wide_ranging_laws(swapped)
    return np.take_along_axis(laws, order, axis=-1)


def stationary(P: Numbers, *, unique: bool = True) -> Array:
    """The stationary law (…, n) of `P` (…, n, n), each entry to full relative accuracy.

    A chain with several closed classes is refused; `unique=False` gives it the law of the first.

    >>> stationary([[0.75, 0.25], [0.75, 0.25]]).tolist()
    [0.75, 0.25]
    """
    if is_sparse(P):
        return sparse.stationary(sparse.stochastic("P", P), unique)
    (P,) = common(P)
    laws, positive = solvers.stationary(P) or (None, False)
    if laws is not None and positive:
        return laws
    if laws is None:
        checks.stochastic("P", P)
    chains = P.reshape(-1, *P.shape[-2:])
    if is_exact(P):
        return _rooted_law(chains, unique).reshape(P.shape[:-1])
    with np.errstate(all="ignore"):
        laws = elimination.balance(chains) if laws is None else laws.reshape(chains.shape[:-1])
        if not laws.all():  # Zeros are right if they are states that the others never lead to.
            entered = vec_mul(np.sign(laws), chains) > 0
            failed = (laws[:, 0] == 0) | (entered & (laws == 0)).any(axis=-1)
            if failed.any():
                laws[failed] = _rooted_law(chains[failed], unique)
    return laws.reshape(P.shape[:-1])


def stationary_laws(P: Numbers) -> Array:
    """One law for each closed class of one chain, (c, n). Their mixtures are all the others."""
    if is_sparse(P):
        P = sparse.stochastic("P", P)
        return np.array([sparse.class_law(P, states) for states in sparse.closed_classes(P)])
    P = _one_chain(P)
    classes = closed_classes(P)
    laws = like(np.zeros((len(classes), len(P))), P)
    for law, states in zip(laws, classes, strict=True):
        law[states] = stationary(P[np.ix_(states, states)])
    return laws


def _excursions(P: Array, laws: Array) -> tuple[Array, Array]:
    """Stop the chain at the likeliest state of each law (…, c, n).

    Returns the expected visits before it stops (…, n, n), and the law of where it does (…, n, c).
    """
    n = P.shape[-1]
    roots = like(floats(laws).argmax(axis=-1)[..., None, :] == np.arange(n)[:, None], P)
    stops = roots.sum(axis=-1)
    goes, enters = 1 - stops, P @ roots
    inside = P * goes[..., None] * goes[..., None, :]
    leave = enters.sum(axis=-1) * goes + stops
    visits = elimination.accumulate(inside, leave, eye(n, P) * goes[..., None])
    return visits, visits @ enters + roots


def limit(P: Numbers) -> Array:
    """`Π` for one chain: row `s` is the long-run law of the chain started at `s`."""
    P = _one_chain(P)
    laws = stationary_laws(P)
    return _excursions(P, laws)[1] @ laws


def group_inverse(P: Numbers, rho: Numbers | None = None) -> Array:
    """The group inverse (…, n, n) of `I - P`.

    One chain may be periodic or reducible. Each chain of a batch needs a unique stationary law,
    which may be passed as `rho` to save finding it again.
    """
    (P,) = common(P)
    checks.stochastic("P", P)
    if rho is None and P.ndim == 2:
        laws = stationary_laws(P)
    else:
        rho = stationary(P) if rho is None else common(rho, P)[0]
        checks.shape("rho", rho, P.shape[-1])
        laws = rho[..., None, :]
    visits, ends = _excursions(P, laws)
    centred = visits - ends @ (laws @ visits)
    return centred - (centred @ ends) @ laws


def tv_dist(mu: Array, nu: Array) -> Array:
    """The total variation distance: half the sum of the absolute differences."""
    return np.abs(np.subtract(mu, nu)).sum(axis=-1) / 2


def row_norm(M: Array) -> Array:
    """The largest sum of the absolute entries of a row."""
    return largest(np.abs(M).sum(axis=-1))


def spread(M: Numbers) -> Array:
    """The largest total variation distance between two rows."""
    M = np.asarray(M)
    n = M.shape[-2]
    if M.ndim == 2 and n > _MANY_ROWS and not is_exact(M):
        from scipy.spatial.distance import pdist

        return pdist(M, "cityblock").max() / 2
    farthest = [largest(tv_dist(M[..., s : s + 1, :], M[..., s:, :])) for s in range(n)]
    return largest(np.stack(farthest, axis=-1))


def step_variance(P: Numbers, f: Numbers) -> Array:
    """The variance of `f` at the next state, `P(f²) - (Pf)²`, summed without cancellation."""
    if is_sparse(P):
        return sparse.step_variance(sparse.stochastic("P", P), floats(f))
    P, f = common(P, f)
    deviation = f[..., None, :] - mul_vec(P, f)[..., None]
    return dot(P, deviation * deviation)


def paths(start: Numbers, P: Numbers, steps: int) -> tuple[Array, Array]:
    """The possible paths (m, steps + 1) from the law `start`, and their probabilities (…, m).

    In a batch, a path is listed if its steps are each possible in some chain.
    """
    start, P = common(start, P)
    n = P.shape[-1]
    possible = ~(P == 0).reshape(-1, n, n).all(axis=0)
    states = np.flatnonzero(~(start == 0).reshape(-1, n).all(axis=0))
    weights, layers = start[..., states], [(states, states)]
    for _ in range(steps):
        parent, following = np.nonzero(possible[states])
        weights = weights[..., parent] * P[..., states[parent], following]
        states = following
        layers.append((states, parent))
    listed, index = np.empty((len(states), steps + 1), dtype=int), np.arange(len(states))
    for t, (states, parent) in reversed(list(enumerate(layers))):
        listed[:, t], index = states[index], parent[index]
    return listed, weights
