"""Find the statement that a target names: a result's id, `File.lean:name` or `file.py:name`."""

import difflib
from pathlib import Path

from harness.errors import InputError
from harness.hunt.goals import Statement
from harness.lean import catalogue


def split(target: str) -> tuple[Path | None, str]:
    """A target's file, if it has one, and its name."""
    file, colon, name = target.rpartition(":")
    if Path(target).suffix in (".lean", ".py") and not colon or (colon and not name):
        raise InputError(f"name the statement too, as in {target.rstrip(':')}:conjecture")
    return (Path(file) if colon else None), name


def result(id_: str) -> catalogue.Result:
    """The shipped result with this id."""
    results = {result["id"]: result for result in catalogue.shipped()}
    if id_ not in results:
        close = "".join(f"; did you mean {c}?" for c in difflib.get_close_matches(id_, results, 1))
        raise InputError(f"no result has the id {id_} (formal-rl status lists them){close}")
    return results[id_]


def load(target: str) -> Statement:
    """The statement of a target. Only a Lean file needs Lean."""
    file, name = split(target)
    if file is None:
        return Statement.of(result(name)["tree"])
    if file.suffix == ".lean":
        from harness.lean.export import export_file

        return Statement.of(export_file(file, [name])[0])
    if file.suffix == ".py":
        from harness.hunt.claims import from_file

        return from_file(file, name)
    raise InputError(f"{file} is neither a .lean file nor a .py file")
