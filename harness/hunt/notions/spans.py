"""Intervals of rationals whose ends may be open or infinite.

A statement about all natural numbers is checked case by case up to some `n`, and then once more
with the span `[n, ∞)` in place of the number. Like a ball, a span compares as true only if the
comparison holds of every number in it.
"""

import math
from dataclasses import dataclass
from typing import Any, NamedTuple

from flint import arb, fmpq


class End(NamedTuple):
    """An end of a span: a rational or an infinite float, and whether the span holds it."""

    at: Any
    closed: bool = True

    @property
    def infinite(self) -> bool:
        return isinstance(self.at, float)

    def __neg__(self) -> "End":
        return End(-self.at, self.closed)


_BELOW, _ABOVE = End(-math.inf, False), End(math.inf, False)


def _place(end: End) -> tuple[float, Any]:
    """A key that orders ends, since flint does not compare a rational with a float."""
    return (end.at, 0) if end.infinite else (0, end.at)


def _sign(end: End) -> int:
    return int(end.at > 0) - int(end.at < 0)


def _add(a: End, b: End) -> End:
    return a if a.infinite else b if b.infinite else End(a.at + b.at, a.closed and b.closed)


def _multiply(a: End, b: End) -> End:
    if not (_sign(a) and _sign(b)):
        return End(fmpq(0), any(end.closed and not _sign(end) for end in (a, b)))
    if a.infinite or b.infinite:
        return _ABOVE if _sign(a) == _sign(b) else _BELOW
    return End(a.at * b.at, a.closed and b.closed)


def _invert(end: End) -> End:
    """The inverse of an end of a positive span."""
    if end.infinite:
        return End(fmpq(0), False)
    return End(1 / end.at, end.closed) if _sign(end) else _ABOVE


def _rational(x: arb) -> fmpq:
    mantissa, exponent = x.man_exp()
    return fmpq(mantissa) * fmpq(2) ** int(exponent)


@dataclass(frozen=True, eq=False)
class Span:
    """The numbers between two ends."""

    low: End
    high: End

    @classmethod
    def of(cls, x: Any) -> "Span":
        """A span that holds a rational, a ball or a span."""
        if isinstance(x, Span):
            return x
        if not isinstance(x, arb):
            return cls(End(fmpq(x)), End(fmpq(x)))
        # Far outside the range of floats, the ends would be very long fractions.
        if not (x == 0 or 1e-300 < float(x.abs_upper()) < 1e300):
            return EVERYTHING
        return cls(End(_rational(x.lower())), End(_rational(x.upper())))

    @classmethod
    def starting(cls, low: Any, closed: bool = True) -> "Span":
        """The numbers from the rational `low` on."""
        return cls(End(fmpq(low), closed), _ABOVE)

    @classmethod
    def around(cls, *ends: End) -> "Span":
        """The least span that reaches all these ends."""
        low = min(ends, key=lambda end: (_place(end), not end.closed))
        return cls(low, max(ends, key=lambda end: (_place(end), end.closed)))

    def hull(self, other: Any) -> "Span":
        """The least span that holds both."""
        other = Span.of(other)
        return Span.around(self.low, self.high, other.low, other.high)

    def holds(self, other: Any) -> bool:
        """Whether all of `other` lies in this span."""
        both = self.hull(other)
        return _same(both.low, self.low) and _same(both.high, self.high)

    def widened(self, other: Any) -> "Span":
        """A span that holds both. An end that has to move goes on to -1, 0, 1 or infinity."""
        both = self.hull(other)
        return Span(-(-self)._stop_above(-both), self._stop_above(both))

    def _stop_above(self, other: "Span") -> End:
        stops = [self.high, End(fmpq(-1)), End(fmpq(0), False), End(fmpq(0)), End(fmpq(1)), _ABOVE]
        return next(end for end in stops if _same(Span.around(other.high, end).high, end))

    def larger(self, other: Any) -> "Span":
        """The maximum of the two."""
        other = Span.of(other)
        low = max(self.low, other.low, key=lambda end: (_place(end), not end.closed))
        return Span(low, self.hull(other).high)

    def increasing(self, function: Any, below: End) -> "Span":
        """The image under an increasing function that is unbounded, and tends to `below` at -∞."""
        low = below if self.low.infinite else Span.of(function(self.low.at)).low
        high = _ABOVE if self.high.infinite else Span.of(function(self.high.at)).high
        return Span(low, high)

    def exp(self) -> "Span":
        """The exponential."""
        above_zero = End(fmpq(0), False)
        image = self.increasing(lambda x: arb(x).exp(), above_zero)
        return image if image > 0 else Span(above_zero, image.high)

    def __neg__(self) -> "Span":
        return Span(-self.high, -self.low)

    def __abs__(self) -> "Span":
        return self.larger(-self).larger(0)

    def __add__(self, other: Any) -> "Span":
        other = Span.of(other)
        return Span(_add(self.low, other.low), _add(self.high, other.high))

    def __sub__(self, other: Any) -> "Span":
        return self + -Span.of(other)

    def __rsub__(self, other: Any) -> "Span":
        return -self + other

    def __mul__(self, other: Any) -> "Span":
        other = Span.of(other)
        corners = [_multiply(a, b) for a in (self.low, self.high) for b in (other.low, other.high)]
        product = Span.around(*corners)
        return product.hull(0) if self.holds(0) or other.holds(0) else product

    def inverse(self) -> "Span":
        """The inverse, which is 0 at 0."""
        if self > 0:
            return Span(_invert(self.high), _invert(self.low))
        if self >= 0:
            return Span.starting(0)
        return -(-self).inverse() if self <= 0 else EVERYTHING

    def __truediv__(self, other: Any) -> "Span":
        return self * Span.of(other).inverse()

    def __rtruediv__(self, other: Any) -> "Span":
        return self.inverse() * other

    __radd__, __rmul__ = __add__, __mul__

    def __le__(self, other: Any) -> bool:
        return _sign((self - other).high) <= 0

    def __lt__(self, other: Any) -> bool:
        high = (self - other).high
        return _sign(high) < 0 or (_sign(high) == 0 and not high.closed)

    def __ge__(self, other: Any) -> bool:
        return Span.of(other) <= self

    def __gt__(self, other: Any) -> bool:
        return Span.of(other) < self

    def __eq__(self, other: object) -> bool:
        return self <= other and self >= other

    def __ne__(self, other: object) -> bool:
        return self < other or self > other

    __hash__ = object.__hash__


def _same(a: End, b: End) -> bool:
    return _place(a) == _place(b) and a.closed == b.closed


EVERYTHING = Span(_BELOW, _ABOVE)
