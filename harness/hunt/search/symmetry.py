"""Models with a symmetry: repeating in time, or the same at every state of a ring or a line.

Textbook counterexamples have such a form, which a random model almost never has. A symmetry also
leaves few free genes, so a search can tune them at sizes where it could not tune them all.
It is held as *ties*: for each gene, the position of the gene that it copies.
"""

from collections.abc import Callable, Sequence

import numpy as np

from harness.arithmetic import Array
from harness.hunt.search.family import Family
from harness.lean.tree import Node, signature

#: On fewer states, every table is near enough to one on a ring or a line.
_LEAST_STATES = 3

#: Given the types of a table's arguments and the indices (axes, *shape) of all its entries, it
#: changes those to the indices of the entries to copy.
_Symmetry = Callable[[Sequence[Node], Array], None]


def _repeating(start: int, period: int) -> _Symmetry:
    """Sequences repeat with this period, from the term `start` on."""

    def repeat(types: Sequence[Node], indices: Array) -> None:
        if types and types[0].op == "nat":
            n = indices[0]
            indices[0] = np.where(n < start, n, start + (n - start) % period)

    return repeat


_STEADY = _repeating(start=0, period=1)


def _state_axes(types: Sequence[Node], indices: Array) -> tuple[int, int] | None:
    """The axes of the state and of the next state, if a table may be one of transitions."""
    last = len(types) - 1
    if last < 1 or types[last].op == "nat" or indices.shape[1 + last] < _LEAST_STATES:
        return None
    return next(((axis, last) for axis in range(last) if types[axis] is types[last]), None)


def _ring(types: Sequence[Node], indices: Array) -> None:
    """Transitions depend only on how far round a ring they lead."""
    if axes := _state_axes(types, indices):
        state, next_state = axes
        distance = (indices[next_state] - indices[state]) % indices.shape[1 + state]
        indices[state], indices[next_state] = 0, distance


def _line(types: Sequence[Node], indices: Array) -> None:
    """Transitions depend only on how far to the left or the right they lead."""
    if axes := _state_axes(types, indices):
        indices[list(axes)] -= np.minimum(*indices[list(axes)])


_SYMMETRIES: list[list[_Symmetry]] = [
    [_STEADY],
    [_repeating(start=1, period=1)],
    [_repeating(start=1, period=2)],
    [_STEADY, _ring],
    [_STEADY, _line],
]


def _ties(family: Family, symmetries: list[_Symmetry]) -> Array:
    ties = np.arange(family.genes)
    for x, slot in family.slots.items():
        if slot.domains and all(slot.shape):
            indices = np.indices(slot.shape)
            for symmetry in symmetries:
                symmetry(signature(x)[0], indices)
            copied = np.ravel_multi_index(tuple(indices), slot.shape)
            ties[slot.genes] = slot.genes.start + copied.ravel()
    return ties


def symmetries(family: Family) -> list[Array]:
    """The ties of each distinct symmetry that a family's models can have."""
    found = {ties.tobytes(): ties for ties in (_ties(family, each) for each in _SYMMETRIES)}
    found.pop(np.arange(family.genes).tobytes(), None)
    return list(found.values())
