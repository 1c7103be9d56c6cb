"""Run `lake` of the pinned version with these arguments, installing it first if there is none.

Run it from the root of the checkout. It downloads no installer: Lean comes from conda-forge,
through a client that is already on PATH.
"""

import os
import shutil
import subprocess
import sys
from pathlib import Path

from harness.lean.project import PARTIAL, TOOLCHAIN, Lean, LeanUnavailable, pinned_version

CLIENTS = ("micromamba", "mamba", "conda")


def install(root: Path) -> None:
    """Install Lean into `.toolchain/`, in place of whatever is there."""
    version = pinned_version(root)
    client = next(filter(None, map(shutil.which, CLIENTS)), None)
    if client is None:
        sys.exit(
            f"Lean {version} is not on PATH, and there is no micromamba, mamba or conda to install "
            "it with.\nInstall elan, Lean's version manager (https://github.com/leanprover/elan; "
            "`brew install elan-init` on macOS), and run make again."
        )
    prefix = root / TOOLCHAIN
    print(f"Installing Lean {version} into {TOOLCHAIN}/ (3.7 GB)", flush=True)
    (root / PARTIAL).touch()
    if prefix.exists():
        shutil.rmtree(prefix)
    options = ["--yes", "--quiet", "--override-channels", "--channel", "conda-forge"]
    if subprocess.call([client, "create", *options, "--prefix", prefix, f"lean4={version}"]) != 0:
        sys.exit(f"{client} could not install Lean. Mend the cause above and run make again.")
    (root / PARTIAL).unlink()


def toolchain(root: Path) -> Lean:
    """The Lean that the project pins, installed first if there is none."""
    try:
        return Lean.find(root)
    except LeanUnavailable:
        install(root)
        return Lean.find(root)


def main() -> None:
    """Hand the process over to Lake."""
    lean = toolchain(Path.cwd())
    os.execve(lean.lake, [str(lean.lake), *sys.argv[1:]], lean.lake_environment)


if __name__ == "__main__":
    main()
