"""Rewrite `requirements.lock` with the newest versions that `pyproject.toml` allows."""

import json
import subprocess
import sys

from scripts.setup_python import LOCK, requirement


def main() -> None:
    """Ask pip what it would install into an empty environment. Nothing is installed."""
    options = ["--quiet", "--disable-pip-version-check", "--dry-run", "--ignore-installed"]
    command = [sys.executable, "-m", "pip", "install", *options, "--report", "-", requirement()]
    report = json.loads(subprocess.check_output(command))
    packages = [item["metadata"] for item in report["install"] if not item["requested"]]
    pins = sorted(f"{package['name'].lower()}=={package['version']}\n" for package in packages)
    LOCK.write_text("".join(["# Written by `make lock`.\n", *pins]))


if __name__ == "__main__":
    main()
