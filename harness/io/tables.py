"""Find a matrix, or a list of transitions, in a CSV file as a spreadsheet saves it."""

import csv
import io
import re

from harness.errors import InputError
from harness.io import limits

_NUMERAL = re.compile(r"[-+−]?[\d.,]*\d[.,]?([eE][-+]?\d+)?(\s*/\s*\d+)?\s*%?")
_COMMENT = re.compile(r"\s*(#(?![A-Z/0]+[!?]|N/A|##)|sep=)")  # Not a spreadsheet's `#DIV/0!`.
_COMMENTED_HEADER = re.compile(r"\A# (?=.*\b(s_next|next_state)\b)")  # As `numpy.savetxt` writes.
_THOUSANDS = re.compile(r"[-+−]?[1-9]\d{0,2},\d{3}")
_COLUMNS = (
    ("s", "state"),
    ("a", "action"),
    ("r", "reward"),
    ("snext", "nextstate", "nexts", "statenext", "s'"),
)


def _rows(content: str) -> list[list[str]]:
    """The cells, without comments, empty rows, empty columns, or lines of title and notes."""
    lines = io.StringIO(content, newline=None)
    kept = [line for line in lines if not _COMMENT.match(line)]
    sample = [line for line in kept[:50] if line.strip()]
    separator = next(
        (c for c in "\t;|," if 2 * sum(c in line.strip() for line in sample) > len(sample)), " "
    )
    try:
        reader = csv.reader(kept, delimiter=separator, skipinitialspace=True)
        rows = [[cell.strip() for cell in row] for row in reader]
    except csv.Error as error:
        raise InputError(f"the table cannot be read: {error}") from None
    rows = [row for row in rows if any(row)]
    while rows and _is_note(rows[0]):
        del rows[0]
    while rows and _is_note(rows[-1]):
        del rows[-1]
    if not rows:
        raise InputError("the table holds no numbers")
    width = max(map(len, rows))
    limits.at_most("the number of cells", width * len(rows), limits.ENTRIES)
    rows = [row + [""] * (width - len(row)) for row in rows]
    used = [j for j in range(width) if any(row[j] for row in rows)]
    return [[row[j] for j in used] for row in rows]


def _is_note(row: list[str]) -> bool:
    filled = [cell for cell in row if cell]
    return len(filled) == 1 and not _NUMERAL.fullmatch(filled[0])


def _decimal_point(cell: str) -> str:
    if "," not in cell or not _NUMERAL.fullmatch(cell) or "." in cell:
        return cell
    if _THOUSANDS.fullmatch(cell):
        raise InputError(f"{cell!r} is ambiguous: write it with a decimal point or with no comma")
    return cell.replace(",", ".")


def _are_labels(cells: list[str], spare: bool) -> bool:
    """Words are labels. So is a count from 0 or 1, if the matrix is square without it."""
    counts = [[str(first + i) for i in range(len(cells))] for first in (0, 1)]
    return not any(map(_NUMERAL.fullmatch, cells)) or (spare and cells in counts)


def _by_labels(rows: list[list[str]]) -> list[list[str]] | None:
    """If some column names the rows as the header names the columns, the cells where they meet."""
    top, *body = rows
    for j, corner in enumerate(top):
        labels = [row[j] for row in body]
        columns = {label: k for k, label in enumerate(top) if k != j}
        named = len(set(labels) & columns.keys()) == len(labels) > 0
        plausible = not _NUMERAL.fullmatch(corner) and (j == 0 or _are_labels(labels, False))
        if named and plausible and len(columns) == len(top) - 1:
            return [[row[columns[label]] for label in labels] for row in body]
    return None


def matrix(content: str) -> list[list[str]]:
    """The numerals of a square matrix, without the labels of its rows and columns."""
    rows = _rows(content)
    height, width = len(rows), len(rows[0])
    limits.at_most("the number of states", height - 1, limits.STATES)
    top, side = rows[0], [row[0] for row in rows]
    corner = height == width > 1 and not _NUMERAL.fullmatch(top[0])
    if (named := _by_labels(rows)) is not None:
        rows = named
    elif corner and _are_labels(top[1:], True) and _are_labels(side[1:], True):
        rows = [row[1:] for row in rows[1:]]
    elif height > width and _are_labels(top, height == width + 1):
        rows = rows[1:]
    elif width > height and _are_labels(side, width == height + 1):
        rows = [row[1:] for row in rows]
    if len(rows) != len(rows[0]) or _are_labels([row[0] for row in rows], False):
        raise InputError(
            f"the table has {height} rows and {width} columns; expected a square matrix of "
            "numbers, with at most one row of labels and no row of totals"
        )
    return [[_decimal_point(cell) for cell in row] for row in rows]


def transitions(content: str) -> list[list[str]]:
    """Rows of state, action, reward and next state. A header may reorder and add columns."""
    rows = _rows(_COMMENTED_HEADER.sub("", content))
    if all(map(_NUMERAL.fullmatch, rows[0])):
        return [[_decimal_point(cell) for cell in row] for row in rows]
    header = [re.sub(r"[\s_-]", "", cell).lower() for cell in rows[0]]
    order = []
    for names in _COLUMNS:
        found = [j for j, cell in enumerate(header) if cell in names]
        if len(found) != 1:
            raise InputError(
                f"the header {rows[0]} must name each of state, action, reward and next_state once"
            )
        order += found
    if ends := {"done", "terminated", "terminal"}.intersection(header):
        raise InputError(
            f"the column {ends.pop()!r} is not read: send each last step to an absorbing state"
        )
    return [[_decimal_point(row[j]) for j in order] for row in rows[1:] if row != rows[0]]
