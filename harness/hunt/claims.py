"""Claims written as Python functions, which are hunted like Lean statements.

Each parameter is annotated with where it ranges. The function returns `(left, right)` and claims
that `left ≤ right`, entry by entry; a third item, if there is one, says which models count.
Arguments have a leading batch axis, and hold floats in the search and exact numbers in the check,
so use NumPy's arithmetic and the functions of `harness`.

>>> def contraction(P: Stochastic("S"), v: Real("S", low=-1, high=1)):
...     return abs(P @ v[..., None]).max(axis=(-2, -1)), abs(v).max(axis=-1)
>>> [variable.data for variable in statement(contraction).goals[0].variables]
['S', 'P', 'v']
"""

import inspect
import runpy
import sys
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from fractions import Fraction
from pathlib import Path
from typing import Any

import numpy as np

from harness.arithmetic import Array, each, is_ball, to_flint
from harness.errors import InputError
from harness.hunt.notions import numbers
from harness.hunt.notions.notion import define
from harness.hunt.notions.values import Table
from harness.hunt.statements.goals import Goal, Statement
from harness.lean.tree import Node, apply, numeral, over, variable
from harness.numerics import jit

Bound = int | float | Fraction | str | None


class Real:
    """A number or an array. An axis is a length or the name of one, which the hunt chooses.

    `low` and `high` may be reached; `above` and `below` may not.
    """

    def __init__(
        self,
        *axes: int | str,
        low: Bound = None,
        high: Bound = None,
        above: Bound = None,
        below: Bound = None,
    ) -> None:
        self.axes, self.low, self.high, self.above, self.below = axes, low, high, above, below


class Distribution(Real):
    """An array that is a probability vector along its last axis."""

    def __init__(self, axis: int | str, *more: int | str) -> None:
        super().__init__(axis, *more, low=0)


class Stochastic(Distribution):
    """A square stochastic matrix."""

    def __init__(self, states: int | str) -> None:
        super().__init__(states, states)


@dataclass(frozen=True)
class _Call:
    """The claim's function on tables. `function` may be a file and a name, which can be pickled."""

    function: Callable[..., Any] | tuple[Path, str]

    def __call__(self, exact: bool, *arguments: Table) -> list[Table]:
        function = _load(*self.function) if isinstance(self.function, tuple) else self.function
        count = max((len(argument.data) for argument in arguments), default=1)
        arrays = [np.broadcast_to(x.data, (count, *x.data.shape[1:])).copy() for x in arguments]
        try:
            with jit.repeatable():
                left, right, condition = _sides(function(*arrays), count, exact)
        except (ArithmeticError, InputError, np.linalg.LinAlgError):
            if count > 1:  # One model that is refused must not take the batch with it.
                halves = [
                    [Table(x[part]) for x in arrays] for part in np.array_split(range(count), 2)
                ]
                return _joined(*(self(exact, *half) for half in halves))
            left = right = np.array([[numbers.NAN if exact else np.nan]])
            condition = np.zeros(1, bool)
        except Exception as error:
            kind = "exact numbers" if exact else "a batch of floats"
            raise InputError(f"the claim fails on {kind}: {error!r}") from None
        # The entry that is the worst for the claim stands for all.
        worst = np.nan_to_num(np.asarray(left - right, dtype=float), nan=np.inf).argmax(axis=1)
        rows = np.arange(count), worst
        return [Table(left[rows]), Table(right[rows]), Table(condition.astype(numbers.TRUTH))]


def _joined(a: list[Table], b: list[Table]) -> list[Table]:
    return [Table(np.concatenate([x.data, y.data])) for x, y in zip(a, b, strict=True)]


def _no_float(x: Any) -> Any:
    if isinstance(x, float) and not is_ball(x):
        raise TypeError("a side became a float, so it is not exact; write 0.5 as x / 2")
    return x


def _sides(result: Any, count: int, exact: bool) -> tuple[Array, Array, Array]:
    if not isinstance(result, tuple) or len(result) not in (2, 3):
        raise TypeError("it must return (left, right) or (left, right, condition)")
    sides = [np.asarray(side) for side in result[:2]]
    sides = [to_flint(each(_no_float, x) if x.ndim else x) if exact else x * 1.0 for x in sides]
    if any(x.ndim and len(x) != count for x in sides):
        raise TypeError("each side must keep the leading batch axis")
    rank = max(1, *(x.ndim for x in sides))
    padded = [x[(..., *[None] * (rank - x.ndim))] for x in sides]
    *wide, _ = np.broadcast_arrays(*padded, np.empty((count, *[1] * (rank - 1))))
    left, right = (x.reshape(count, -1) for x in wide)
    condition = np.asarray(result[2] if len(result) == 3 else True, dtype=bool)
    return left, right, np.broadcast_to(condition, count)


define("python", form=lambda scope, node: node.data(scope.exact, *map(scope.value, node.children)))


def _conditions(x: Node, axes: list[Node], domain: Real) -> Iterator[tuple[str, Node]]:
    """The hypotheses that an annotation stands for, each with its name."""
    indices = [variable("i", axis) for axis in axes]
    entry = apply(x, *indices)
    for op, low, high in (("le", domain.low, domain.high), ("lt", domain.above, domain.below)):
        if low is not None:
            yield "lower", over("forall", indices, Node(op, numeral(low), entry))
        if high is not None:
            yield "upper", over("forall", indices, Node(op, entry, numeral(high)))
    if isinstance(domain, Distribution):
        total = Node("Eq", Node("sum", indices[-1], entry), numeral(1), data="real")
        yield "sum", over("forall", indices[:-1], total)


def statement(function: Callable[..., Any], source: tuple[Path, str] | None = None) -> Statement:
    """The statement of a claim. Give its `source` if it cannot be imported by name."""
    sizes: dict[int | str, Node] = {}
    variables, goal = [], Goal(text="left ≤ right")
    for name, parameter in inspect.signature(function, eval_str=True).parameters.items():
        if not isinstance(domain := parameter.annotation, Real):
            raise InputError(
                f"annotate {name} with a Real, Distribution or Stochastic of harness.hunt.claims"
            )
        for axis in domain.axes:
            sizes.setdefault(
                axis, variable(axis, Node("type")) if isinstance(axis, str) else numeral(axis)
            )
        axes, type_ = [Node("fin", sizes[axis]) for axis in domain.axes], Node("real", data="Rat")
        for axis_type in reversed(axes):
            type_ = Node("fun", axis_type, type_)
        variables.append(x := variable(name, type_))
        for side, condition in _conditions(x, axes, domain):
            goal = goal.assuming(f"{name}.{side}", f"the range of {name}", condition)
    call = Node("python", *variables, data=_Call(source or function))
    left, right, condition = (Node("part", call, data=i) for i in range(3))
    goal = goal.assuming("condition", "the third item", condition)
    types = [size for size in sizes.values() if size.op == "var"]
    # An axis has at least one entry, as NumPy's reductions need.
    for size in types:
        goal = goal.assuming(size.data, "", Node("lt", numeral(0), size, data="whole"))
    goal = replace(goal, variables=(*types, *variables), conclusion=Node("le", left, right))
    line = getattr(getattr(function, "__code__", None), "co_firstlineno", None)
    return Statement(function.__name__, (goal,), line=line)


_FILES: dict[tuple[Path, int], dict[str, Any]] = {}


def _load(file: Path, name: str) -> Any:
    try:
        key = file.resolve(), file.stat().st_mtime_ns
        if key not in _FILES:
            if (
                str(key[0].parent) not in sys.path
            ):  # As for a script, its neighbours can be imported.
                sys.path.insert(0, str(key[0].parent))
            _FILES[key] = runpy.run_path(str(file))
    except Exception as error:
        raise InputError(f"cannot run {file}: {error}") from None
    if not callable(_FILES[key].get(name)):
        raise InputError(f"{file} has no function {name}")
    return _FILES[key][name]


def from_file(file: Path, name: str) -> Statement:
    """The claim `name` of a Python file, which is run."""
    return statement(_load(file, name), (file.resolve(), name))
