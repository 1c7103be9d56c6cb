"""Install the package and all its extras into `.venv/`, at the versions of `requirements.lock`.

Run it from the root of the checkout. It needs the standard library alone.
"""

import hashlib
import subprocess
import sys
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
    import tomllib

    extras = tomllib.loads(PROJECT.read_text(encoding="utf-8"))["project"]["optional-dependencies"]
    return f".[{','.join(extras)}]"


def main() -> None:
    """Create the environment if it is missing or half made, and bring it up to date."""
    if sys.version_info < (3, 11):  # noqa: UP036
        sys.exit("Python 3.11 or later is needed. Name one with `make PYTHON=python3.12 ...`.")
    wanted = hashlib.sha256(bytes(Path.cwd()) + LOCK.read_bytes() + PROJECT.read_bytes()).digest()
    if PARTIAL.exists() or not PYTHON.exists():
        PARTIAL.touch()
        subprocess.run([sys.executable, "-m", "venv", "--clear", VENV], check=True)
    elif STAMP.exists() and STAMP.read_bytes() == wanted:
        return
    STAMP.unlink(missing_ok=True)
    print(f"Installing the Python packages into {VENV}/", flush=True)
    options = ["--quiet", "--disable-pip-version-check", "--constraint", str(LOCK)]
    subprocess.run([PYTHON, "-m", "pip", "install", *options, "-e", requirement()], check=True)
    STAMP.write_bytes(wanted)
    PARTIAL.unlink(missing_ok=True)


if __name__ == "__main__":
    try:
        main()
    except subprocess.CalledProcessError:
        sys.exit(f"{VENV}/ could not be set up. Mend the cause above and run make again.")
