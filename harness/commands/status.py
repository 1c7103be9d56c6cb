"""Show each result, whether it is proved, the axioms that it rests on, and how well it is tested.

In a Lake project, this builds and audits that project's own sources as they are now. Elsewhere it
does so for the checkout of formal-rl that it runs from. Without one, or without Lean, it shows the
copy of the library's table that ships with the package, and says so. With the library's table it
also says against which Mathlib the bridge was last checked, and which sources have changed since.
"""

import argparse
import json
import sys
from collections import Counter
from pathlib import Path
from typing import Any, NamedTuple

from harness.lean import catalogue, mathlib
from harness.lean.project import (
    Lean,
    LeanError,
    LeanUnavailable,
    checkout,
    enclosing_project,
    is_formal_rl,
)

Row = dict[str, Any]


class _Findings(NamedTuple):
    """The results, the audit's problems, and a few sentences on where they come from."""

    results: list[catalogue.Result]
    problems: list[str]
    source: str
    #: The project that was audited, if any was.
    root: Path | None = None


def configure(parser: argparse.ArgumentParser) -> None:
    """Add the command's options."""
    choice = parser.add_mutually_exclusive_group()
    choice.add_argument(
        "--shipped", action="store_true", help="show the shipped table without running Lean"
    )
    choice.add_argument(
        "--wfail", action="store_true", help="fail if Lean gives a warning, or is not there"
    )


def run(args: argparse.Namespace) -> int:
    """Print the table. The status is 1 if a result is unproved or the audit fails."""
    try:
        findings = _shipped("as asked") if args.shipped else _current(args.wfail)
    except LeanError as error:
        print(f"{error}\nformal-rl: the library could not be built and audited", file=sys.stderr)
        return 1
    rows = _rows(findings)
    if args.json:
        print(json.dumps(rows, indent=2, ensure_ascii=False))
        print(findings.source, file=sys.stderr)
    else:
        print(_text(rows), findings.source, sep="\n")
    sys.stdout.flush()
    for problem in findings.problems:
        print(f"audit failed: {problem}", file=sys.stderr)
    return 1 if findings.problems or not all(row["proved"] for row in rows) else 0


def _current(wfail: bool) -> _Findings:
    from harness.hunt import notions
    from harness.lean.audit import audit

    root = enclosing_project(Path.cwd()) or checkout()
    try:
        if root is None:
            raise LeanUnavailable("this is not a checkout, nor a Lake project")
        report = audit(Lean.find(root), notions.primitives(), wfail=wfail)
    except LeanUnavailable as error:
        # The library's table says nothing of another project.
        if wfail or (root and not is_formal_rl(root)):
            raise
        return _shipped(str(error))
    extent = f"{report.declarations} declarations in {len(report.modules)} modules of {root}"
    verdict = (
        "do not pass the audit"
        if report.problems
        else "use the standard axioms alone, and leanchecker accepts them"
    )
    source = f"Checked now: {extent} {verdict}."
    if not report.results:
        source = f'This project has no results. Mark a theorem with @[result "id"].\n{source}'
    if is_formal_rl(root):
        source = f"{source}\n{mathlib.describe(root)}"
    return _Findings(report.results, report.problems, source, root)


def _shipped(reason: str) -> _Findings:
    source = f"Shipped table; no proof was checked now ({reason}).\n{mathlib.describe(checkout())}"
    return _Findings(catalogue.shipped(), [], source)


def _rows(findings: _Findings) -> list[Row]:
    """What `--json` says of each result."""
    from harness.hunt.coverage import coverage, remembered_coverage, tested
    from harness.lean.compiled import cache_folder

    results, root = findings.results, findings.root
    if root:
        hunting = remembered_coverage(results, cache_folder(root) / "coverage.json")
    else:
        hunting = coverage(results)
    trials = tested(results)
    return [
        {"id": r["id"], "lean": r["lean"], "proved": r["proved"], "axioms": r["axioms"]}
        | hunting[r["id"]]._asdict()
        | {"tested": trials[r["id"]].verdict, "cause": trials[r["id"]].cause}
        for r in results
    ]


def _text(rows: list[Row]) -> str:
    """The table, the notes on it, and the totals."""
    from tabulate import tabulate

    if not rows:
        return "0 of 0 results proved."
    cells = [
        (
            *(row["id"], row["lean"], "yes" if row["proved"] else "NO"),
            *(row["hunted"], row["tested"], ", ".join(row["axioms"]) or "none"),
        )
        for row in rows
    ]
    headers = ["id", "lean", "proved", "hunted", "tested", "axioms"]
    notes = {
        "What cannot be hunted:": [(row, why) for row in rows for why in row["not_hunted"]],
        "Why a short hunt was inconclusive:": [
            (row, row["cause"]) for row in rows if row["cause"] and not row["not_hunted"]
        ],
    }
    blocks = [tabulate(cells, headers=headers, disable_numparse=True)] + [
        "\n".join([title, *(f"  {row['id']}: {why}" for row, why in reasons)])
        for title, reasons in notes.items()
        if reasons
    ]
    verdicts = sorted(Counter(row["tested"] for row in rows).items())
    trials = ", ".join(f"{count} {verdict}" for verdict, count in verdicts)
    proved = sum(row["proved"] for row in rows)
    totals = f"In short hunts: {trials}.\n{proved} of {len(rows)} results proved."
    return "\n\n".join([*blocks, totals])
