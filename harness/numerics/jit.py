"""Compile a loop with Numba, once a process has done enough of its work to repay the import."""

import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from functools import cache, cached_property
from pathlib import Path
from types import FunctionType
from typing import Any

import numpy as np

from harness import arithmetic
from harness.arithmetic import Array

#: About how many seconds it takes to load a compiled loop: with Numba, and once Numba is there.
FIRST_LOAD, LATER_LOAD = 0.25, 0.01
#: The bytes of a cache line, and of the widest vector.
CACHE_LINE = 64
_REPEATABLE = ContextVar("repeatable", default=False)


def aligned(x: Array) -> Array:
    """A copy of `x` that starts on a cache line, so that no vector straddles two."""
    spare = np.empty(x.size + CACHE_LINE // x.itemsize, x.dtype)
    copy = spare[-spare.ctypes.data % CACHE_LINE // x.itemsize :][: x.size].reshape(x.shape)
    copy[...] = x
    return copy


@contextmanager
def repeatable() -> Iterator[None]:
    """Choose each loop's form by its job alone, so that rounding is the same in every process."""
    token = _REPEATABLE.set(True)
    try:
        yield
    finally:
        _REPEATABLE.reset(token)


@cache
def _numba() -> Any:
    """Numba, taught the float versions of the generic arithmetic."""
    import math

    import numba
    from numba import extending

    overload: Any = extending.overload
    overload(arithmetic.sqrt)(lambda x: lambda x: math.sqrt(x))
    overload(arithmetic.maximum)(lambda x, y: lambda x, y: max(x, y))
    overload(arithmetic.divide)(lambda x, y: lambda x, y: x / y if y else 0.0)
    return numba


@cache
def _inline(helper: Callable[..., Any]) -> None:
    _numba().extending.register_jitable(forceinline=True, error_model="numpy")(helper)


def _fingerprint(*functions: Callable[..., Any]) -> str:
    """A digest of what compiling these functions reads: their files, this one, and constants."""
    import hashlib
    import inspect

    digest = hashlib.sha256(Path(__file__).read_bytes())
    for function in functions:
        digest.update(Path(inspect.getfile(function)).read_bytes())
        names = function.__code__.co_names
        used = [function.__globals__.get(name) for name in names]
        modules = list(filter(inspect.ismodule, used))
        used += [vars(module).get(name) for module in modules for name in names]
        constants = [x for x in used if isinstance(x, int | float | str | tuple)]
        digest.update(repr(constants).encode())
    return digest.hexdigest()[:16]


class Loop:
    """A plain Python `function`, which calls `helpers`, and its compiled form.

    `reorder` lets the compiler regroup sums and fuse them with products, which changes rounding.
    """

    def __init__(
        self, function: Callable[..., Any], *helpers: Callable[..., Any], reorder: bool = False
    ) -> None:
        self._function, self._helpers, self._seconds = function, helpers, 0.0
        self._flags = {"reassoc", "contract"} if reorder else False

    @cached_property
    def compiled(self) -> Any:
        """The function, compiled at its first call and cached on disk where that is possible."""
        for helper in self._helpers:
            _inline(helper)
        # Numba's cache watches the function's own file alone, but it is keyed by the name.
        function = FunctionType(self._function.__code__, self._function.__globals__)
        function.__qualname__ += "_" + _fingerprint(self._function, *self._helpers)
        options = {"nogil": True, "error_model": "numpy", "fastmath": self._flags}
        try:
            return _numba().njit(cache=True, **options)(function)
        except RuntimeError:  # No folder for the cache can be written.
            return _numba().njit(**options)(function)

    def repays(self, seconds: float) -> bool:
        """Count a job of about `seconds` uncompiled, and say whether to run it compiled.

        That is so from when the jobs add up to the time of loading. They are estimates, not
        timings, so that a program takes the same path on every run.
        """
        if _REPEATABLE.get():
            return seconds > FIRST_LOAD
        self._seconds += seconds
        return self._seconds > (LATER_LOAD if "numba" in sys.modules else FIRST_LOAD)

    def for_job(self, seconds: float, *, exact: bool = False) -> Any:
        """The compiled function if the job is on floats and `repays`; otherwise the plain one."""
        return self.compiled if not exact and self.repays(seconds) else self._function
