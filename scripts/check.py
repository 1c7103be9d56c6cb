"""`make check`: set up what is missing, then build, audit and print the table of results.

While pip installs the Python packages, Lean is installed, builds the proofs and replays them. So
this needs the standard library alone, until it hands over to `formal-rl status --wfail`.
"""

import os
import subprocess
import sys
from pathlib import Path

from harness.lean.libraries import own_modules
from harness.lean.project import LeanError
from harness.lean.replay import build_and_replay
from scripts import lake, setup_python


def main() -> None:
    """Hand the process over to the audit, which does whatever is still to be done."""
    if setup_python.is_ready(extras=False):
        lake.toolchain(Path.cwd())
    else:
        command = [sys.executable, "-m", "scripts.setup_python", "--no-extras"]
        with subprocess.Popen(command) as pip:
            lean = lake.toolchain(Path.cwd())
            try:
                build_and_replay(lean, own_modules(lean), "--wfail")
            except LeanError as error:
                sys.exit(str(error))
        if pip.returncode:
            sys.exit(pip.returncode)
    python = setup_python.PYTHON
    os.execl(python, python, python.with_name("formal-rl"), "status", "--wfail")


if __name__ == "__main__":
    main()
