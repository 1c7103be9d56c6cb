"""The episodes of `linear.LinearMDP.simulate`, compiled.

An episode costs the same however many came before. For each step the loop keeps the inverse Gram
matrix and every pair's squared width, which a record changes by rank one (Sherman–Morrison), and
the features summed by next state, from which the regression's targets follow for any value.
Nothing follows the last step, and step 0 is planned for the start alone.

The pair of the state `s` and the action `a` has the index `a n + s`, and comes last in a table, so
that loops over pairs and over states vectorise.
"""

import math

import numpy as np

from harness.arithmetic import Array
from harness.numerics.jit import Loop, aligned

#: Zeros pad the features to a multiple of this, and one pass over the pairs takes that many.
_GROUP = 4
#: Up to this many features, a loop is so short that setting it up costs more than running it.
_MOST_UNROLLED = 8


def _product(M: Array, j: int, v: Array, d: int, out: Array) -> None:
    """Write `M[j] v`, which has `d` entries, to `out`."""
    for i in range(0, d, _GROUP):
        t0 = t1 = t2 = t3 = 0.0
        for k in range(len(v)):
            t0, t1 = t0 + M[j, i, k] * v[k], t1 + M[j, i + 1, k] * v[k]
            t2, t3 = t2 + M[j, i + 2, k] * v[k], t3 + M[j, i + 3, k] * v[k]
        out[i], out[i + 1], out[i + 2], out[i + 3] = t0, t1, t2, t3


def _combine(M: Array, w: Array, d: int, columns: int, out: Array) -> None:
    """Write to `out` the sum of the `d` rows of `M`, each times its entry of `w`."""
    for i in range(0, d, _GROUP):
        w0, w1, w2, w3 = w[i], w[i + 1], w[i + 2], w[i + 3]
        for k in range(columns):
            front, back = w0 * M[i, k] + w1 * M[i + 1, k], w2 * M[i + 2, k] + w3 * M[i + 3, k]
            out[k] = front + back + (out[k] if i else 0.0)


def _score(features: Array, pair: int, w: Array, d: int) -> float:
    """One pair's features times `w`."""
    total = 0.0
    for i in range(d):
        total += features[i, pair] * w[i]
    return total


def _optimistic(fit: float, square: float, beta: float, cap: float) -> float:
    """A pair's `fit` plus `beta` times its width, the root of `square`, clipped to [0, `cap`]."""
    q = fit + beta * math.sqrt(square if square > 0 else 0.0)
    return cap if q > cap else q if q > 0 else 0.0


def _greedy(fit: Array, widths: Array, j: int, beta: float, V: Array, best: Array) -> None:
    """Write each state's largest optimistic value at step `j`, and the first pair that has it."""
    n, cap = len(V), float(len(widths) - j)
    for pair in range(len(fit)):
        fit[pair] = _optimistic(fit[pair], widths[j, pair], beta, cap)
    for s in range(n):
        V[s], best[j, s] = fit[s], s
    # A range with a variable step could raise, so Numba would count references at each call.
    for a in range(1, len(fit) // n):
        first = a * n
        for s in range(n):
            q, old = fit[np.uint64(first + s)], V[s]
            best[j, s] = first + s if q > old else best[j, s]
            V[s] = q if q > old else old


def _next_state(cumulative: Array, j: int, pair: int, u: float) -> int:
    """The state drawn by `u`, uniform on [0, 1). Unlike a search, a count has no branch."""
    n, below = cumulative.shape[2], 0
    level = u * cumulative[j, pair, n - 1]  # Below the total, which rounding may move from 1.
    for t in range(n):
        below += cumulative[j, pair, t] <= level
    return below


def _run(
    model: tuple[Array, Array, Array, Array],
    space: tuple[Array, Array, Array, Array, Array, Array],
    unrolled: tuple[int, ...],
    beta: float,
    start: int,
    rng: np.random.Generator,
    out: tuple[Array, Array, Array, Array],
) -> None:
    """Fill in the exact value, the states, the actions and the rewards of each run's episodes.

    `unrolled` is empty, or has an entry for each feature. The compiler knows the length of a tuple,
    so it then unrolls the loops over the features.
    """
    (features, mu, r, cumulative), (values, states, actions, rewards) = model, out
    (H, _, n), pairs, d = mu.shape, features.shape[1], len(unrolled) or mu.shape[1]
    planned, true, best, scores, widths, arrivals = space
    x, w, ahead = np.empty(d), np.empty(d), np.empty(d)
    inverse, paid, lengths = np.empty((H, d, d)), np.empty((H, d)), (features**2).sum(axis=0)
    for run in range(len(values)):
        inverse[:], widths[:], paid[:], arrivals[:] = np.eye(d), lengths, 0, 0
        for k in range(values.shape[1]):
            for j in range(H - 1, -1, -1):  # Plan, and evaluate the plan.
                if j == H - 1:
                    for i in range(d):
                        x[i] = ahead[i] = 0
                else:
                    _product(arrivals, j, planned, d, x)
                    _product(mu, j, true, d, ahead)
                for i in range(d):
                    x[i] += paid[j, i]
                _combine(inverse[j], x, d, d, w)  # The inverse is symmetric.
                if j == 0:
                    break
                _combine(features, w, d, pairs, scores)
                _greedy(scores, widths, j, beta, planned, best)
                for s in range(n):
                    true[s] = r[j, np.uint64(best[j, s])]
                if j < H - 1:
                    _combine(features, ahead, d, pairs, scores)
                    for s in range(n):
                        true[s] += scores[np.uint64(best[j, s])]
            first, most = start, 0.0
            for pair in range(start, pairs, n):
                q = _optimistic(_score(features, pair, w, d), widths[0, pair], beta, float(H))
                first, most = (pair, q) if q > most else (first, most)
            values[run, k] = r[0, first] + _score(features, first, ahead, d)
            best[0, start], states[run, k, 0], s = first, start, start
            for j in range(H):  # Play.
                pair = best[j, s]
                actions[run, k, j], rewards[run, k, j] = pair // n, r[j, pair]
                s = states[run, k, j + 1] = _next_state(cumulative, j, pair, rng.random())
            for j in range(H):  # Learn from each step.
                pair, s = best[j, states[run, k, j]], states[run, k, j + 1]
                for i in range(d):
                    x[i] = features[i, pair]
                    paid[j, i] += r[j, pair] * x[i]
                    arrivals[j, i, s] += x[i]
                _combine(inverse[j], x, d, d, w)
                shrink = 1 / (1 + _score(features, pair, w, d))
                for i in range(d):
                    for other in range(d):
                        inverse[j, i, other] -= shrink * w[i] * w[other]
                if j == 0:
                    for other in range(start, pairs, n):
                        widths[0, other] -= shrink * _score(features, other, w, d) ** 2
                else:
                    _combine(features, w, d, pairs, scores)
                    for other in range(pairs):
                        widths[j, other] -= shrink * scores[other] * scores[other]


_RUN = Loop(_run, _product, _combine, _score, _optimistic, _greedy, _next_state, reorder=True)


def play(
    phi: Array,
    mu: Array,
    P: Array,
    r: Array,
    beta: float,
    start: int,
    runs: int,
    K: int,
    rng: np.random.Generator,
) -> tuple[Array, Array, Array, Array]:
    """The values (runs, K), states, actions and rewards of `K` episodes, for checked floats."""
    H, n, d = mu.shape
    phi, mu = (np.pad(x, ((0, 0), (0, 0), (0, -d % _GROUP))) for x in (phi, mu))
    cumulative = P.swapaxes(1, 2).copy().reshape(H, -1, n)
    np.cumsum(cumulative, axis=-1, out=cumulative)
    model = (
        aligned(phi.T.reshape(phi.shape[-1], -1)),
        aligned(mu.swapaxes(1, 2)),
        aligned(r.swapaxes(1, 2).reshape(H, -1)),
        cumulative,
    )
    d, pairs = model[0].shape
    space = np.empty(n), np.empty(n), np.empty((H, n), np.int64), np.empty(pairs)
    tables = np.empty((H, pairs)), np.empty((H, d, n))
    states, actions = np.empty((runs, K, H + 1), np.int32), np.empty((runs, K, H), np.int32)
    out = np.empty((runs, K)), states, actions, np.empty((runs, K, H))
    run = _RUN.for_job(runs * K * H * (2e-5 + 1e-6 * phi.size))
    unrolled = (0,) * d if d <= _MOST_UNROLLED else ()
    run(model, tuple(map(aligned, space + tables)), unrolled, beta, start, rng, out)
    return out
