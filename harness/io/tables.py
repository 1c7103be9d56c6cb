"""Find a matrix, or named columns, in a CSV file as a spreadsheet saves it."""

import csv
import re
import reprlib
from collections.abc import Callable, Sequence

import numpy as np

from harness.arithmetic import Array
from harness.errors import InputError
from harness.io import limits

NUMERAL = re.compile(r"[-+−]?[\d.,]*\d[.,]?([eE][-+]?\d+)?(\s*/\s*\d+)?\s*%?")
#: A line that is empty or a comment, which a spreadsheet's `#DIV/0!` is not.
_SKIPPED = re.compile(
    r"""\n (?!\d) (?:
        (?: [\t ,;|] | "" )*
      | [\t ]* "? (?: \# (?! [A-Z/0]+[!?] | N/A | \#\# | [,;\t|] ) | sep= | ``` ) .*
    ) (?=\n)""",
    re.VERBOSE,
)
_COMMENTED_HEADER = re.compile(r"\A# (?=.*\b(s_next|next_state)\b)")  # As `numpy.savetxt` writes.
_THOUSANDS = re.compile(r"[-+−]?[1-9]\d{0,2},\d{3}")
#: What may differ between the labels of one state, beside case: `from a`, `to_a`, `[1,]`, `[,1]`.
_DECORATION = re.compile(r"^(from|to)[\s_:.]+|^\[,?|,?\]$", re.IGNORECASE)
_R_LABEL = re.compile(r"\[\d*,\d*\]")
#: How many lines are read to find the separator and the header.
_SAMPLE = 50
#: A title has at most so many lines and characters. An empty line follows it, and then two lines.
_TITLE_LINES, _OPENING = 3, 1000
_GAP = re.compile(r"\n[\t ,;]*\n+(?=.+\n.)")


class Table:
    """The `lines` of a file without comments and empty rows, and the cells of its `head`."""

    def __init__(self, content: str) -> None:
        content = _COMMENTED_HEADER.sub("", content).replace("\r\n", "\n").replace("\r", "\n")
        self.lines = _SKIPPED.sub("", f"\n{content}\n").split("\n")[1:-1]
        opening = _GAP.search(content[:_OPENING].lstrip())
        self._before_gap = opening.string[: opening.start()].split("\n") if opening else []
        if not self.lines:
            raise InputError("the table holds no numbers")
        sample = [_R_LABEL.sub("", line).strip() for line in self.lines[:_SAMPLE]]
        self.separator = next(
            (c for c in "\t;|," if 2 * sum(c in line for line in sample) > len(sample)), " "
        )
        self.head = self.rows(self.lines[:_SAMPLE])

    def rows(self, lines: list[str]) -> list[list[str]]:
        """The cells of these lines."""
        if self.separator == " ":
            lines = [line.strip() for line in lines]
        try:
            reader = csv.reader(lines, delimiter=self.separator, skipinitialspace=True)
            return [[cell.strip() for cell in row] for row in reader]
        except csv.Error as error:
            raise InputError(f"the table cannot be read: {error}") from None

    def is_one_column(self) -> bool:
        """Whether the table is a list of two or more entries, one to a line."""
        filled = [[cell for cell in row if cell] for row in self.head]
        several = [row for row in filled if len(row) > 1]
        if self.separator == " ":  # Names may have spaces.
            several = [row for row in several if NUMERAL.fullmatch(row[-1])]
        return len(filled) > 1 and not several

    def column(self) -> Array:
        """The entries of a table of one column, without a title.

        That is a first few lines, of which none comes again, that an empty line sets apart.
        """
        title = [line for line in self._before_gap if line in self.lines[:_SAMPLE]]
        if len(title) > _TITLE_LINES or not set(title).isdisjoint(self.lines[len(title) :]):
            title = []
        return np.array([x.strip(self.separator) for x in self.lines[len(title) :]], dtype=object)

    def grid(self, start: int) -> Array:
        """The cells from line `start` on, without repeats of a header or notes at the foot."""
        lines = self.lines[start:]
        if start and (header := self.lines[start - 1]) in lines:
            lines = [line for line in lines if line != header]
        while lines and _is_note(self.rows(lines[-1:])[0], self.separator):
            del lines[-1]
        if not lines:
            raise InputError("the log has no rows")
        limits.at_most("the number of cells", len(lines) * len(self.head[start - 1]), limits.CELLS)
        separator = self.separator.strip(" ") or None
        try:
            return np.loadtxt(lines, object, None, separator, quotechar='"', ndmin=2)
        except ValueError as error:
            raise InputError(f"the log cannot be read: {str(error).split(';')[0]}") from None


def _is_note(row: list[str], separator: str) -> bool:
    filled = [cell for cell in row if cell]
    if separator == " " and filled and filled[0].endswith(":"):
        return True
    return len(filled) == 1 and not NUMERAL.fullmatch(filled[0])


def decimal_points(cells: Sequence[str]) -> list[str]:
    """The cells with points for decimal commas. `1,234` needs a cell such as `0,5` beside it."""
    commas = {c for c in cells if "," in c and "." not in c and NUMERAL.fullmatch(c.strip())}
    if commas and all(_THOUSANDS.fullmatch(cell.strip()) for cell in commas):
        raise InputError(
            f"{min(commas)!r} is ambiguous: write it with a decimal point or with no comma"
        )
    return [cell.replace(",", ".") if cell in commas else cell for cell in cells]


def _rectangle(table: Table) -> list[list[str]]:
    """The cells, without empty columns, or lines of title and notes."""
    rows = [row for row in table.rows(table.lines) if any(row)]
    while rows and _is_note(rows[0], table.separator):
        del rows[0]
    while rows and _is_note(rows[-1], table.separator):
        del rows[-1]
    if not rows:
        raise InputError("the table holds no numbers")
    width = max(map(len, rows))
    limits.at_most("the number of cells", width * len(rows), limits.ENTRIES)
    if len(rows[0]) == width - 1 > 1 and all(len(row) == width and row[-1] for row in rows[1:]):
        rows[0].insert(0, "")  # R and pandas print no corner cell.
    rows = [row + [""] * (width - len(row)) for row in rows]
    used = [j for j in range(width) if any(row[j] for row in rows)]
    return [[row[j] for j in used] for row in rows]


def _are_words(cells: list[str]) -> bool:
    return not any(map(NUMERAL.fullmatch, cells))


def _is_count(cells: list[str]) -> bool:
    return any(cells == [str(first + i) for i in range(len(cells))] for first in (0, 1))


def _loosely(label: str) -> str:
    return _DECORATION.sub("", label).casefold().removesuffix(".0")


def _places(labels: list[str], top: list[str], corner: int) -> list[int] | None:
    """The column that each row's label names, if each names one of its own."""
    spellings: tuple[Callable[[str], str], ...] = str, _loosely
    for spell in spellings:
        columns = {spell(label): k for k, label in enumerate(top) if k != corner}
        places = [columns.get(spell(label), -1) for label in labels]
        if len(columns) == len(top) - 1 and len(set(places) - {-1}) == len(labels) > 0:
            return places
    return None


def _refuse_lost_state(top: list[str], body: list[list[str]], places: list[int]) -> None:
    """A column without a row is skipped, unless the rows need it to sum to 1."""

    def numbers(j: int) -> Array:
        cells = [row[j].replace(",", ".").replace("%", "/100").partition("/") for row in body]
        try:
            return np.array([float(above) / float(below or 1) for above, _, below in cells])
        except (ValueError, ZeroDivisionError):
            return np.full(len(body), np.nan)

    spare = [j for j in range(len(top)) if j not in places and np.isfinite(numbers(j)).all()]
    missing = 1 - sum(map(numbers, places)) if spare else 0
    for j in spare:
        if top[j] and np.abs(missing - numbers(j)).sum() < np.abs(missing).sum():
            raise InputError(
                f"the state {top[j]!r} has a column but no row; add its row, with 1 in its own "
                "column if it is never left"
            )


def _by_labels(top: list[str], body: list[list[str]]) -> tuple[list[list[str]], list[str]] | None:
    """If some column names the rows as the header names the columns, the cells where they meet."""
    for j, corner in enumerate(top):
        labels = [row[j] for row in body]
        plausible = not NUMERAL.fullmatch(corner) and (j == 0 or _are_words(labels))
        if plausible and (places := _places(labels, top, j)):
            _refuse_lost_state([*top[:j], "", *top[j + 1 :]], body, places)
            return [[row[k] for k in places] for row in body], labels
    return None


def _mismatch(side: list[str], top: list[str]) -> InputError:
    """The refusal of a matrix whose rows and columns do not name the same states."""
    faults = []
    for own, others, has, lacks in ((side, top, "row", "column"), (top, side, "column", "row")):
        known = set(map(_loosely, others))
        if alone := [label for label in dict.fromkeys(own) if _loosely(label) not in known]:
            faults.append(f"{reprlib.repr(alone)[1:-1]} has a {has} but no {lacks}")
        if len(set(own)) < len(own):
            faults.append(f"{max(own, key=own.count)!r} labels more than one {has}")
    return InputError(
        f"the labels of the table's {len(side) + 1} rows and {len(top) + 1} columns do not match: "
        + ("; ".join(faults) or "they differ in case alone")
    )


def matrix(table: Table) -> tuple[list[list[str]], list[str] | None]:
    """The numerals of a square matrix, and the names of its states if it has labels.

    Labels on both sides must name the same states, and the rows' order is used. A count from 0 or 1
    on one side alone names nothing, and takes the other side's order.
    """
    rows = _rectangle(table)
    height, width = len(rows), len(rows[0])
    limits.at_most("the number of states", height - 1, limits.STATES)
    top, side = rows[0], [row[0] for row in rows]
    names: list[str] | None = None
    if (named := _by_labels(top, rows[1:])) is not None:
        rows, names = named
    elif min(height, width) > 1 and _are_words(top[:1]):
        for words, count in ((side[1:], top[1:]), (top[1:], side[1:])):
            if height == width and _are_words(words) and _is_count(count):
                rows, names = [row[1:] for row in rows[1:]], words
        if names is None and _are_words(top[1:]) == _are_words(side[1:]):
            raise _mismatch(side[1:], top[1:])
    if names is None and height == width + 1 and (_are_words(top) or _is_count(top)):
        rows, names = rows[1:], top
    elif names is None and width == height + 1 and (_are_words(side) or _is_count(side)):
        rows, names = [row[1:] for row in rows], side
    if len(rows) != len(rows[0]) or _are_words([row[0] for row in rows]):
        raise InputError(
            f"the table has {height} rows and {width} columns; expected a square matrix of "
            "numbers, with at most one row of labels and no row of totals"
        )
    cells, n = decimal_points([cell for row in rows for cell in row]), len(rows)
    return [cells[start : start + n] for start in range(0, n * n, n)], names
