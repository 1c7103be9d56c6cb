"""Print a report as text or as JSON, and write a file without risk to the one it replaces."""

import json
import math
import os
import tempfile
from pathlib import Path
from typing import Any, TypeAlias

import numpy as np

from harness.arithmetic import is_ball
from harness.errors import InputError

#: Named numbers, arrays and words. A list of dictionaries is a table; `notes` lists sentences.
Report: TypeAlias = dict[str, Any]

_SHOWN = 16


def plain(value: Any, key: str = "") -> Any:
    """A report in JSON's types. A rational becomes "3/7", and a ball "[0.43 +/- 2e-3]"."""
    if isinstance(value, dict):
        return {name: plain(item, name) for name, item in value.items()}
    if isinstance(value, np.ndarray | np.generic):
        if value.dtype == float and np.isfinite(value).all():
            return value.tolist()
        return plain(value.tolist(), key)
    if isinstance(value, list | tuple):
        return [plain(item, key) for item in value]
    if isinstance(value, float) and not math.isfinite(value):
        raise InputError(f"{key} is beyond the range of floats; use --exact")
    if is_ball(value):
        return value.str(15)
    return value if value is None or isinstance(value, int | float) else str(value)


def rounded(value: Any) -> Any:
    """A value of a report, with the nearest float in place of each exact number."""
    if isinstance(value, np.ndarray):
        return rounded(value.tolist())
    if isinstance(value, dict):
        return {key: rounded(item) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return [rounded(item) for item in value]
    if value is None or isinstance(value, int | str | np.generic):
        return value
    try:
        return float(value)
    except OverflowError:
        return math.inf


def as_json(report: Report) -> str:
    """The whole report, with one key to a line."""
    lines = (f"  {json.dumps(key)}: {json.dumps(value)}" for key, value in plain(report).items())
    return "{\n" + ",\n".join(lines) + "\n}"


def _cell(value: Any) -> str:
    if isinstance(value, list):
        more = [f"... ({len(value)} in all)"] if len(value) > _SHOWN else []
        return "[" + ", ".join([*map(_cell, value[: 4 if more else None]), *more]) + "]"
    if value is None or isinstance(value, bool):
        return {None: "none", True: "yes", False: "no"}[value]
    return f"{value:.6g}" if isinstance(value, float) else str(value)


def table(rows: list[dict[str, Any]], style: str = "simple") -> str:
    """Rows with the same keys, as a table."""
    from tabulate import tabulate

    cells = [[_cell(value) for value in row.values()] for row in rows]
    return tabulate(cells, headers=list(rows[0]), tablefmt=style, disable_numparse=True)


def as_text(report: Report) -> str:
    """The report for reading. Long arrays are cut short, and large matrices left to `--json`."""
    report = plain(report)
    width = max(map(len, report)) + 2
    lines, blocks = [], []
    for key, value in report.items():
        first = value[0] if isinstance(value, list) and value else None
        if key == "notes":
            blocks.append("\n".join(value))
        elif isinstance(first, dict):
            blocks.append(table(value))
        elif isinstance(first, list) and len(value) > _SHOWN:
            lines.append(f"{key:{width}}{len(value)} rows; --json prints them")
        elif isinstance(first, list):
            lines.append(f"{key:{width}}" + f"\n{'':{width}}".join(map(_cell, value)))
        elif value != []:
            lines.append(f"{key:{width}}{_cell(value)}")
    return "\n\n".join(block for block in ("\n".join(lines), *blocks) if block)


def write(path: Path, content: bytes) -> None:
    """Replace a file in one step, so that a failure leaves the old one whole."""
    target = path.resolve()
    try:
        with tempfile.TemporaryDirectory(dir=target.parent) as folder:
            (draft := Path(folder, "draft")).write_bytes(content)
            os.replace(draft, target)
    except OSError as error:
        raise InputError(f"cannot write {path}: {error.strerror}") from None
