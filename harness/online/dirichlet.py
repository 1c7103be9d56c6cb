"""The optimal policy of a kernel whose rows are drawn from Dirichlet(1 + counts).

Drawing takes most of the time, so a row is drawn only when backward induction first needs it. An
action is worth at most its reward plus the largest next value. If that does not beat an action
already tried, no draw of its row could change the choice. The rows are independent, so the policy
has the same law as if all were drawn. Layers and paths are as in `loops`.
"""

from typing import NamedTuple

import numpy as np

from harness.arithmetic import Array


class Sampler(NamedTuple):
    """What posterior sampling knows, its last draw, and the plan for that draw."""

    #: How often each transition (layers, n, m, n) has been seen.
    counts: Array
    #: The row of a pair is its `weights` times its `scale`, which is 0 until the row is drawn.
    weights: Array
    scale: Array
    #: The actions (H, n, m) by falling reward: once one can be left out, so can the rest.
    order: Array
    V: Array
    policy: Array


def blank(layers: int, r: Array) -> Sampler:
    """The sampler before any episode, for the rewards `r` (H, n, m), which are not negative."""
    horizon, n, m = r.shape
    counts, weights = np.zeros((2, layers, n, m, n))
    order = np.argsort(-r, axis=-1, kind="stable").astype(np.uint32)
    V, policy = np.zeros((horizon + 1, n)), np.zeros((horizon, n), np.int64)
    return Sampler(counts, weights, np.zeros((layers, n, m)), order, V, policy)


def observe(sampler: Sampler, path: Array) -> None:
    """Count each step of `path`."""
    counts = sampler.counts
    for step in range(len(path)):
        counts[step % len(counts), path[step, 0], path[step, 1], path[step, 2]] += 1


def _draw_row(sampler: Sampler, layer: int, s: int, a: int, rng: np.random.Generator) -> None:
    """Draw a pair's row: independent Gamma(1 + count) weights, and one over their sum.

    Gamma(1) is the exponential law, whose own sampler is faster.
    """
    counts, weights = sampler.counts[layer, s, a], sampler.weights[layer, s, a]
    for t in range(len(weights)):
        weights[t] = rng.standard_gamma(1 + counts[t]) if counts[t] else rng.standard_exponential()
    total = 0.0
    for t in range(len(weights)):
        total += weights[t]
    sampler.scale[layer, s, a] = 1 / total


def plan(sampler: Sampler, r: Array, start: Array, rng: np.random.Generator) -> None:
    """Draw a kernel, and write its optimal `V` and `policy`; at step 0, only where `start` > 0."""
    (counts, weights, scale, order, V, policy), (horizon, n, m) = sampler, r.shape
    scale[:] = 0
    for j in range(horizon - 1, -1, -1):
        layer, top = min(j, len(counts) - 1), 0.0
        for t in range(n):
            top = max(top, V[j + 1, t])
        for s in range(n):
            if j == 0 and start[s] == 0:
                continue
            best, choice = -1.0, order[j, s, 0]
            for rank in range(m):
                a = order[j, s, rank]
                if r[j, s, a] + top <= best:
                    break
                if scale[layer, s, a] == 0:
                    _draw_row(sampler, layer, s, a, rng)
                ahead = 0.0
                for t in range(n):
                    ahead += weights[layer, s, a, t] * V[j + 1, t]
                q = r[j, s, a] + scale[layer, s, a] * ahead
                best, choice = (q, a) if q > best else (best, choice)
            V[j, s], policy[j, s] = best, choice


#: What a loop that calls `observe` and `plan` lists.
HELPERS = observe, plan, _draw_row
