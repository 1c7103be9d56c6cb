"""Install the package and all its extras into `.venv/`, at the versions of `requirements.lock`.

Run it from the root of the checkout. It needs the standard library alone. `--no-extras` leaves out
what only the tests and the site need.
"""

import hashlib
import subprocess
import sys
import tomllib
from pathlib import Path

VENV = Path(".venv")
PYTHON = VENV / "bin" / "python"
LOCK = Path("requirements.lock")
PROJECT = Path("pyproject.toml")
#: Present from the start of a first installation to its end.
PARTIAL = Path(".venv.partial")
#: Says what was installed, so that pip runs only when that changes.
STAMP = VENV / "installed"


def requirement() -> str:
    """The checkout with all its extras, as pip writes it."""
    extras = tomllib.loads(PROJECT.read_text(encoding="utf-8"))["project"]["optional-dependencies"]
    return f".[{','.join(extras)}]"


def _stamp(extras: bool) -> bytes:
    wanted = bytes(Path.cwd()) + LOCK.read_bytes() + PROJECT.read_bytes()
    return hashlib.sha256(wanted if extras else wanted + b"no extras").digest()


def is_ready(extras: bool) -> bool:
    """Whether the package is installed as it is locked now; with `extras`, all of those too."""
    is_whole = PYTHON.exists() and STAMP.exists() and not PARTIAL.exists()
    return is_whole and STAMP.read_bytes() in (_stamp(extras), _stamp(extras=True))


def main(extras: bool = True) -> None:
    """Create the environment if it is missing or half made, and bring it up to date."""
    if is_ready(extras):
        return
    if PARTIAL.exists() or not PYTHON.exists():
        PARTIAL.touch()
        subprocess.run([sys.executable, "-m", "venv", "--clear", VENV], check=True)
    STAMP.unlink(missing_ok=True)
    print(f"Installing the Python packages into {VENV}/", flush=True)
    # Python compiles the few modules that are used when it first imports them.
    options = ["--quiet", "--disable-pip-version-check", "--no-compile", "--constraint", str(LOCK)]
    package = requirement() if extras else "."
    subprocess.run([PYTHON, "-m", "pip", "install", *options, "-e", package], check=True)
    STAMP.write_bytes(_stamp(extras))
    PARTIAL.unlink(missing_ok=True)


if __name__ == "__main__":
    try:
        main(extras="--no-extras" not in sys.argv)
    except subprocess.CalledProcessError:
        sys.exit(f"{VENV}/ could not be set up. Mend the cause above and run make again.")
