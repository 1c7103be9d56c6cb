"""Turn the keys of a source into checked arrays of floats or of rationals."""

import difflib
import math
import re
import reprlib
import unicodedata
from collections.abc import Collection
from decimal import Decimal
from fractions import Fraction
from typing import Any

import numpy as np

from harness.arithmetic import Array, Numbers, floats, is_sparse, to_flint
from harness.errors import InputError
from harness.io import limits
from harness.numerics import checks, sparse

#: The version of the file format that this release writes and the newest that it reads.
FORMAT = 1
_ZERO = re.compile(r"[-+]?[0.]+([eE][-+]?\d+)?")
_WHOLE = re.compile(r"[-+]?\d{1,20}\.0*|[-+]?\d{1,20},0{1,2}|[-+]?\d(\.\d+)?[eE]\+\d\d")
_ALWAYS = ("description", "format", "state_names")
FLAGS = {"true": True, "1": True, "yes": True, "false": False, "0": False, "no": False}
#: Text output shows this many digits, so an error in any of them is a wrong answer.
_PRINTED_DIGITS = 6
_RANGE = f"a number must be 0, or from {limits.SMALLEST} to {limits.LARGEST} in size"


def is_list(value: Any) -> bool:
    """Whether a value read from a source is a list or an array."""
    return isinstance(value, list | tuple | np.ndarray)


def label(value: Any) -> str:
    """A name as it is compared: without spaces or quotes around it, and `3` for `3.0`."""
    name = unicodedata.normalize("NFKC", str(value)).strip().strip('"')
    if _WHOLE.fullmatch(name) and (whole := Decimal(name.replace(",", "."))) == int(whole):
        return str(int(whole))
    return name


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
    """The keys of one model. A key outside `known` is an error.

    With `normalise`, a distribution that was rounded for print is divided by its sum.
    """

    def __init__(
        self,
        keys: dict[str, Any],
        known: Collection[str],
        exact: bool,
        exact_states: int = limits.EXACT_STATES,
        normalise: bool = False,
    ) -> None:
        self.keys, self.exact, self._normalise = dict(keys), exact, normalise
        #: The keys that were normalised, and whether `sure` has dropped a printed digit.
        self.normalised: set[str] = set()
        self.lost_digits = False
        self.most_states = exact_states if exact else limits.STATES
        if self.integer("format", 1, 10**6, default=FORMAT) > FORMAT:
            raise InputError(f"format is {keys['format']}; this release reads up to {FORMAT}")
        for key in keys:
            if key not in known and key not in _ALWAYS:
                close = [k for k in known if k.lower() == key.lower()]
                close += difflib.get_close_matches(key, known, 1)
                hint = f"did you mean {close[0]!r}? " if close else ""
                raise InputError(f"unknown key {key!r}; {hint}The keys are {', '.join(known)}")

    def get(self, key: str, default: Any = None) -> Any:
        """A key that may be absent."""
        return self.keys.get(key, default)

    def __contains__(self, key: str) -> bool:
        return key in self.keys

    def __getitem__(self, key: str) -> Any:
        if key not in self.keys:
            raise InputError(f"the key {key!r} is missing; add it, or pass --set {key}=VALUE")
        return self.keys[key]

    def convert(self, numbers: Numbers) -> Array:
        """`Fraction`s as the kind of number that was asked for."""
        return to_flint(numbers) if self.exact else np.asarray(numbers, dtype=float)

    def sure(self, x: Array, error: Array | float) -> Array:
        """A result without the digits that a rounding `error` of this size may have spoilt."""
        if self.exact:
            return x
        x, error = np.broadcast_arrays(x, error)
        spoilt = (np.abs(x) < error * 10**_PRINTED_DIGITS) & ((x != 0) | (x.ndim == 0))
        if not spoilt.any():
            return x[()]
        self.lost_digits = True
        unit = 10 ** np.ceil(np.log10(2 * np.where(spoilt, error, 1)))
        return np.where(spoilt, np.round(x / unit) * unit + 0.0, x)[()]  # Adding 0 turns -0 to 0.

    def stays_sparse(self, key: str) -> bool:
        """Whether a matrix is sparse and large. A small sparse one is made dense."""
        value = self[key]
        if not is_sparse(value):
            if self.exact or not is_list(value) or len(value) <= limits.STATES:
                return False
            first = value[0][0] if is_list(value[0]) and len(value[0]) else value[0]
            return isinstance(first, dict)
        limits.at_most(f"the number of rows in {key}", max(value.shape), limits.SPARSE_STATES)
        n = value.shape[-1]
        if n > limits.SMALL_SPARSE_STATES and not self.exact:
            return True
        limits.at_most(f"the number of states in {key}", n, self.most_states)
        limits.at_most(f"the number of entries in {key}", math.prod(value.shape), limits.ENTRIES)
        self.keys[key] = value.toarray()
        return False

    def sparse_rows(self, key: str) -> sparse.Matrix:
        """A sparse matrix of distributions, given as one or as rows `{index: number}`.

        Rows that are nested by state and action are stacked.
        """
        from scipy.sparse import coo_array

        value = self[key]
        if not is_sparse(value):
            n, nested = self.length(key), is_list(value[0])
            rows = {f"{key}[{s}]": row for s, row in enumerate(value)}
            if nested:
                m = len(value[0])
                rows = {f"{k}[{a}]": x for k in rows for a, x in enumerate(entries(k, rows[k], m))}
            cells = [
                (i, t, float(number(f"{name}[{t}]", x)))
                for i, (name, row) in enumerate(rows.items())
                for t, x in _indexed(name, row, n).items()
            ]
            s, t, p = np.reshape(cells, (-1, 3)).T
            value = coo_array((p, (s.astype(int), t.astype(int))), shape=(len(rows), n))
        return self.checked(key, value)

    def checked(self, key: str, x: Array | sparse.Matrix) -> Array:
        """`x`, whose last axis must hold distributions; normalised if needed and allowed."""
        try:
            if is_sparse(x):
                return sparse.distributions(key, x)
            checks.distributions(key, x)
            return x
        except checks.LooksRounded as error:
            if not self._normalise:
                raise InputError(f"{error}, or pass --normalise to divide by the sum") from None
        self.normalised.add(key.partition("[")[0])
        sums = np.asarray(x.sum(axis=-1)).reshape(*x.shape[:-1], 1)
        return sparse.distributions(key, x / sums) if is_sparse(x) else x / sums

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
        limits.at_most(what, self.length(key), self.most_states)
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
        value = self[key]
        if is_sparse(value) and math.prod(value.shape) == math.prod(shape):
            value = value.toarray()
        if isinstance(value, np.ndarray) and len(shape) == 1 and value.shape == (*shape, 1):
            value = value[:, 0]  # Matrix Market has no vectors.
        return self._array(key, value, shape)

    def distributions(self, key: str, *shape: int) -> Array:
        """An array whose innermost lists are probability distributions."""
        return self.checked(key, self.array(key, *shape))

    def law(self, name: str, value: Any, names: dict[str, int]) -> Array:
        """A distribution on the `names`: a list, `{name: number}`, or the one name that is sure."""
        if not is_list(value):
            given = value if isinstance(value, dict) else {value: "1"}
            for key in given:
                if label(key) not in names:
                    raise InputError(
                        f"{name} has {key!r}; expected one of {reprlib.repr([*names])}"
                    )
            value = {names[label(key)]: x for key, x in given.items()}
        return self.checked(name, self._array(name, value, (len(names),)))

    def policy(self, key: str, states: int, actions: int) -> Array:
        """A policy as a matrix, given as one or as an action for each state."""
        self.length(key)
        if is_list(self[key][0]) or isinstance(self[key][0], dict):
            return self.distributions(key, states, actions)
        chosen = self.array(key, states)
        taken = floats(chosen)[:, None] == np.arange(actions)
        expected = f"expected a whole number from 0 to {actions - 1}"
        checks.require(key, chosen, taken.any(axis=-1), expected)
        return self.convert(taken.astype(int))

    def _array(self, name: str, value: Any, shape: tuple[int, ...]) -> Array:
        if not shape:
            return self.convert(number(name, value))
        if len(shape) == 1 and isinstance(value, dict):
            given = _indexed(name, value, shape[0])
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


def _indexed(name: str, row: Any, size: int) -> dict[int, Any]:
    """The entries of a list, or of `{index: number}`, by their indices."""
    if not isinstance(row, dict):
        return dict(enumerate(entries(name, row, size)))
    given = {integer(f"an index of {name}", i, 0, size - 1): row[i] for i in row}
    if len(given) < len(row):
        raise InputError(f"{name} gives an index twice: {reprlib.repr(list(row))}")
    return given


def entries(name: str, value: Any, size: int | None = None) -> Any:
    """A value that must be a list, of this size if one is given."""
    if not is_list(value):
        raise InputError(f"{name} is {reprlib.repr(value)}; expected a list")
    if size is not None and len(value) != size:
        raise InputError(f"{name} has {len(value)} entries; expected {size}")
    return value
