"""Random draws, for a mean over too many samples or paths. Only floats may use them."""

import numpy as np

from harness.arithmetic import Array
from harness.hunt.notions import numbers, values
from harness.hunt.notions.scope import Scope
from harness.hunt.notions.values import Table, TooLarge


def generator(scope: Scope, shape: values.Shape, size: int = 1) -> tuple[np.random.Generator, int]:
    """The source of a simulation whose draws each have `size` entries, and their number."""
    if scope.exact:
        raise TooLarge
    scope.require_room(scope.evaluation.draws * max(size // 8, 1), shape)
    scope.evaluation.simulated = True
    return np.random.default_rng(scope.evaluation.seed), scope.evaluation.draws


def as_laws(scope: Scope, w: Array) -> tuple[Array, Array]:
    """Float weights (…, S) as distributions, and their totals, which are NaN if one is negative."""
    totals = np.where((w >= 0).all(axis=-1), numbers.total(w), np.nan)
    usable = (totals > 0)[..., None] & np.isfinite(totals)[..., None]
    laws = np.where(usable, w / totals[..., None], 1 / max(w.shape[-1], 1))
    scope.evaluation.rarest = laws.min(where=laws > 0, initial=scope.evaluation.rarest)
    return laws, totals


def draw(laws: Array, uniform: Array) -> Array:
    """The outcomes that uniform numbers give under distributions (…, S)."""
    return np.asarray((uniform[..., None] >= laws.cumsum(axis=-1)[..., :-1]).sum(axis=-1))


def with_lead(table: Table, shape: values.Shape) -> Array:
    """A table's data, with all the leading axes of `shape`."""
    return table.data[(None,) * (len(shape) - len(values.lead(table)))]
