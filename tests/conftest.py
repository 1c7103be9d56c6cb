"""Fixtures that several test files share."""

import os

import pytest

from harness.lean.project import Lean, LeanUnavailable


@pytest.fixture(scope="session")
def unavailable():
    """Call it with the reason when a tool is absent: the test skips, but in CI it fails."""
    return pytest.fail if os.environ.get("CI") else pytest.skip


@pytest.fixture(scope="session")
def lean(unavailable):
    """The checkout's toolchain. Call `lean.build("Formal.X")` for the modules that you import."""
    try:
        return Lean.find()
    except LeanUnavailable as error:
        reason = str(error)
    unavailable(reason)
