"""The manual's Lean: its examples compile, its names exist, and its Lake project builds."""

import re
import shutil
from pathlib import Path

import pytest

from harness.lean.project import Lean, LeanError

ROOT = Path(__file__).parent.parent
LIBRARY_PAGE = (ROOT / "docs/library.md").read_text(encoding="utf-8")


def blocks(language):
    return re.findall(rf"```{language}\n(.*?)```", LIBRARY_PAGE, re.DOTALL)


def test_a_downstream_project_builds_the_manuals_examples(lean, tmp_path):
    lean.build()
    project = tmp_path / "mine"
    project.mkdir()
    (tmp_path / "formal-rl").symlink_to(ROOT)
    shutil.copy(ROOT / "lean-toolchain", project)
    (lakefile,) = blocks("toml")
    (project / "lakefile.toml").write_text(lakefile)
    first, second = blocks("lean")
    source = first + second.removeprefix("import Formal\n")
    downstream = Lean(project, lean.lake)

    (project / "Mine.lean").write_text(source, encoding="utf-8")
    assert downstream.run_lake("build", "--wfail").returncode == 0

    (project / "Mine.lean").write_text(source.replace("Impact 0", "Impact 1"), encoding="utf-8")
    with pytest.raises(LeanError, match="linarith"):
        downstream.build()


def test_the_theorems_that_the_dictionary_names_exist(lean, tmp_path):
    rows = re.findall(r"\|([^|\n]*)\|\n", (ROOT / "docs/mathlib.md").read_text(encoding="utf-8"))
    names = [name for cell in rows for name in re.findall(r"`([^`]+)`", cell)]
    assert len(names) > 20
    lean.build()
    file = tmp_path / "Names.lean"
    checks = [f"#check Formal.{name}" for name in [*names, "no_such_theorem"]]
    file.write_text("\n".join(["import Formal", *checks]), encoding="utf-8")
    errors = [line for line in lean.run_file(file).stdout.splitlines() if ": error" in line]
    assert len(errors) == 1 and "no_such_theorem" in errors[0]
