"""Sums over all samples, when they are too many to list.

A sum over `x : … → Fin N → S` is a mean under independent draws if its terms have the factor
`∏ … ∏ i, w (x … i)`; without one, every `w` is 1. If the rest of a term depends only on how often
each outcome occurs, the sum is one over counts, with multinomial weights. That is how it is found
exactly. Where even the counts are too many simulate it.
"""

import math
from functools import reduce
from typing import Any, NamedTuple

import numpy as np
from flint import arb

from harness.arithmetic import Array
from harness.hunt.notions import numbers, values
from harness.hunt.notions.counts import CANDIDATES, LISTED, all_counts, likely_counts
from harness.hunt.notions.draws import as_laws, draw, generator, with_lead
from harness.hunt.notions.scope import Scope
from harness.hunt.notions.values import Table, TooLarge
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


def _is_indicator(node: Node) -> bool:
    return node.op == "ite" and is_numeral(node.children[1], 1) and is_numeral(node.children[2], 0)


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
    if not draws or any(list(spine(use)[1]) != indices for use in draws):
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
    is_event = all(map(_is_indicator, factors))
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


class _Counts(NamedTuple):
    """Tables of counts (k, …, rows, S), their weights (k, …), and the weight that was left out."""

    tables: Array
    weights: Array
    missing: Any = None


def _exact_counts(scope: Scope, w: Array, n: int, is_event: bool) -> _Counts:
    """The counts of one exact model. An event may do without the least likely."""
    rows = w.reshape(w.shape[-2:])
    may_drop = is_event and all(weight >= 0 for weight in rows.flat)
    tables, weights, dropped = likely_counts(rows, n, may_drop)
    missing = None
    if dropped:
        masses = numbers.power(numbers.total(rows), scope.number(n).data)
        missing = numbers.product(masses, 0).item() - numbers.total(weights, 0).item()
    k = len(tables)
    return _Counts(tables.reshape(k, *w.shape), weights.reshape(k, *w.shape[:-2]), missing)


def _random_counts(scope: Scope, w: Array, n: int, shape: values.Shape) -> _Counts:
    rng, draws = generator(scope, shape, math.prod(w.shape[-2:]))
    laws, totals = as_laws(scope, w)
    scope.evaluation.spend(draws * laws.size * 20)
    tables = rng.multinomial(n, laws, size=(draws, *laws.shape[:-1]))
    return _Counts(tables, np.broadcast_to((totals**n).prod(axis=-1) / draws, tables.shape[:-2]))


def _counts(scope: Scope, sample: Sample, w: Array, shape: values.Shape) -> _Counts:
    """The counts to sum over, for the weights `w` (…, rows, S): all, the likely, or random ones."""
    n, (rows, outcomes) = scope.space(signature(sample.x)[0][-1]).size, w.shape[-2:]
    tables = math.comb(n + max(outcomes, 1) - 1, n) ** rows
    if scope.exact and w.shape[:-2] == (1,) * len(shape):
        scope.evaluation.spend(min(tables, CANDIDATES) / 10)
        return _exact_counts(scope, w, n, sample.is_event)
    if tables <= (2 * _FEW if sample.weights else LISTED) and n <= LISTED:
        scope.require_room(tables, shape)
        return _Counts(*all_counts(w, n))
    if not sample.weights:
        raise TooLarge
    return _random_counts(scope, w, n, shape)


def _over_counts(scope: Scope, node: Node, sample: Sample) -> Table:
    assert sample.counted
    (counts_variable, rest, row_weights), shape = sample.counted, scope.lead(node)
    table = scope.table(row_weights)
    sizes = [domain.size for domain in table.domains]
    w = with_lead(table, shape)
    w = w.reshape(*w.shape[: len(shape)], math.prod(sizes[:-1]), sizes[-1])
    tables, weights, missing = _counts(scope, sample, w, shape)
    data = numbers.constant(tables.reshape(*tables.shape[:-2], *sizes), scope.exact)
    terms = scope.bind(counts_variable, Table(data, table.domains)).data(rest)
    result = numbers.total(weights * terms, 0)
    # The event may or may not occur on the counts that were dropped.
    return Table(result if missing is None else result + arb(0).union(arb(missing)))


def _simulated(scope: Scope, node: Node, sample: Sample) -> Table:
    assert sample.weights
    shape, table = scope.lead(node), scope.table(sample.weights)
    *arguments, outcomes = table.domains
    sizes = [argument.size for argument in arguments]
    rng, draws = generator(scope, shape, math.prod(sizes))
    laws, totals = as_laws(scope, with_lead(table, shape))
    codes = draw(laws, rng.random((draws, *[1] * len(shape), *sizes)))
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
    if sample.weights and not scope.exact and bits > math.log2(LISTED):
        return _simulated(scope, node, sample)
    return None
