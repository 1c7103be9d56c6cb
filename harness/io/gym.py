"""The keys of an MDP, from a Gymnasium environment that has a table of transitions."""

from fractions import Fraction
from typing import Any

import numpy as np

from harness.errors import InputError

#: A float this near to a fraction with a denominator up to `_DENOMINATOR` stands for it.
_NEARNESS, _DENOMINATOR = 1e-15, 10_000


def _intended(p: float) -> str:
    simple = Fraction(p).limit_denominator(_DENOMINATOR)
    return str(simple if abs(simple - p) < _NEARNESS else p)


def _terminal_states(table: Any, starts: list[int]) -> set[int]:
    """The states that a terminated step leads to, and in which no episode can go on."""
    live, waiting = set(starts), list(starts)
    while waiting:
        for outcomes in table[waiting.pop()].values():
            found = {t for p, t, _, ends in outcomes if p and not ends} - live
            live |= found
            waiting += found
    steps = (step for s in table for outcomes in table[s].values() for step in outcomes)
    return {t for _, t, _, ends in steps if ends} - live


def read(name: str, arguments: dict[str, Any]) -> dict[str, Any]:
    """The `table` of `gymnasium.make(name, **arguments)`, with any `init` and `time_limit`."""
    try:
        import gymnasium
    except ImportError:
        raise InputError("gym: sources need Gymnasium: pip install 'formal-rl[gym]'") from None
    if ":" in name:  # Gymnasium would import the module before the colon.
        raise InputError(f"gym:{name} is not the name of a registered environment")
    try:
        environment = gymnasium.make(name, **arguments)
    except Exception as error:  # An environment may refuse its arguments in any way.
        raise InputError(f"gym:{name}: {type(error).__name__}: {error}") from None
    if (table := getattr(environment.unwrapped, "P", None)) is None:
        raise InputError(f"gym:{name} has no table of transitions")
    if getattr(environment.unwrapped, "fickle_passenger", False):
        raise InputError(f"gym:{name}: its table of transitions leaves out fickle_passenger")
    keys: dict[str, Any] = {}
    terminal: set[int] = set()
    if (init := getattr(environment.unwrapped, "initial_state_distrib", None)) is not None:
        keys["init"] = list(map(_intended, init))
        terminal = _terminal_states(table, np.flatnonzero(init).tolist())
    if environment.spec and environment.spec.max_episode_steps:
        keys["time_limit"] = environment.spec.max_episode_steps

    def outcomes(s: int, a: int) -> list[list[Any]]:
        listed = [(1, s, 0, True)] if s in terminal else table[s][a]
        return [[_intended(p), *rest] for p, *rest in listed]

    keys["table"] = [[outcomes(s, a) for a in range(len(table[s]))] for s in range(len(table))]
    return keys
