"""Run the tests of the bridge to Mathlib and, if they pass, record what was checked."""

import argparse
import os
import sys
from pathlib import Path

import pytest

from harness.lean import mathlib

if __name__ == "__main__":
    parser = argparse.ArgumentParser(prog="python -m scripts.mathlib", description=__doc__)
    parser.add_argument("project", type=Path, help="a Lake project that requires both libraries")
    parser.add_argument("mathlib", help="its Mathlib: the repository, the commit and any changes")
    args = parser.parse_args()
    os.environ[mathlib.SETTING] = str(args.project.resolve())
    if pytest.main(["tests/test_mathlib.py", "tests/test_mathlib_hunts.py"]) != pytest.ExitCode.OK:
        sys.exit("The check failed, so the record stays as it is.")
    mathlib.write(Path.cwd(), args.mathlib)
    print(f"Wrote {mathlib.RECORD}")
