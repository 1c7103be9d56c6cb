"""Turn the keys of a source into checked arrays of floats or of rationals."""

import difflib
import math
import re
import reprlib
from collections.abc import Collection
from decimal import Decimal
from fractions import Fraction
from typing import Any

import numpy as np

from harness.arithmetic import Array, to_flint
from harness.errors import InputError
from harness.io import limits
from harness.numerics import checks

#: The version of the file format that this release writes and the newest that it reads.
FORMAT = 1
_ZERO = re.compile(r"[-+]?[0.]+([eE][-+]?\d+)?")
_ALWAYS = ("description", "format")
_RANGE = f"a number must be 0, or from {limits.SMALLEST} to {limits.LARGEST} in size"


def is_list(value: Any) -> bool:
    """Whether a value read from a source is a list or an array."""
    return isinstance(value, list | tuple | np.ndarray)


def _rational(numeral: str) -> Fraction:
    if numeral.endswith("%"):
        return _rational(numeral.removesuffix("%").rstrip("%")) / 100
    if "/" in numeral:
        top, bottom = numeral.split("/")
        return Fraction(int(top), int(bottom))
    number = Decimal(numeral)
    if number and abs(number.adjusted()) > limits.DIGITS:
        raise OverflowError
    return Fraction(number) if number else Fraction(0)


def number(name: str, value: Any) -> Fraction:
    """A decimal, a fraction or a percentage, exactly."""
    numeral = str(value).strip().replace("−", "-")
    limits.at_most(f"the length of {name}", len(numeral), 2 * limits.DIGITS)
    try:
        result = _rational(numeral)
        if not result or limits.SMALLEST <= abs(float(result)) <= limits.LARGEST:
            return result
    except OverflowError:
        pass
    except (ValueError, ArithmeticError):
        raise InputError(
            f'{name} is {reprlib.repr(value)}; expected a number such as 0.25 or "1/4"'
        ) from None
    raise InputError(f"{name} is {reprlib.repr(numeral)}; {_RANGE}")


def integer(name: str, value: Any, least: int, most: int) -> int:
    """A whole number in a range."""
    result = number(name, value)
    if result.denominator != 1 or not least <= result <= most:
        raise InputError(f"{name} is {value}; expected a whole number from {least} to {most:,}")
    return int(result)


def _plain_floats(value: Any, shape: tuple[int, ...]) -> Array | None:
    """Ordinary decimals, converted at once; `None` if any entry needs a closer look."""
    try:
        if isinstance(value, np.ndarray):
            cells, plain = value, value.dtype == np.float64 or value.dtype.kind in "iu"
        else:
            cells = np.array(value, dtype=object)
            plain = set(map(type, cells.flat)) == {str}
        if not plain or cells.shape != shape:
            return None
        values = cells.astype(float)
    except ValueError:
        return None
    ordinary = (abs(values) >= limits.SMALLEST) & (abs(values) <= limits.LARGEST)
    others = set(cells[~ordinary].tolist())
    return values if all(_ZERO.fullmatch(str(cell)) for cell in others) else None


class Fields:
    """The keys of one model. A key outside `known` is an error."""

    def __init__(
        self,
        keys: dict[str, Any],
        known: Collection[str],
        exact: bool,
        exact_states: int = limits.EXACT_STATES,
    ) -> None:
        self.keys, self.exact = keys, exact
        self._most_states = exact_states if exact else limits.STATES
        if self.integer("format", 1, 10**6, default=FORMAT) > FORMAT:
            raise InputError(f"format is {keys['format']}; this release reads up to {FORMAT}")
        for key in keys:
            if key not in known and key not in _ALWAYS:
                close = [k for k in known if k.lower() == key.lower()]
                close += difflib.get_close_matches(key, known, 1)
                hint = f"did you mean {close[0]!r}? " if close else ""
                raise InputError(f"unknown key {key!r}; {hint}The keys are {', '.join(known)}")

    def __contains__(self, key: str) -> bool:
        return key in self.keys

    def __getitem__(self, key: str) -> Any:
        if key not in self.keys:
            raise InputError(f"the key {key!r} is missing; add it, or pass --set {key}=VALUE")
        return self.keys[key]

    def convert(self, numbers: Array) -> Array:
        """`Fraction`s as the kind of number that was asked for."""
        return to_flint(numbers) if self.exact else np.asarray(numbers, dtype=float)

    def length(self, key: str, depth: int = 0) -> int:
        """The length of a list, or of its first entry at some depth."""
        value = self[key]
        for level in range(depth + 1):
            if not is_list(value) or not len(value):
                name = checks.entry(key, [0] * level)
                raise InputError(f"{name} is {reprlib.repr(value)}; expected a list, not empty")
            size, value = len(value), value[0]
        return size

    def states(self, key: str) -> int:
        """The length of a list with an entry for each state."""
        what = f"the number of states in {key}" + " with --exact" * self.exact
        limits.at_most(what, self.length(key), self._most_states)
        return self.length(key)

    def integer(self, key: str, least: int, most: int, default: int | None = None) -> int:
        """A whole number in a range."""
        if key not in self and default is not None:
            return default
        return integer(key, self[key], least, most)

    def seed(self) -> int:
        """The seed of whatever is random; 0 unless it is given."""
        return self.integer("seed", 0, 2**64, default=0)

    def scalar(self, key: str) -> Array:
        """One number."""
        return self.array(key)[()]

    def array(self, key: str, *shape: int) -> Array:
        """An array of this shape. An innermost list may be given as `{index: number}`."""
        limits.at_most(f"the number of entries in {key}", math.prod(shape), limits.ENTRIES)
        return self._array(key, self[key], shape)

    def distributions(self, key: str, *shape: int) -> Array:
        """An array whose innermost lists are probability distributions."""
        array = self.array(key, *shape)
        checks.distributions(key, array)
        return array

    def policy(self, key: str, states: int, actions: int) -> Array:
        """A policy as a matrix, given as one or as an action for each state."""
        self.length(key)
        if is_list(self[key][0]) or isinstance(self[key][0], dict):
            return self.distributions(key, states, actions)
        chosen = [
            integer(f"{key}[{s}]", a, 0, actions - 1)
            for s, a in enumerate(entries(key, self[key], states))
        ]
        return self.convert((np.array(chosen)[:, None] == np.arange(actions)).astype(int))

    def _array(self, name: str, value: Any, shape: tuple[int, ...]) -> Array:
        if not shape:
            return self.convert(number(name, value))
        if len(shape) == 1 and isinstance(value, dict):
            given = {integer(f"an index of {name}", i, 0, shape[0] - 1): value[i] for i in value}
            if len(given) < len(value):
                raise InputError(f"{name} gives an index twice: {reprlib.repr(list(value))}")
            value = [given.get(i, "0") for i in range(shape[0])]
        value = entries(name, value, shape[0])
        if not self.exact and (converted := _plain_floats(value, shape)) is not None:
            return converted
        if len(shape) > 1:
            return np.array(
                [self._array(f"{name}[{i}]", v, shape[1:]) for i, v in enumerate(value)]
            )
        return self.convert(
            [
                0 if isinstance(v, str) and v == "0" else number(f"{name}[{i}]", v)
                for i, v in enumerate(value)
            ]
        )


def entries(name: str, value: Any, size: int | None = None) -> Any:
    """A value that must be a list, of this size if one is given."""
    if not is_list(value):
        raise InputError(f"{name} is {reprlib.repr(value)}; expected a list")
    if size is not None and len(value) != size:
        raise InputError(f"{name} has {len(value)} entries; expected {size}")
    return value
