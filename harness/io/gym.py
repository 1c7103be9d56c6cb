"""An MDP from a table of transitions, such as a Gymnasium environment has."""

from collections.abc import Callable, Iterator
from fractions import Fraction
from typing import Any, NamedTuple, Self

import numpy as np

from harness.arithmetic import Array, Numbers, divide, totals
from harness.errors import InputError
from harness.io.fields import FLAGS, entries, integer, number
from harness.numerics import checks, sparse

#: A float this near to a fraction with a denominator up to `_DENOMINATOR` stands for it.
_NEARNESS, _DENOMINATOR = 1e-15, 10_000


def _listed(table: Any, actions: int) -> Iterator[tuple[int, int, Fraction, Fraction]]:
    """Each outcome's pair, next state, probability and reward. An end leads to one more state."""
    n = len(table)
    for s, row in enumerate(table):
        for a, outcomes in enumerate(entries(f"table[{s}]", row, actions)):
            for i, outcome in enumerate(entries(f"table[{s}][{a}]", outcomes)):
                name = checks.entry("table", (s, a, i))
                p, t, reward, ends = entries(name, outcome, 4)
                p, t = number(f"{name}[0]", p), integer(f"{name}[1]", t, 0, n - 1)
                checks.require(f"{name}[0]", p, p >= 0, "a probability cannot be negative")
                if (flag := FLAGS.get(str(ends).lower())) is None:
                    raise InputError(f"{name}[3] is {ends!r}; expected true or false")
                yield s * actions + a, n if flag and p else t, p, number(f"{name}[2]", reward)


class Outcomes(NamedTuple):
    """The outcomes of a table, each with its pair `s * actions + a`.

    If some step terminates, it leads to an added last state, which absorbs and pays 0.
    """

    states: int
    actions: int
    pair: Array
    following: Array
    probability: Array
    reward: Array

    @classmethod
    def of(cls, table: Any, actions: int, convert: Callable[[Numbers], Array]) -> Self:
        """Read the lists `table[s][a]` of `[probability, next state, reward, terminated]`.

        `convert` turns `Fraction`s into the kind of number that is wanted.
        """
        n = len(table)
        if not (listed := list(_listed(table, actions))):
            raise InputError("table holds no outcomes")
        if ends := any(t == n for _, t, _, _ in listed):
            listed += [(n * actions + a, n, Fraction(1), Fraction(0)) for a in range(actions)]
        pair, t, p, reward = zip(*listed, strict=True)
        return cls(n + ends, actions, np.array(pair), np.array(t), convert(p), convert(reward))

    def kernel(self) -> Array:
        """The probabilities (n, m, n). Repeated outcomes add."""
        n, m = self.states, self.actions
        return totals(self.pair * n + self.following, self.probability, n * m * n).reshape(n, m, n)

    def sparse_kernel(self) -> sparse.Matrix:
        """The same as a sparse matrix, with a row for each pair."""
        from scipy.sparse import coo_array

        shape = self.states * self.actions, self.states
        return coo_array((self.probability, (self.pair, self.following)), shape=shape)

    def mean_rewards(self) -> Array:
        """The mean reward of each pair (n, m)."""
        pairs, p = self.states * self.actions, self.probability
        means = divide(totals(self.pair, p * self.reward, pairs), totals(self.pair, p, pairs))
        return means.reshape(self.states, self.actions)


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
    return keys_of(environment, f"gym:{name}")


def keys_of(environment: Any, name: str | None = None) -> dict[str, Any]:
    """The same keys for an environment that is already made. Messages call it `name`."""
    name, inner = name or str(environment), getattr(environment, "unwrapped", None)
    if (table := getattr(inner, "P", None)) is None:
        raise InputError(f"{name} has no table of transitions")
    if getattr(inner, "fickle_passenger", False):
        raise InputError(f"{name}: its table of transitions leaves out fickle_passenger")
    keys: dict[str, Any] = {}
    terminal: set[int] = set()
    if (init := getattr(inner, "initial_state_distrib", None)) is not None:
        keys["init"] = list(map(_intended, init))
        terminal = _terminal_states(table, np.flatnonzero(init).tolist())
    if (spec := getattr(environment, "spec", None)) and spec.max_episode_steps:
        keys["time_limit"] = spec.max_episode_steps

    def outcomes(s: int, a: int) -> list[list[Any]]:
        listed = [(1, s, 0, True)] if s in terminal else table[s][a]
        return [[_intended(p), *rest] for p, *rest in listed]

    keys["table"] = [[outcomes(s, a) for a in range(len(table[s]))] for s in range(len(table))]
    return keys
