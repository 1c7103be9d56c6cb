"""Read a log of steps, for `eval drl`, `eval dq` and `eval chain`.

A terminal step has no future. A truncated one has: it counts if its next state is known. Without a
column of next states, each is the state in the next row of the same user and episode.
"""

from collections.abc import Mapping
from typing import Any, NamedTuple

import numpy as np

from harness.arithmetic import Array
from harness.errors import InputError
from harness.estimation.outcomes import END, renumber
from harness.io import limits
from harness.io.columns import MISSING, Columns, plain_name

#: A column of these names says that a row is not one step.
_TALLIES, _PROBABILITIES = (
    {"count", "freq", "frequency"},
    {"n", "p", "prob", "probability", "weight"},
)
#: A time limit shows as this many longest episodes, and twice as many as are one step shorter.
_AT_THE_LIMIT = 5
#: In a name of up to this many letters, such as `Aa`, case is taken to be meant.
_SYMBOL = 2


class Log(NamedTuple):
    """Steps as arrays. States and actions are places in `states` and `actions`.

    `s_next` is `END` after a terminal step. `groups` numbers the users or episodes, from the column
    `grouped_by`. `may_end` says that the log has a column for terminal steps.
    """

    s: Array
    a: Array
    r: Array
    s_next: Array
    states: list[str]
    actions: list[str]
    propensities: Array | None
    groups: Array | None
    grouped_by: str | None
    may_end: bool
    unused: list[str]
    notes: list[str]

    @property
    def steps(self) -> tuple[Array, Array, Array, Array]:
        """The states, actions, rewards and next states."""
        return self.s, self.a, self.r, self.s_next


def in_order(names: list[str]) -> list[str]:
    """Distinct names: by size if all are whole numbers, and else as they first come."""
    names, spellings = list(dict.fromkeys(names)), dict[str, str]()
    for name in names:
        other = spellings.setdefault(name.casefold().rstrip("."), name)
        if other != name and len(name) > _SYMBOL:
            raise InputError(f"{other!r} and {name!r} look like one name; spell it one way")
    return sorted(names, key=int) if all(x.removeprefix("-").isdecimal() for x in names) else names


def _coded(
    columns: Columns, needed: dict[str, Array], known: list[str] | None
) -> tuple[list[str], list[Array]]:
    """The names in some columns, and each column as places among them.

    `needed` gives each role's rows that matter. Names must be among those `known`, if any are.
    """
    read = {role: columns.labels(role) for role in needed}
    used = [
        names[i]
        for role, (names, codes) in read.items()
        for i in renumber(codes[needed[role] & (codes != MISSING)])[0]
    ]
    what, names = next(iter(needed)), in_order(used) if known is None else known
    limits.at_most(f"the number of {what}s in the log", len(names), limits.LOG_STATES)
    expected = f"pi_e has no such {what}"
    if known is None:
        expected = "a spreadsheet's error or a fraction is no name"
        names = [name for name in names if not name.startswith("#") and not _is_fraction(name)]
    elif known == list(map(str, range(len(known)))):
        expected = f"{what}s are numbered from 0 to {len(known) - 1}, unless pi_e is keyed by names"
    places, coded, unknown = {name: i for i, name in enumerate(names)}, [], len(names)
    for role, (written, codes) in read.items():
        # The two spare entries make `MISSING`, as an index, stand for itself.
        found = np.array([*(places.get(name, unknown) for name in written), MISSING, MISSING])[
            codes
        ]
        columns.refuse(role, needed[role] & (found == unknown), expected)
        coded.append(found)
    return names, coded


def _is_fraction(name: str) -> bool:
    return name.lstrip("-").startswith("0.")


def _groups(columns: Columns) -> dict[str, Array]:
    """The number of each row's user and episode, as far as the log tells two apart."""
    groups = {}
    for role in ("user", "episode"):
        if role in columns:
            names, codes = columns.labels(role)
            columns.refuse(role, codes == MISSING, f"every row needs its {role}")
            if len(names) > 1:
                groups[role] = codes
    return groups


class _Order(NamedTuple):
    """The `rows` in the order of their runs and times, and whether each of them ends a run."""

    rows: Array
    last: Array

    def ages(self, ends: Array) -> Array:
        """How many steps of its episode precede each row, given the rows that end one."""
        starts = np.append(True, (self.last | ends[self.rows])[:-1])
        index, ages = np.arange(len(starts)), np.empty(len(starts), int)
        ages[self.rows] = index - np.maximum.accumulate(index * starts)
        return ages

    def successors(self, s: Array) -> Array:
        """The state in the row after each row of its run, or `MISSING`."""
        following = np.empty_like(s)
        following[self.rows] = np.where(self.last, MISSING, np.roll(s[self.rows], -1))
        return following


def _order(size: int, groups: dict[str, Array], times: Array | None) -> _Order:
    """A run is one user's episode. A time that only falls back to its least value starts one."""
    run = np.zeros(size, int)
    for codes in groups.values():
        run = run * (codes.max() + 1) + codes
    rows = np.argsort(run, kind="stable")
    last = np.append(np.diff(run[rows]) != 0, True)
    if times is not None:
        falls = (np.diff(times[rows]) < 0) & ~last[:-1]
        if "episode" not in groups and (times[rows][1:][falls] == times.min()).all():
            last[:-1] |= falls
        else:
            rows = np.lexsort((times, run))
    return _Order(rows, last)


def _ends(columns: Columns, groups: dict[str, Array]) -> tuple[Array, Array]:
    """Which steps are terminal, and which are truncated. `done` means either."""
    terminal, truncated, done = map(columns.flags, ("terminal", "truncated", "done"))
    if "terminal" in columns:
        return terminal, (truncated | done) & ~terminal
    if done.any() and "truncated" not in columns:
        lengths = np.bincount(_order(columns.size, groups, None).ages(done)[done] + 1)
        if lengths[-1] >= max(_AT_THE_LIMIT, 2 * lengths[-2]):
            name = columns.name("done")
            raise InputError(
                f"{lengths[-1]:,} episodes are {name!r} after exactly {len(lengths) - 1} steps, as "
                "at a time limit; add a column truncated, or if they truly end there, pass "
                f'--set \'columns={{"terminal": "{name}"}}\''
            )
    return done & ~truncated, truncated


def _known_successors(
    columns: Columns, groups: dict[str, Array], coded: list[Array], terminal: Array, cut: Array
) -> tuple[Array, Array]:
    """Each row's next state, and whether the row can be used. `cut` marks the truncated steps."""
    s, logged = coded[0], "next_state" in columns
    if logged:
        s_next = coded[1]
        columns.refuse("next_state", (s_next == MISSING) & ~(terminal | cut), "expected a state")
        if not cut.any():
            return np.where(terminal, END, s_next), np.ones(len(s), bool)
        order = _order(len(s), groups, None)
        # A vector environment logs the state after the reset in place of the true next one.
        resets = (s_next[:-1] == s[1:])[cut[:-1]]
        if resets.size and resets.all() and 2 * cut.sum() < len(s):
            s_next = np.where(cut, MISSING, s_next)
    else:
        order = _order(len(s), groups, columns.times())
        s_next = np.where(cut, MISSING, order.successors(s))
    s_next = np.where(terminal, END, s_next)
    usable = s_next != MISSING
    if terminal.any() and (lost := cut & ~usable).any():
        # Keeping only the terminal steps among those at a time limit would make ends too likely.
        ages = order.ages(terminal | cut)
        usable &= ~((ages == ages.max()) & (ages[lost].max() == ages.max()))
    return s_next, usable


def read(
    source: Any,
    chosen: Mapping[str, str] | None = None,
    *,
    states: list[str] | None = None,
    actions: list[str] | None = None,
    decisions: bool = True,
    shared_state: bool = False,
    exact: bool = False,
) -> Log:
    """The steps of a `Table`, a data frame, a mapping of arrays, or a list of rows or episodes.

    `chosen` is as for `Columns`. `states` and `actions` are the names to expect, if they are known.
    Without `decisions`, actions and rewards are not read, and are 0. `shared_state` says that
    the state may be a whole market's, so that a user's next row need not hold the next state.
    """
    columns = Columns(source, chosen or {})
    tallies = _TALLIES if decisions else _TALLIES | _PROBABILITIES
    for name in columns.names:
        if plain_name(name) in tallies and name not in columns.chosen.values():
            raise InputError(f"the log has a column {name!r}, but each row must be one step")
    if not columns.size:
        raise InputError("the log has no rows")
    groups, every = _groups(columns), np.ones(columns.size, bool)
    may_end = "terminal" in columns or "done" in columns
    if (
        decisions
        and "episode" in groups
        and not any(role in columns for role in ("next_state", "terminal", "truncated", "done"))
    ):
        raise InputError(
            "the log does not say how its episodes end; add a column terminal, truncated or "
            "next_state"
        )
    if shared_state and "user" in groups.keys() - columns.chosen and "next_state" not in columns:
        raise InputError(
            "the log has users and no next_state; if they share one state, pass "
            f"""--set 'columns={{"user": ""}}', and else give {columns.name("user")!r} there"""
        )
    terminal, truncated = _ends(columns, groups)
    needed = {"state": every} | ({"next_state": ~terminal} if "next_state" in columns else {})
    states, coded = _coded(columns, needed, states)
    columns.refuse("state", coded[0] == MISSING, "expected a state")
    s_next, usable = _known_successors(columns, groups, coded, terminal, truncated)
    a, r, propensities = np.zeros(columns.size, int), np.zeros(columns.size), None
    if decisions:
        actions, (a,) = _coded(columns, {"action": usable}, actions)
        columns.refuse("action", usable & (a == MISSING), "expected an action")
        r = columns.numbers("reward", exact)
        if "propensity" in columns:
            propensities = columns.numbers("propensity", exact)
            wrong = ~((propensities > 0) & (propensities <= 1))
            columns.refuse("propensity", wrong, "expected the probability of the row's action")
    if not usable.any():
        raise InputError("no row of the log has a known next state")
    notes, keep = [], slice(None) if usable.all() else usable
    if decisions and "next_state" not in columns:
        notes.append("The log has no next_state, so each is the state of the row that follows.")
    if (lost := columns.size - int(usable.sum())) > 1:
        notes.append(f"{lost:,} last steps of episodes are left out: no next state is known.")
    role = next(iter(groups), None)
    return Log(
        s=coded[0][keep],
        a=a[keep],
        r=r[keep],
        s_next=s_next[keep],
        states=states,
        actions=actions or [],
        propensities=None if propensities is None else propensities[keep],
        groups=groups[role][keep] if role else None,
        grouped_by=columns.name(role) if role else None,
        may_end=may_end,
        unused=columns.unused(),
        notes=notes,
    )
