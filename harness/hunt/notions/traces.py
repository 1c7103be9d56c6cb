"""Balls that remember how they were computed, so that equal ones can be known to be equal.

Each root, exponential or logarithm is an unknown, and a *traced* ball carries the rational function
of those unknowns that it is. If the function comes to a constant, the result is that rational. So
a softmax sums to exactly 1, and the two indices of a tie in UCB differ by exactly 0.
"""

import operator
from collections.abc import Callable, Hashable
from typing import Any, NamedTuple

from flint import arb, fmpq, fmpq_mpoly_ctx

#: The most unknowns of one evaluation, and the most terms of a function that is kept.
_UNKNOWNS, _TERMS = 256, 64
_POLYNOMIALS: Any = fmpq_mpoly_ctx.get(("u", _UNKNOWNS), "lex")


class _Form(NamedTuple):
    """A quotient of two polynomials in lowest terms."""

    above: Any
    below: Any

    @classmethod
    def reduced(cls, above: Any, below: Any) -> "_Form":
        common = above.gcd(below)
        common *= (below / common).leading_coefficient()
        return cls(above / common, below / common)


def _form(x: Any) -> _Form | None:
    if isinstance(x, fmpq | int):
        return _Form(_POLYNOMIALS.constant(x), _POLYNOMIALS.constant(1))
    return x.form if isinstance(x, Traced) else None


_COMBINE: dict[Any, Callable[[_Form, _Form], tuple[Any, Any]]] = {
    operator.add: lambda a, b: (a.above * b.below + b.above * a.below, a.below * b.below),
    operator.sub: lambda a, b: (a.above * b.below - b.above * a.below, a.below * b.below),
    operator.mul: lambda a, b: (a.above * b.above, a.below * b.below),
    operator.truediv: lambda a, b: (a.above * b.below, a.below * b.above),
}


def _plain(x: Any) -> Any:
    return arb(x) if isinstance(x, Traced) else x


def _operate(op: Any, x: Any, y: Any) -> Any:
    ball, a, b = op(_plain(x), _plain(y)), _form(x), _form(y)
    if a is None or b is None or not ball.is_finite():
        return ball
    form = _Form.reduced(*_COMBINE[op](a, b))
    if form.above.is_constant() and form.below.is_constant():
        return fmpq(0) if form.above.is_zero() else form.above.leading_coefficient()
    return Traced.of(ball, form) if len(form.above) + len(form.below) <= _TERMS else ball


def _methods(op: Any) -> tuple[Any, Any]:
    def forward(x: Any, y: Any) -> Any:
        return _operate(op, x, y) if isinstance(y, arb | fmpq | int) else NotImplemented

    return forward, lambda x, y: _operate(op, y, x)


class Traced(arb):
    """A ball with the function of the unknowns that it encloses."""

    form: _Form

    @classmethod
    def of(cls, ball: arb, form: _Form) -> "Traced":
        traced = cls(ball)
        traced.form = form
        return traced

    __add__, __radd__ = _methods(operator.add)
    __sub__, __rsub__ = _methods(operator.sub)
    __mul__, __rmul__ = _methods(operator.mul)
    __truediv__, __rtruediv__ = _methods(operator.truediv)

    def __neg__(self) -> Any:
        return 0 - self

    def __abs__(self) -> Any:
        return self if self >= 0 else -self if self <= 0 else abs(arb(self))


class Tracer:
    """Makes the unknowns of one evaluation."""

    def __init__(self) -> None:
        self._unknowns: dict[Hashable, tuple[Any, Any]] = {}

    def named(self, op: str, made: Any, *operands: Any) -> Any:
        """The result of an operation, as an unknown if it is a ball that is not traced.

        The same operation on the same numbers gives the same unknown.
        """
        if type(made) is not arb or not made.is_finite():
            return made
        if not all(isinstance(x, arb | fmpq) for x in operands):
            return made
        key = op, *(str(_form(x) or id(x)) for x in operands)
        if key not in self._unknowns and len(self._unknowns) < _UNKNOWNS:
            unknown = _Form(_POLYNOMIALS.gen(len(self._unknowns)), _POLYNOMIALS.constant(1))
            # The operands are kept, so that no other ball can take the id of one.
            self._unknowns[key] = Traced.of(made, unknown), operands
        return self._unknowns.get(key, (made,))[0]
