"""One command that refutes and shrinks all the false statements, beside Lean on their file."""

import json
import re
import subprocess
import sys
import time
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from harness.lean.project import Lean

SUITE = Path(__file__).with_name("FalseStatements.lean")


def rows() -> Iterator[dict[str, Any]]:
    """The wall time of each, from start to exit."""
    names = re.findall(r"^def (\w+)", SUITE.read_text(encoding="utf-8"), re.MULTILINE)
    program, lean = Path(sys.executable).with_name("formal-rl"), Lean.find()
    start = time.perf_counter()
    lean.run_file(SUITE).check_returncode()
    checked = time.perf_counter()
    command = [program, "hunt", "--json", *(f"{SUITE}:{name}" for name in names)]
    reports = json.loads(subprocess.run(command, capture_output=True).stdout)
    checking, hunting = checked - start, time.perf_counter() - checked
    yield {
        "refuted": f"{sum(report['refuted'] for report in reports)} of {len(names)}",
        "hunt, s": round(hunting, 1),
        "Lean, s": round(checking, 1),
        "× Lean": round(hunting / checking, 1),
    }
