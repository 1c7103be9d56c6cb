"""The episodes of `linear.LinearMDP.simulate`, compiled.

An episode costs the same however many came before. For each step the loop keeps the inverse Gram
matrix and every pair's squared width, which a record changes by rank one (Sherman–Morrison), and
the features summed by next state, from which the regression's targets follow for any value.

The pair of the state `s` and the action `a` has the index `a n + s`, and comes last in a table, so
that loops over pairs and over states vectorise.
"""

import math

import numpy as np

from harness.arithmetic import Array
from harness.numerics.jit import Loop
from harness.simulation import alias_table, draw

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


def _run(
    model: tuple[Array, Array, Array, Array, Array],
    beta: float,
    start: int,
    rng: np.random.Generator,
    out: tuple[Array, Array, Array, Array],
) -> None:
    """Fill in the exact value, the states, the actions and the rewards of each run's episodes."""
    (features, mu, r, cut, alias), (values, states, actions, rewards) = model, out
    (H, d, n), pairs = mu.shape, features.shape[1]
    planned, true, best = np.empty(n), np.empty(n), np.empty((H, n), np.int64)
    x, w, scores = np.empty(d), np.empty(d), np.empty(pairs)
    inverse, widths = np.empty((H, d, d)), np.empty((H, pairs))
    paid, arrivals, lengths = np.empty((H, d)), np.empty((H, d, n)), (features**2).sum(axis=0)
    for run in range(len(values)):
        inverse[:], widths[:], paid[:], arrivals[:] = np.eye(d), lengths, 0, 0
        for k in range(values.shape[1]):
            for s in range(n):
                planned[s] = true[s] = 0
            for j in range(H - 1, -1, -1):  # Plan, and evaluate the plan.
                _product(arrivals, j, planned, x)
                for i in range(d):
                    x[i] += paid[j, i]
                _product(inverse, j, x, w)
                _scores(features, w, scores)
                _greedy(scores, widths, j, beta, planned, best)
                _product(mu, j, true, w)
                _scores(features, w, scores)
                for s in range(n):
                    chosen = np.uint64(best[j, s])
                    true[s] = r[j, chosen] + scores[chosen]
            values[run, k], states[run, k, 0], s = true[start], start, start
            for j in range(H):  # Play, and learn from each step.
                pair = best[j, s]
                actions[run, k, j], rewards[run, k, j] = pair // n, r[j, pair]
                s = states[run, k, j + 1] = int(draw(cut, alias, j * pairs + pair, rng.random()))
                for i in range(d):
                    x[i] = features[i, pair]
                    paid[j, i] += r[j, pair] * x[i]
                    arrivals[j, i, s] += x[i]
                _product(inverse, j, x, w)
                _scores(features, w, scores)
                shrink = 1 / (1 + scores[pair])
                for i in range(d):
                    for other in range(d):
                        inverse[j, i, other] -= shrink * w[i] * w[other]
                for other in range(pairs):
                    widths[j, other] -= shrink * scores[other] * scores[other]


_RUN = Loop(_run, _product, _scores, _greedy, draw, reorder=True)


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
        phi.T.reshape(phi.shape[-1], -1).copy(),
        mu.swapaxes(1, 2).copy(),
        r.swapaxes(1, 2).reshape(H, -1).copy(),
        *alias_table(P.swapaxes(1, 2).reshape(-1, n)),
    )
    states, actions = np.empty((runs, K, H + 1), np.int32), np.empty((runs, K, H), np.int32)
    out = np.empty((runs, K)), states, actions, np.empty((runs, K, H))
    _RUN.for_job(runs * K * H * (2e-5 + 1e-6 * phi.size))(model, beta, start, rng, out)
    return out
