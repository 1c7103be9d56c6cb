"""Rewrite the shipped catalogue, if the library passes the audit, and hunt what has changed."""

import argparse
import sys

from harness.hunt import coverage, notions
from harness.lean import catalogue
from harness.lean.audit import audit
from harness.lean.project import Lean


def main() -> None:
    """The exit status is 1 if the audit fails, or if a hunt refutes a proved result."""
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "retry", nargs="*", metavar="ID", help="hunt these again too; `all` stands for every result"
    )
    retry = set(parser.parse_args().retry)
    report = audit(Lean.find(), notions.primitives())
    if report.problems:
        sys.exit(
            "\n".join(["The audit failed, so the catalogue stays as it is.", *report.problems])
        )
    ids = {result["id"] for result in report.results}
    if unknown := retry - ids - {"all"}:
        parser.error(f"no result has the id {', '.join(sorted(unknown))}")
    catalogue.ship(report.results)
    print(f"Wrote {len(report.results)} results to {catalogue.SHIPPED}")
    for id_, trial in coverage.update_trials(report.results, ids if "all" in retry else retry):
        print(f"{id_}: {trial.verdict}", flush=True)
    trials = coverage.tested(report.results)
    if refuted := [id_ for id_, trial in trials.items() if trial.verdict == "refuted"]:
        sys.exit(f"The hunt has a fault: it refutes {', '.join(refuted)}, which Lean has proved.")


if __name__ == "__main__":
    main()
