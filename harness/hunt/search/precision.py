"""FLINT's precision belongs to the whole process, so threads take turns with it."""

import threading
from collections.abc import Iterator
from contextlib import contextmanager

from flint import ctx

_TURN = threading.RLock()


@contextmanager
def precision(bits: int) -> Iterator[None]:
    """Compute with balls of this many bits, while other threads of a worker wait."""
    with _TURN, ctx.workprec(bits):
        yield
