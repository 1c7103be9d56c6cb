"""What `formal-rl reproduce` runs. Each module has a `PLOT` of the `rows` of `run(seed)`."""

from collections.abc import Collection, Iterable
from typing import TypeVar

from tqdm import tqdm

_T = TypeVar("_T")


def progress(items: Collection[_T], name: str) -> Iterable[_T]:
    """The items, with a progress bar if standard error is a terminal."""
    return tqdm(items, desc=name, disable=None, leave=False)
