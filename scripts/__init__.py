"""What the Makefile runs. Each module is started with `python -m` from the checkout."""

import sys

if sys.version_info < (3, 11):  # noqa: UP036
    sys.exit("Python 3.11 or later is needed. Name one with `make PYTHON=python3.12 ...`.")
