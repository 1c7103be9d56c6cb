"""Show each result, whether it is proved, the axioms that it rests on, and if it can be hunted.

In a checkout with Lean, this builds and audits the sources as they are now. Elsewhere it shows the
copy of the table that ships with the package, and says so.
"""

import argparse
import json
import sys

from harness.lean import catalogue
from harness.lean.project import Lean, LeanError, LeanUnavailable, checkout


def configure(parser: argparse.ArgumentParser) -> None:
    """Add the command's options."""
    parser.add_argument(
        "--shipped", action="store_true", help="show the shipped table without running Lean"
    )


def run(args: argparse.Namespace) -> int:
    """Print the table. The status is 1 if a result is unproved or the audit fails."""
    from harness.hunt.coverage import coverage

    try:
        results, problems, source = _shipped("as asked") if args.shipped else _current()
    except LeanError as error:
        print(f"{error}\nformal-rl: the library could not be built and audited", file=sys.stderr)
        return 1
    proved = sum(result["proved"] for result in results)
    hunting = coverage(results)
    if args.json:
        rows = [
            {"id": r["id"], "lean": r["lean"], "proved": r["proved"], "axioms": r["axioms"]}
            | hunting[r["id"]]._asdict()
            for r in results
        ]
        print(json.dumps(rows, indent=2, ensure_ascii=False))
        print(source, file=sys.stderr)
    else:
        notes = [f"  {id_}: {why}" for id_, reach in hunting.items() for why in reach.not_hunted]
        print(_table(results, {id_: reach.hunted for id_, reach in hunting.items()}), end="\n\n")
        if notes:
            print("What cannot be hunted:", *notes, "", sep="\n")
        print(f"{proved} of {len(results)} results proved.\n{source}")
    sys.stdout.flush()
    for problem in problems:
        print(f"audit failed: {problem}", file=sys.stderr)
    return 1 if problems or proved < len(results) else 0


def _current() -> tuple[list[catalogue.Result], list[str], str]:
    """The results, the audit's problems, and a sentence on where they come from."""
    from harness.lean.audit import audit

    if checkout() is None:
        return _shipped("this is not a checkout")
    try:
        report = audit(Lean.find())
    except LeanUnavailable as error:
        return _shipped(str(error))
    extent = f"{report.declarations} declarations in {len(report.modules)} modules"
    verdict = (
        "do not pass the audit"
        if report.problems
        else "use the standard axioms alone, and leanchecker accepts them"
    )
    return report.results, report.problems, f"Checked now: {extent} {verdict}."


def _shipped(reason: str) -> tuple[list[catalogue.Result], list[str], str]:
    return catalogue.shipped(), [], f"Shipped table; no proof was checked now ({reason})."


def _table(results: list[catalogue.Result], hunted: dict[str, str]) -> str:
    from tabulate import tabulate

    rows = [
        (
            r["id"],
            r["lean"],
            "yes" if r["proved"] else "NO",
            hunted[r["id"]],
            ", ".join(r["axioms"]) or "none",
        )
        for r in results
    ]
    headers = ["id", "lean", "proved", "hunted", "axioms"]
    return tabulate(rows, headers=headers, disable_numparse=bool(rows))
