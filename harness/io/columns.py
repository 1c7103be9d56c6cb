"""The columns of a log, from a file, arrays or a data frame, and the role that each one plays."""

import re
import reprlib
from collections import defaultdict
from collections.abc import Mapping
from itertools import count
from typing import Any

import numpy as np

from harness.arithmetic import Array, to_flint
from harness.errors import InputError
from harness.io import limits
from harness.io.fields import FLAGS, entries, is_list, label, number
from harness.io.tables import NUMERAL, Table, decimal_points

#: The names of each role's column, the likeliest first. Case, separators and a plural do not count.
ROLES = {
    "state": "state s observation obs from from_state current_state",
    "action": "action a act treatment treated arm variant",
    "reward": "reward r rew",
    "next_state": "next_state s_next next_s state_next s' next_observation next_obs obs_next "
    "new_state new_obs to to_state",
    "terminal": "terminal terminated termination terminateds is_terminal is_terminated",
    "truncated": "truncated truncation timeout is_truncated time_limit.truncated",
    "done": "done is_done",
    "propensity": "propensity pscore propensity_score action_prob action_probability pi_b "
    "behaviour_prob behavior_prob",
    "user": "user user_id uid customer customer_id patient patient_id subject subject_id cluster",
    "episode": "episode episode_id eps_id ep trajectory trajectory_id traj_id session session_id",
    "time": "step t time timestep step_id timestamp datetime date",
}
#: A column with such a name may well play the role, and to ignore it would give a wrong answer.
_SUSPECTS = {
    "next_state": re.compile(r"next|prime|^(s|state|ob)(2|p|t?\+?1|after|to|new)$"),
    "terminal": re.compile(r"termin|done|gameover|^(is|episode)?(end|ended|last|final|finished)$"),
}
_UNNAMED = ("state", "action", "reward", "next_state")
#: What stands for no value. The second kind does so only among numbers: `NA` may be a name.
_BLANKS, _BLANKS_AMONG_NUMBERS = {"", "nan", "NaN", "<NA>"}, {"NA", "N/A", "None", "null", "NULL"}
#: The code of a cell without a value.
MISSING = -2


def plain_name(name: str) -> str:
    """A column's name as it is compared."""
    name = re.sub(r"[\s_-]", "", name).lower()
    return name.removesuffix("s") if len(name) > 1 and name != "nexts" else name


_ALIASES = {role: list(map(plain_name, names.split())) for role, names in ROLES.items()}


def _header_line(table: Table, chosen: Mapping[str, str]) -> int | None:
    """The first line that names the state's column and is not a title of one cell."""
    wanted = {plain_name(chosen["state"])} if "state" in chosen else set(_ALIASES["state"])
    wide = 2 * sum(len(row) > 1 for row in table.head) > len(table.head)
    for i, row in enumerate(table.head):
        if wanted.intersection(map(plain_name, row)) and (len(row) > 1 or not wide):
            return i
    return None


def is_log(table: Table) -> bool:
    """Whether a table is a path or a log, and not a matrix."""
    if (line := _header_line(table, {})) is None:
        return table.is_one_column()
    header, body = table.head[line], table.head[line + 1 :]
    if header[1:] and {row[0] for row in body} >= set(header[1:]):
        return False  # Each column has its row.
    roles = {role for role in ROLES if not set(_ALIASES[role]).isdisjoint(map(plain_name, header))}
    long = len(table.lines) - line > len(header) + 2  # More than a matrix with a row of totals.
    return len(header) == 1 or "next_state" in roles or (long and len(roles) > 1)


def _from_table(table: Table, chosen: Mapping[str, str]) -> list[tuple[str, Any]]:
    line = _header_line(table, chosen)
    if (line is None or sum(map(bool, table.head[line])) == 1) and table.is_one_column():
        path = table.column()
        if line is not None and table.lines.count(table.lines[line]) == 1:
            path = path[line + 1 - len(table.lines) :]
        return [("state", path)]
    if line is None:
        numeric = (all(NUMERAL.fullmatch(cell) for cell in row if cell) for row in table.head)
        start = next((i for i, row in enumerate(table.head) if sum(map(bool, row)) > 1), 0)
        if not list(numeric)[start] or len(list(filter(None, table.head[start]))) != len(_UNNAMED):
            raise InputError(
                f"the header {reprlib.repr(table.head[start])} names no column of states; call it "
                'state, or say which it is: --set \'columns={"state": "NAME"}\''
            )
        filled = [j for j, cell in enumerate(table.head[start]) if cell]
        return list(zip(_UNNAMED, table.grid(start).T[filled], strict=True))
    header, cells = table.head[line], list(table.grid(line + 1).T)
    if len(cells) == len(header) + 1 and any(cells[-1]):
        header = ["", *header]  # R gives its row names no heading.
    while len(header) > len(cells) and not header[-1]:
        header = header[:-1]
    if len(header) > len(cells) or any(map(any, cells[len(header) :])):
        raise InputError(f"the log's header has {len(header)} columns, and its rows {len(cells)}")
    return [(name, column) for name, column in zip(header, cells, strict=False) if name]


def _from_arrays(source: Any, names: Any) -> list[tuple[str, Any]]:
    """The columns of a mapping or a data frame. Minari's states have one more entry than steps."""
    columns = {str(name): source[name] for name in names}
    sizes = [len(x) for x in columns.values() if hasattr(x, "__len__") and not isinstance(x, dict)]
    for name, column in list(columns.items()):
        is_state = plain_name(name) in _ALIASES["state"]
        if is_state and is_list(column) and len(column) - 1 in sizes:
            columns[name], columns["next_state"] = column[:-1], column[1:]
    return list(columns.items())


def _from_episodes(episodes: Any) -> list[tuple[str, Any]]:
    """The columns of episodes, each a mapping or an object with arrays as its attributes."""
    parts: dict[str, list[Array]] = defaultdict(list)
    for index, episode in enumerate(episodes):
        keys = episode if isinstance(episode, Mapping) else vars(episode)
        columns = _from_arrays(keys, [key for key in keys if is_list(keys[key])])
        if not columns:
            raise InputError(f"transitions[{index}] is no episode: it holds no arrays")
        steps = len(columns[-1][1])
        ended = keys.get("terminated")  # d3rlpy's episodes have one flag, for their last step.
        if isinstance(ended, bool | np.bool_):
            last = np.arange(steps) == steps - 1
            columns += [("terminated", last & ended), ("truncated", last & (not ended))]
        for name, column in [*columns, ("episode", np.full(steps, index))]:
            parts[name].append(np.asarray(column))
    return [(name, np.concatenate(arrays)) for name, arrays in parts.items()]


def _named_columns(source: Any, chosen: Mapping[str, str]) -> list[tuple[str, Any]]:
    if isinstance(source, Table):
        return _from_table(source, chosen)
    if isinstance(source, Mapping):
        return _from_arrays(source, source)
    if hasattr(source, "_asdict"):
        return list(source._asdict().items())
    if hasattr(source, "columns"):
        return _from_arrays(source, source.columns)
    if isinstance(source, np.ndarray) and source.dtype.names:
        return _from_arrays(source, source.dtype.names)
    if not len(entries("transitions", source)):
        raise InputError("the log has no rows")
    if isinstance(source[0], Mapping) or hasattr(source[0], "observations"):
        return _from_episodes(source)
    if not is_list(source[0]):
        return [("state", source)]
    if not isinstance(source, np.ndarray) or source.shape[1:] != (len(_UNNAMED),):
        rows = [entries(f"transitions[{i}]", row, len(_UNNAMED)) for i, row in enumerate(source)]
        source = np.array(rows, dtype=object)
    return list(zip(_UNNAMED, source.T, strict=True))


class Columns:
    """A log's columns by role. `chosen` gives a role's column by name; "" leaves the role empty."""

    def __init__(self, source: Any, chosen: Mapping[str, str]) -> None:
        if not isinstance(chosen, Mapping) or not set(chosen) <= set(ROLES):
            raise InputError(f"columns must give the name of a column for some of {list(ROLES)}")
        self.chosen = {role: str(name) for role, name in chosen.items()}
        try:
            self._columns = _named_columns(source, self.chosen)
        except InputError:
            raise
        except (ValueError, TypeError) as error:
            raise InputError(f"transitions is not a table: {error}") from None
        self.names = [name for name, _ in self._columns]
        self._used: set[int] = set()
        self._places = {role: j for role in ROLES if (j := self._find(role)) is not None}
        self.require("state")
        for role, pattern in _SUSPECTS.items():
            absent = role not in self and role not in self.chosen
            if absent and not (role == "terminal" and "done" in self):
                self._refuse_suspects(role, pattern)
        self.size = np.size(self._columns[self._places["state"]][1])

    def _find(self, role: str) -> int | None:
        plain = list(map(plain_name, self.names))
        if role in self.chosen:
            wanted = [plain_name(self.chosen[role])] if self.chosen[role] else []
            if wanted and wanted[0] not in plain:
                raise InputError(f"the log has no column {self.chosen[role]!r}, only {self.names}")
        else:
            taken = set(map(plain_name, self.chosen.values()))
            wanted = [name for name in _ALIASES[role] if name not in taken]
        name = next((name for name in wanted if name in plain), None)
        if name is not None and plain.count(name) > 1:
            raise InputError(f"the log has more than one column {self.names[plain.index(name)]!r}")
        return None if name is None else plain.index(name)

    def _refuse_suspects(self, role: str, pattern: re.Pattern[str]) -> None:
        for j, name in enumerate(self.names):
            if j not in self._places.values() and pattern.search(plain_name(name)):
                raise InputError(
                    f"is the column {name!r} the log's {role}? If so, pass --set "
                    f"""'columns={{"{role}": "{name}"}}'; if not, give "" in place of its name"""
                )

    def __contains__(self, role: str) -> bool:
        return role in self._places

    def require(self, role: str) -> None:
        """Refuse a log without this column."""
        if role not in self:
            raise InputError(
                f"the log's columns {self.names} include no {role}; call one so, or say which it "
                f'is: --set \'columns={{"{role}": "NAME"}}\''
            )

    def name(self, role: str) -> str:
        """The name that the log gives to a role's column."""
        return self.names[self._places[role]]

    def unused(self) -> list[str]:
        """The names of the columns that have not been read."""
        return [name for j, name in enumerate(self.names) if j not in self._used]

    def cells(self, role: str) -> Array:
        """A column as the log holds it."""
        self.require(role)
        column = self._columns[self._places[role]][1]
        cells = np.array(column, dtype=object) if isinstance(column, list) else np.asarray(column)
        if cells.shape not in ((self.size,), (self.size, 1)):
            raise InputError(
                f"the column {self.name(role)!r} has shape {cells.shape}; expected one value for "
                f"each of {self.size:,} steps"
            )
        self._used.add(self._places[role])
        return cells.reshape(-1)

    def _where(self, role: str, row: int) -> str:
        return f"transitions[{row}][{self._places[role]}]"

    def refuse(self, role: str, wrong: Array, expected: str) -> None:
        """Refuse the first cell of a column at which `wrong` is true."""
        if wrong.any():
            row = int(wrong.argmax())
            cell = label(self.cells(role)[row])
            raise InputError(
                f"{self._where(role, row)} is {cell if NUMERAL.fullmatch(cell) else repr(cell)} "
                f"(row {row + 1:,}, column {self.name(role)!r}); {expected}"
            )

    def _distinct(self, role: str) -> tuple[list[Any], Array]:
        """A column's distinct cells, and each row's place among them."""
        cells = self.cells(role)
        if cells.dtype.kind in "biuf":
            distinct, codes = np.unique(cells, return_inverse=True)
            return distinct.tolist(), codes
        places: dict[Any, int] = defaultdict(count().__next__)
        try:
            codes = np.fromiter(map(places.__getitem__, cells), int, len(cells))
        except TypeError:
            raise InputError(
                f"each cell of {self.name(role)!r} must be a number or a name"
            ) from None
        return list(places), codes

    def labels(self, role: str) -> tuple[list[str], Array]:
        """A column's distinct names, and each row's place among them, or `MISSING`."""
        distinct, codes = self._distinct(role)
        written = ["" if cell is None else label(cell) for cell in distinct]
        words = {name for name in written if not name.isdigit()} - _BLANKS
        blanks = _BLANKS | (words if words <= _BLANKS_AMONG_NUMBERS else set())
        names = [name for name in dict.fromkeys(written) if name not in blanks]
        places = {name: i for i, name in enumerate(names)}
        return names, np.array([places.get(name, MISSING) for name in written], int)[codes]

    def flags(self, role: str) -> Array:
        """A column of truth values. An empty cell is false, and so is an absent column."""
        if role not in self:
            return np.zeros(self.size, bool)
        names, codes = self.labels(role)
        values = [FLAGS.get(name.lower()) for name in names]
        unknown = [i for i, value in enumerate(values) if value is None]
        self.refuse(role, np.isin(codes, unknown), "expected true or false, or 1 or 0")
        return np.isin(codes, [i for i, value in enumerate(values) if value])

    def numbers(self, role: str, exact: bool = False) -> Array:
        """A column of numbers, as floats or as rationals."""
        cells = self.cells(role)
        if not exact and (values := _ordinary_floats(cells)) is not None:
            return values
        distinct, codes = self._distinct(role)
        numerals = decimal_points([str(cell).strip(' "') for cell in distinct])
        numerals = [str(int(FLAGS[x.lower()])) if x.lower() in FLAGS else x for x in numerals]
        if not exact and (values := _ordinary_floats(np.array(numerals, object))) is not None:
            return values[codes]
        numbers = []
        for i, numeral in enumerate(numerals):
            try:
                numbers.append(number("it", numeral))
            except InputError as error:
                self.refuse(role, codes == i, str(error).rpartition("; ")[2])
        return (to_flint(numbers) if exact else np.array(numbers, float))[codes]

    def times(self) -> Array | None:
        """The column of times, if it holds numbers or ISO dates."""
        if "time" not in self:
            return None
        cells = self.cells("time")
        for kind in ("float64", "datetime64[us]"):
            try:
                return cells.astype(kind).astype(float)
            except (ValueError, TypeError):
                continue
        self._used.remove(self._places["time"])
        return None


def _ordinary_floats(cells: Array) -> Array | None:
    """The cells converted at once; `None` if any needs a closer look."""
    try:
        values = cells.astype(float)
    except (ValueError, TypeError):
        return None
    return values if (np.abs(values) <= limits.LARGEST).all() else None
