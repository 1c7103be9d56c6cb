"""Export the trees of our statements in Mathlib's terms, for the tests that run without Mathlib."""

import argparse
import json
import re
from pathlib import Path

from harness.hunt import notions
from harness.lean import export
from harness.lean.project import Lean
from harness.lean.tree import Tree

ROOT = Path(__file__).parent.parent
FIXTURES = ROOT / "tests/data/mathlib"
#: The Lean files, by the name of their fixture.
FILES = {
    "values": ROOT / "tests/mathlib/Values.lean",
    "statements": ROOT / "tests/mathlib/Statements.lean",
    "suite": ROOT / "benchmarks/MathlibFalseStatements.lean",
}
_STATEMENT = re.compile(
    r"^(?:namespace (Value|Refuted|Held|Inconclusive|Wrong)$"
    r"|theorem (\w+)|def ((?:dq|td|plugin|drl)_\w+|(?<=-/\ndef )[a-z]\w+(?= : Prop)))",
    re.MULTILINE,
)


def names(key: str) -> list[str]:
    """The statements of a file, in order."""
    namespace, found = "", []
    for opened, theorem, proposition in _STATEMENT.findall(FILES[key].read_text(encoding="utf-8")):
        namespace = opened or namespace
        found += [] if opened else [f"{namespace}.{theorem or proposition}"]
    return found


def exported(project: Lean, key: str) -> list[Tree]:
    """The trees of a file, from a project with Mathlib. Its proofs by `evaluate` are skipped."""
    source = re.sub(r":= by\s+evaluate$", ":= sorry", FILES[key].read_text("utf-8"), flags=re.M)
    request = export.Request(notions.primitives(), names(key))
    return export.export(project, source, request, FILES[key].name)


def stored(key: str) -> list[Tree]:
    """The same trees, as this script last wrote them."""
    return list(map(json.loads, (FIXTURES / f"{key}.jsonl").read_text("utf-8").splitlines()))


if __name__ == "__main__":
    parser = argparse.ArgumentParser(prog="python -m scripts.mathlib_trees", description=__doc__)
    parser.add_argument("project", type=Path, help="a Lake project that requires both libraries")
    lean = Lean.find(parser.parse_args().project)
    for name in FILES:
        lines = (
            json.dumps(tree, ensure_ascii=False, separators=(",", ":")) + "\n"
            for tree in exported(lean, name)
        )
        (FIXTURES / f"{name}.jsonl").write_text("".join(lines), encoding="utf-8")
