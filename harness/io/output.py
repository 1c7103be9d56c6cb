"""Print a report as text or as JSON, and write a file without risk to the one it replaces."""

import contextlib
import json
import math
import os
import shutil
import stat
import tempfile
from collections.abc import Iterable
from pathlib import Path
from typing import Any, TypeAlias

import numpy as np

from harness.arithmetic import is_ball
from harness.errors import InputError

#: Named numbers, arrays and words. A list of dictionaries is a table; `notes` lists sentences.
Report: TypeAlias = dict[str, Any]

#: Text output shortens a list that is longer than this, to its first few entries.
_SHOWN, _FIRST_FEW = 16, 4
_WRITABLE = stat.S_IWUSR | stat.S_IWGRP | stat.S_IWOTH


def plain(value: Any, key: str = "") -> Any:
    """A report in JSON's types. A rational becomes "3/7", and a ball "[0.43 +/- 2e-3]"."""
    if isinstance(value, dict):
        return {name: plain(item, name) for name, item in value.items()}
    if isinstance(value, np.ndarray | np.generic):
        if value.dtype.kind in "iu" or (value.dtype == float and np.isfinite(value).all()):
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
        return "[" + ", ".join([*map(_cell, value[: _FIRST_FEW if more else None]), *more]) + "]"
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


def check_target(path: Path, inputs: Iterable[Path] = ()) -> None:
    """Raise an `InputError` unless `write` may replace `path`. Call it before a long job.

    Refused are any of `inputs`, under any name; anything but a regular file; a file that is
    read-only; and a folder that is missing or read-only.
    """
    try:
        target = path.resolve()
        if path.exists():
            if not path.is_file():
                raise InputError(f"cannot write {path}: it is not a regular file")
            if any(source.exists() and path.samefile(source) for source in inputs):
                raise InputError(f"cannot write {path}: it is an input; choose another name")
            if not (path.stat().st_mode & _WRITABLE and os.access(path, os.W_OK)):
                raise InputError(f"cannot write {path}: it is read-only")
        if not target.parent.is_dir():
            raise InputError(f"cannot write {path}: there is no folder {target.parent}")
        if not os.access(target.parent, os.W_OK):
            raise InputError(f"cannot write {path}: its folder is read-only")
    except (OSError, RuntimeError) as error:  # A loop of links is a `RuntimeError`.
        raise InputError(f"cannot write {path}: {error}") from None


def write(path: Path, content: bytes, *, inputs: Iterable[Path] = ()) -> None:
    """Replace a file in one step, so that a failure leaves the old one whole.

    The file keeps its permissions, and a link to it stays a link. See `check_target` for `inputs`.
    """
    check_target(path, inputs)
    target = path.resolve()
    try:
        with tempfile.TemporaryDirectory(dir=target.parent) as folder:
            (draft := Path(folder, "draft")).write_bytes(content)
            if target.exists():
                _copy_permissions(target, draft)
            os.replace(draft, target)
    except OSError as error:
        raise InputError(f"cannot write {path}: {error.strerror}") from None


def _copy_permissions(source: Path, target: Path) -> None:
    """Copy the mode and access lists, and the group and owner as far as this user may set them."""
    if os.name == "posix":
        with contextlib.suppress(PermissionError):
            os.chown(target, -1, source.stat().st_gid)
            os.chown(target, source.stat().st_uid, -1)
    shutil.copystat(source, target)
    os.utime(target)  # `copystat` has also copied the time of the last change.
