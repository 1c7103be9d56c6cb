"""Rewrite the shipped catalogue from the compiled library, if that passes the audit."""

import sys

from harness.hunt import notions
from harness.lean import catalogue
from harness.lean.audit import audit
from harness.lean.project import Lean

if __name__ == "__main__":
    report = audit(Lean.find(), notions.primitives())
    if report.problems:
        sys.exit(
            "\n".join(["The audit failed, so the catalogue stays as it is.", *report.problems])
        )
    catalogue.ship(report.results)
    print(f"Wrote {len(report.results)} results to {catalogue.SHIPPED}")
