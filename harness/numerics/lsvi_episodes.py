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


def _product(M: Array, j: int, v: Array, out: Array) -> None:
    """Write `M[j] v` to `out`."""
    for i in range(len(out)):
        total = 0.0
        for k in range(len(v)):
            total += M[j, i, k] * v[k]
        out[i] = total


def _scores(features: Array, w: Array, out: Array) -> None:
    """Write each pair's features times `w` to `out`."""
    for i in range(0, len(w), _GROUP):
        w0, w1, w2, w3 = w[i], w[i + 1], w[i + 2], w[i + 3]
        for pair in range(len(out)):
            front = w0 * features[i, pair] + w1 * features[i + 1, pair]
            back = w2 * features[i + 2, pair] + w3 * features[i + 3, pair]
            out[pair] = front + back + (out[pair] if i else 0.0)


def _greedy(fit: Array, widths: Array, j: int, beta: float, V: Array, best: Array) -> None:
    """Write each state's largest optimistic value at step `j`, and the first pair that has it."""
    n, cap = len(V), float(len(widths) - j)
    for pair in range(len(fit)):
        square = widths[j, pair]
        q = fit[pair] + beta * math.sqrt(square if square > 0 else 0.0)
        fit[pair] = cap if q > cap else q if q > 0 else 0.0
    for s in range(n):
        V[s], best[j, s] = fit[s], s
    for first in range(n, len(fit), n):
        for s in range(n):
            q, old = fit[np.uint64(first + s)], V[s]
            best[j, s] = first + s if q > old else best[j, s]
            V[s] = q if q > old else old


def _first_pair(features: Array, inverse: Array, w: Array, beta: float, s: int, n: int) -> int:
    """The first pair of the state `s` with the largest optimistic value at step 0."""
    best, most = s, 0.0
    for pair in range(s, features.shape[1], n):
        fit = square = 0.0
        for i in range(len(w)):
            fit += w[i] * features[i, pair]
            for other in range(len(w)):
                square += features[i, pair] * inverse[0, i, other] * features[other, pair]
        q = min(fit + beta * math.sqrt(max(square, 0.0)), len(inverse))
        if q > most:
            best, most = pair, q
    return best


def _next_state(P: Array, j: int, s: int, a: int, u: float) -> int:
    """The state drawn by `u`, uniform on [0, 1). A scan costs less than planning does."""
    drawn, t = 0, 0
    while u >= 0 and t < P.shape[3]:
        drawn = t if P[j, s, a, t] > 0 else drawn  # Rounding may leave some of `u` over.
        u, t = u - P[j, s, a, t], t + 1
    return drawn


def _run(
    model: tuple[Array, Array, Array, Array],
    space: tuple[Array, Array, Array, Array, Array, Array],
    beta: float,
    start: int,
    rng: np.random.Generator,
    out: tuple[Array, Array, Array, Array],
) -> None:
    """Fill in the exact value, the states, the actions and the rewards of each run's episodes."""
    (features, mu, r, P), (values, states, actions, rewards) = model, out
    (H, d, n), pairs = mu.shape, features.shape[1]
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
                    _product(arrivals, j, planned, x)
                    _product(mu, j, true, ahead)
                for i in range(d):
                    x[i] += paid[j, i]
                _product(inverse, j, x, w)
                if j == 0:
                    break
                _scores(features, w, scores)
                _greedy(scores, widths, j, beta, planned, best)
                for s in range(n):
                    true[s] = r[j, np.uint64(best[j, s])]
                if j < H - 1:
                    _scores(features, ahead, scores)
                    for s in range(n):
                        true[s] += scores[np.uint64(best[j, s])]
            pair = best[0, start] = _first_pair(features, inverse, w, beta, start, n)
            values[run, k], states[run, k, 0], s = r[0, pair], start, start
            for i in range(d):
                values[run, k] += features[i, pair] * ahead[i]
            for j in range(H):  # Play, and learn from each step.
                pair = best[j, s]
                a = actions[run, k, j] = pair // n
                rewards[run, k, j] = r[j, pair]
                s = states[run, k, j + 1] = _next_state(P, j, s, a, rng.random())
                for i in range(d):
                    x[i] = features[i, pair]
                    paid[j, i] += r[j, pair] * x[i]
                    arrivals[j, i, s] += x[i]
                _product(inverse, j, x, w)
                square = 0.0
                for i in range(d):
                    square += w[i] * x[i]
                shrink = 1 / (1 + square)
                for i in range(d):
                    for other in range(d):
                        inverse[j, i, other] -= shrink * w[i] * w[other]
                if j > 0:
                    _scores(features, w, scores)
                    for other in range(pairs):
                        widths[j, other] -= shrink * scores[other] * scores[other]


_RUN = Loop(_run, _product, _scores, _greedy, _first_pair, _next_state, reorder=True)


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
    model = (
        aligned(phi.T.reshape(phi.shape[-1], -1)),
        aligned(mu.swapaxes(1, 2)),
        aligned(r.swapaxes(1, 2).reshape(H, -1)),
        np.ascontiguousarray(P),
    )
    d, pairs = model[0].shape
    space = np.empty(n), np.empty(n), np.empty((H, n), np.int64), np.empty(pairs)
    tables = np.empty((H, pairs)), np.empty((H, d, n))
    states, actions = np.empty((runs, K, H + 1), np.int32), np.empty((runs, K, H), np.int32)
    out = np.empty((runs, K)), states, actions, np.empty((runs, K, H))
    run = _RUN.for_job(runs * K * H * (2e-5 + 1e-6 * phi.size))
    run(model, tuple(map(aligned, space + tables)), beta, start, rng, out)
    return out
