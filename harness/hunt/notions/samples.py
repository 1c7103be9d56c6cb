"""Sums over all samples or paths, when they are too many to list.

A sum over `x : … → Fin N → S` is a mean under independent draws if its terms have the factor
`∏ … ∏ i, w (x … i)`; without one, every `w` is 1. If the rest of a term depends only on how often
each outcome occurs, the sum is one over counts, with multinomial weights. That is how it is found
exactly. Where even the counts are too many, floats simulate it.
"""

import itertools
import math
from functools import lru_cache, reduce
from typing import Any, NamedTuple

import numpy as np
from flint import arb, fmpq

from harness.arithmetic import Array, floats
from harness.hunt.notions import numbers, values
from harness.hunt.notions.notion import define
from harness.hunt.notions.scope import Scope
from harness.hunt.notions.values import Space, Table, TooLarge, Value
from harness.lean.tree import (
    Node,
    apply,
    is_numeral,
    numeral,
    over,
    signature,
    spine,
    substitute,
    variable,
)

#: Up to this many samples, counting them gains nothing.
_FEW = 64
#: The most samples, paths or tables of counts that floats list, and that exact numbers do.
_LISTED, _LISTED_EXACTLY = 600, 12_000
#: An event with more tables of counts than this leaves out those of a negligible probability,
#: and has no exact value if the others make up less than the last share.
_FEW_EXACT, _NEGLIGIBLE, _KEPT = 2000, 1e-9, 0.99
#: The most counts of one row from which the likely ones are chosen.
_CANDIDATES = 400_000
#: Weights are balls if their fractions would take more bits than this in all.
_RATIONAL_BITS = 3_000_000


class Sample(NamedTuple):
    """A sum over samples, as a mean."""

    #: The variable that is summed over, and the weight of each outcome at each of its arguments.
    x: Node
    weights: Node | None
    #: A term, less its weight.
    rest: Node
    #: If only counts matter: their variable, `rest` in terms of it, and each row's weights.
    counted: tuple[Node, Node, Node] | None
    #: Whether `rest` is 0 or 1, so that the sum is a probability.
    is_event: bool


def _factors(term: Node) -> list[Node]:
    if term.op == "mul":
        return [factor for child in term.children for factor in _factors(child)]
    if term.op == "ite" and is_numeral(term.children[2], 0):
        indicator = Node("ite", term.children[0], numeral(1), numeral(0))
        return [*_factors(term.children[1]), indicator]
    return [] if is_numeral(term, 1) else [term]


def _draws(root: Node, x: Node, rank: int) -> list[Node] | None:
    """The uses of `x`, if each has all its arguments."""
    uses = [node for node in root.walk(using=x) if spine(node)[0] is x]
    whole = [use for use in uses if len(spine(use)[1]) == rank]
    partial = {use for use in uses if len(spine(use)[1]) < rank}
    for node in root.walk(using=x):
        if partial.intersection(node.children[node.op == "app" :]):
            return None
    return whole


def _weights(factor: Node, x: Node) -> Node | None:
    """The table of `w`, if the factor is `∏ … ∏ i, w (x … i)`."""
    (domains, outcomes), indices = signature(x), list[Node]()
    while factor.op == "product" and len(indices) < len(domains):
        indices.append(factor.children[0])
        factor = factor.children[1]
    draws = _draws(factor, x, len(domains))
    if not draws or any(list(spine(draw)[1]) != indices for draw in draws):
        return None
    t = variable("t", outcomes)
    return over("table", [*indices, t], substitute(factor, dict.fromkeys(draws, t)))


def _by_counts(root: Node, x: Node, counts: Node) -> Node | None:
    """`root` in terms of `counts`, if it uses `x` only as `x … i` in sums and products over `i`."""
    domains, outcomes = signature(x)
    replacements = {}
    for node in root.walk(using=x):
        if node.op not in ("sum", "product", "forall", "exists"):
            continue
        i, body = node.children
        draws = [d for d in _draws(body, x, len(domains)) or () if d.children[1] is i]
        if len(draws) != 1 or not draws[0].children[0].free <= node.free:
            continue
        t = variable("t", outcomes)
        term, n = substitute(body, {draws[0]: t}), apply(counts, *spine(draws[0])[1][:-1], t)
        if i in term.free | n.free or x in term.free:
            continue
        seen = Node("lt", numeral(0), n, data="whole")
        combined = {"sum": ("mul", n, term), "product": ("pow", term, n)}
        combined |= {"forall": ("implies", seen, term), "exists": ("and", seen, term)}
        replacements[node] = Node(node.op, t, Node(*combined[node.op]))
    counted = substitute(root, replacements) if replacements else root
    return None if x in counted.free else counted


def as_sample(node: Node) -> Sample | None:
    """How a `sum` node is a mean over samples, if it ranges over functions on `Fin N`."""
    x, term = node.children
    domains, outcomes = signature(x)
    if not domains or domains[-1].op != "fin":
        return None
    factors = _factors(term)
    weights, weight = next(((w, f) for f in factors if (w := _weights(f, x))), (None, None))
    if weight:
        factors.remove(weight)
    rest = reduce(lambda a, b: Node("mul", a, b), factors) if factors else numeral(1)
    is_event = all(f.op == "ite" and is_numeral(f.children[1], 1) for f in factors)
    rows = [variable("row", domain) for domain in domains[:-1]]
    counts_type = reduce(lambda b, a: Node("fun", a, b), [outcomes, *domains[-2::-1]], Node("nat"))
    counts = variable("counts", counts_type)
    row_weights = _row_weights(weights, len(rows)) if weights else None
    if not weights:
        row_weights = over("table", [*rows, variable("t", outcomes)], numeral(1))
    counted = row_weights and _by_counts(rest, x, counts)
    by_counts = (counts, counted, row_weights) if counted and row_weights else None
    return Sample(x, weights, rest, by_counts, is_event and weights is not None)


def _row_weights(weights: Node, rows: int) -> Node | None:
    """The table of weights without the number of the draw, if they do not depend on that."""
    variables = []
    for _ in range(rows + 1):
        variables.append(weights.children[0])
        weights = weights.children[1]
    return None if variables[-1] in weights.free else over("table", variables[:-1], weights)


@lru_cache(maxsize=32)
def _compositions(n: int, parts: int) -> Array:
    """All ways to write `n` as an ordered sum of `parts` natural numbers, as rows."""
    if parts <= 1:
        return np.full((int(parts == 1 or n == 0), parts), n)
    bars = np.array(list(itertools.combinations(range(n + parts - 1), parts - 1)))
    return np.asarray(np.diff(bars, prepend=-1, append=n + parts - 1) - 1)


def _log_multinomials(counts: Array) -> Array:
    n = int(counts.sum(axis=-1).max(initial=0))
    log_factorials = np.concatenate([[0], np.cumsum(np.log(np.arange(1, n + 1)))])
    return np.asarray(log_factorials[n] - log_factorials[counts].sum(axis=-1))


def _exact_weight(counts: Array, w: Array, as_ball: bool) -> Any:
    """The total weight of the samples of one row that have these counts."""

    def factorial(k: int) -> Any:
        return arb(k + 1).gamma() if as_ball else fmpq(math.factorial(k))

    result = factorial(int(counts.sum()))
    for k, weight in zip(counts.tolist(), w, strict=True):
        if k:
            result = result * (arb(weight) if as_ball else weight) ** k / factorial(k)
    return result


def _row_counts(w: Array, n: int) -> tuple[Array, Array]:
    """The possible counts (k, S) of one row, and their log-probabilities, the likeliest first."""
    support = np.flatnonzero(~(w == 0))
    if math.comb(n + max(len(support), 1) - 1, n) > _CANDIDATES:
        raise TooLarge
    inside = _compositions(n, len(support))
    logs = np.zeros(len(inside))
    if len(inside) > 1:
        sizes = np.abs(floats(w[support])) + 1e-300
        logs = _log_multinomials(inside) + inside @ np.log(sizes / sizes.sum())
    counts, order = np.zeros((len(inside), len(w)), int), np.argsort(-logs)
    counts[:, support] = inside
    return counts[order], logs[order]


def _likely_counts(w: Array, n: int, may_drop: bool) -> tuple[Array, Array, bool]:
    """Tables of counts (k, rows, S) for exact weights (rows, S), and each table's weight (k).

    Impossible counts are left out. So are the least likely, if that is allowed and they are too
    many; the last result says whether they were.
    """
    rows = [_row_counts(row, n) for row in w]
    tables = math.prod(len(logs) for _, logs in rows)
    if (drops := tables > (_FEW_EXACT if may_drop else _LISTED_EXACTLY)) and not may_drop:
        raise TooLarge
    chosen, total = np.zeros((1, 0), int), np.zeros(1)
    for _, logs in rows:
        least = math.log(_NEGLIGIBLE) if drops else -math.inf
        pairs = total[:, None] + logs[logs >= least][: _CANDIDATES // max(len(total), 1)]
        best = np.argsort(-pairs, axis=None)[: min(int((pairs >= least).sum()), _LISTED_EXACTLY)]
        before, now = np.unravel_index(best, pairs.shape)
        chosen, total = np.column_stack([chosen[before], now]), pairs.ravel()[best]
        if drops and np.exp(total).sum() < _KEPT:
            raise TooLarge
    bits = n * sum(x.height_bits() if type(x) is fmpq else 0 for x in w.flat)
    as_ball = drops or bits * len(chosen) > _RATIONAL_BITS
    counts, weights = np.zeros((len(chosen), *w.shape), int), np.full(len(chosen), fmpq(1))
    for r, ((options, _), row) in enumerate(zip(rows, w, strict=True)):
        used, which = np.unique(chosen[:, r], return_inverse=True)
        counts[:, r] = options[chosen[:, r]]
        own = [_exact_weight(options[i], row, as_ball and len(options) > 1) for i in used]
        weights = weights * np.array(own, object)[which]
    return counts, weights, drops


def _all_counts(w: Array, n: int) -> tuple[Array, Array]:
    """Every table of counts (k, 1…, rows, S) for weights (…, rows, S), and their weights (k, …)."""
    *lead, rows, outcomes = w.shape
    options = _compositions(n, outcomes)
    chosen = (
        np.indices([len(options)] * rows).reshape(rows, -1).T if rows else np.zeros((1, 0), int)
    )
    counts = options[chosen].reshape(len(chosen), *[1] * len(lead), rows, outcomes)
    ways = [math.factorial(n) // math.prod(map(math.factorial, row)) for row in options.tolist()]
    exact = w.dtype == object
    factors = numbers.product(numbers.constant(np.array(ways, object), exact)[chosen], 1)
    powers = numbers.product(
        numbers.product(numbers.power(w, numbers.constant(counts, exact)), -1), -1
    )
    return counts, factors.reshape(-1, *[1] * len(lead)) * powers


def _generator(scope: Scope, shape: values.Shape, size: int = 1) -> tuple[np.random.Generator, int]:
    """The source of a simulation whose draws each have `size` entries, and their number."""
    if scope.exact:
        raise TooLarge
    scope.require_room(scope.evaluation.draws * max(size // 8, 1), shape)
    scope.evaluation.simulated = True
    return np.random.default_rng(scope.evaluation.seed), scope.evaluation.draws


def _as_laws(w: Array) -> tuple[Array, Array]:
    """Float weights (…, S) as distributions, and their totals, which are NaN if one is negative."""
    totals = np.where((w >= 0).all(axis=-1), numbers.total(w), np.nan)
    usable = (totals > 0)[..., None] & np.isfinite(totals)[..., None]
    return np.where(usable, w / totals[..., None], 1 / max(w.shape[-1], 1)), totals


def _draw(laws: Array, uniform: Array) -> Array:
    """The outcomes that uniform numbers give under distributions (…, S)."""
    return np.asarray((uniform[..., None] >= laws.cumsum(axis=-1)[..., :-1]).sum(axis=-1))


def _spread(table: Table, shape: values.Shape) -> Array:
    """A table's data, with all the leading axes of `shape`."""
    return table.data[(None,) * (len(shape) - len(values.lead(table)))]


def _over_counts(scope: Scope, node: Node, sample: Sample) -> Table:
    assert sample.counted
    (counts_variable, rest, row_weights), shape = sample.counted, scope.lead(node)
    n, table = scope.space(signature(sample.x)[0][-1]).size, scope.table(row_weights)
    sizes = [domain.size for domain in table.domains]
    w = _spread(table, shape)
    w = w.reshape(*w.shape[: len(shape)], math.prod(sizes[:-1]), sizes[-1])
    tables, missing = math.comb(n + max(sizes[-1], 1) - 1, n) ** w.shape[-2], None
    is_one_exact_model = scope.exact and w.shape[:-2] == (1,) * len(shape)
    if (
        tables <= (_LISTED if not sample.weights else _FEW * 2)
        and n <= _LISTED
        and not is_one_exact_model
    ):
        scope.require_room(tables, shape)
        counts, weights = _all_counts(w, n)
    elif is_one_exact_model:
        scope.evaluation.spend(min(tables, _CANDIDATES) / 10)
        rows = w.reshape(w.shape[-2:])
        may_drop = sample.is_event and all(weight >= 0 for weight in rows.flat)
        counts, weights, dropped = _likely_counts(rows, n, may_drop)
        counts = counts.reshape(len(counts), *w.shape)
        weights = weights.reshape(-1, *w.shape[:-2])
        if dropped:
            masses = numbers.power(numbers.total(rows), scope.number(n).data)
            missing = numbers.product(masses, 0).item() - numbers.total(weights, 0).item()
    elif sample.weights:
        rng, draws = _generator(scope, shape, math.prod(sizes))
        laws, totals = _as_laws(w)
        scope.evaluation.spend(draws * laws.size * 20)
        counts = rng.multinomial(n, laws, size=(draws, *laws.shape[:-1]))
        weights = np.broadcast_to((totals**n).prod(axis=-1) / draws, counts.shape[:-2])
    else:
        raise TooLarge
    data = numbers.constant(counts.reshape(*counts.shape[:-2], *sizes), scope.exact)
    terms = scope.bind(counts_variable, Table(data, table.domains)).data(rest)
    result = numbers.total(weights * terms, 0)
    # The event may or may not occur on the counts that were dropped.
    return Table(result if missing is None else result + arb(0).union(arb(missing)))


def _simulated(scope: Scope, node: Node, sample: Sample) -> Table:
    assert sample.weights
    shape, table = scope.lead(node), scope.table(sample.weights)
    *arguments, outcomes = table.domains
    sizes = [argument.size for argument in arguments]
    rng, draws = _generator(scope, shape, math.prod(sizes))
    laws, totals = _as_laws(_spread(table, shape))
    codes = _draw(laws, rng.random((draws, *[1] * len(shape), *sizes)))
    x = values.element(outcomes, codes, False, tuple(arguments))
    terms = values.along(scope.bind(sample.x, x).data(sample.rest), draws, len(shape) + 1)
    return Table(terms.mean(axis=0) * totals.prod(axis=tuple(range(-len(sizes), 0))))


def total(scope: Scope, node: Node) -> Table | None:
    """The value of a `sum` node over samples, or `None` if its terms should simply be listed."""
    x = node.children[0]
    if x.type.op != "fun" or not (sample := node.derived(as_sample)):
        return None
    domains, outcomes = signature(x)
    draws = math.prod(scope.space(domain).size for domain in domains)
    bits = draws * math.log2(max(scope.space(outcomes).size, 1))
    if sample.counted and (bits > math.log2(_FEW) or draws > _FEW):
        return _over_counts(scope, node, sample)
    if sample.weights and not scope.exact and bits > math.log2(_LISTED):
        return _simulated(scope, node, sample)
    return None


# Paths of a Markov chain


def _listed_paths(scope: Scope, start: Array, P: Array, T: int) -> tuple[Array, Array]:
    """The paths (k, T + 1) that some model can take, and their weights (k, …)."""
    most = _LISTED_EXACTLY // (T + 1) * 4 if scope.exact else _LISTED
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


def _path_mean(scope: Scope, node: Node) -> Value:
    """`pathExpect μ P T F`: the mean of `F` over the first `T` steps of the chain."""
    start_node, chain, horizon, F = node.children
    shape, T = scope.lead(node), values.count(scope.data(horizon))
    start, P = _spread(scope.table(start_node), shape), _spread(scope.table(chain), shape)
    if T > 2**13:
        raise TooLarge
    scope.evaluation.nodes += 3 * T
    try:
        paths, weights = _listed_paths(scope, start, P, T)
        paths = paths.reshape(len(paths), *[1] * len(shape), T + 1)
    except TooLarge:
        rng, draws = _generator(scope, shape)
        (first, mass), (steps, masses) = _as_laws(start), _as_laws(P)
        uniform = rng.random((T + 1, draws, *[1] * len(shape)))
        rows, states = Table(steps, scope.table(chain).domains), [_draw(first, uniform[0])]
        for u in uniform[1:]:
            states.append(_draw(values.as_table(values.apply(rows, Table(states[-1]))).data, u))
        paths = np.stack(np.broadcast_arrays(*states), axis=-1)
        is_chain = (np.abs(masses - 1) < 1e-9).all(axis=-1)
        weights = np.where(is_chain, mass / draws, np.nan) * np.ones_like(uniform[0])
    scope.require_room(len(paths), shape)
    states_space = scope.table(chain).domains[0]
    path = values.element(states_space, paths, scope.exact, (Space("nat", T + 1),))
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
