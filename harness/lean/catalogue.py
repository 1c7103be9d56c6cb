"""The catalogue: what the compiled library says of each `@[result "id"]`.

`harness.lean.audit.audit` exports it afresh. The package ships a copy for use without Lean, which
`make catalogue` rewrites.
"""

import json
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import TypedDict

from harness.lean.tree import Tree

SHIPPED = Path(__file__).with_name("catalogue.json")


class Result(TypedDict):
    """One result. `Entry` in `Formal/Meta/Audit.lean` defines the fields."""

    id: str
    lean: str
    proved: bool
    axioms: list[str]
    module: str
    lines: list[int] | None
    doc: str
    statement: str
    uses: list[str]
    #: The statement as `Hunt/Export/` exports it.
    tree: Tree


def shipped() -> list[Result]:
    """The results as they stood when `make catalogue` last ran, in the order of their ids."""
    results: list[Result] = json.loads(SHIPPED.read_bytes())
    return results


def ship(results: list[Result]) -> None:
    """Replace the shipped copy."""
    write_rows(SHIPPED, results)


def write_rows(file: Path, rows: Sequence[Mapping[str, object]]) -> None:
    """Write a JSON list. Each row takes one line, so that changes merge."""
    lines = ",\n".join(
        json.dumps(row, ensure_ascii=False, sort_keys=True, separators=(",", ":")) for row in rows
    )
    file.write_text(f"[\n{lines}\n]\n", encoding="utf-8")
