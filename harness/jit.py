"""Compile a loop with Numba, when a job is large enough to repay the import.

The loops are plain Python, and the same source runs uncompiled on small jobs and exact numbers.
"""

from collections.abc import Callable
from functools import cache
from typing import Any

from harness import arithmetic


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


@cache
def compiled(function: Callable[..., Any], *helpers: Callable[..., Any]) -> Any:
    """`function`, which calls `helpers`, compiled at its first call and cached on disk."""
    for helper in helpers:
        _inline(helper)
    return _numba().njit(cache=True, nogil=True, error_model="numpy")(function)
