"""The bridge to Mathlib. These tests need a project with Mathlib built, and otherwise skip."""

import os
import re
from pathlib import Path

import pytest

from harness.lean.compiled import source_imports, source_modules
from harness.lean.mathlib import BRIDGE, SETTING
from harness.lean.project import Lean, output

ROOT = Path(__file__).parent.parent
PAGE = (ROOT / "docs/mathlib.md").read_text(encoding="utf-8")
UNCHANGED = ROOT / "tests/mathlib/Unchanged.lean"
BRIDGE_FILES = sorted(ROOT.glob(f"{BRIDGE}/**/*.lean"))


def mathlib_imports(*files):
    imports = (m for file in files for m in source_imports(file.read_text(encoding="utf-8")))
    return sorted({module for module in imports if module.startswith("Mathlib.")})


@pytest.fixture(scope="module")
def project():
    """The user's project, with both of our libraries built in it. Mathlib is never built here."""
    if not (folder := os.environ.get(SETTING)):
        pytest.skip(f"set {SETTING} to a Lake project that has Mathlib built and requires this one")
    project = Lean(Path(folder).resolve(), Lean.find().lake)
    search_path = project.environment["LEAN_PATH"].split(os.pathsep)
    ours = (ROOT / ".lake/build/lib/lean").resolve()
    if ours not in [(project.root / entry).resolve() for entry in search_path]:
        pytest.fail(f"{folder} does not require the checkout at {ROOT}")
    needed = mathlib_imports(UNCHANGED, *BRIDGE_FILES)
    if project.run_lake("build", "--no-build", *needed).returncode:
        pytest.fail(f"the Mathlib of {folder} is not built")
    project.build("Formal", BRIDGE)
    return project


def compile_text(project, folder, text):
    (file := folder / "User.lean").write_text(text, encoding="utf-8")
    return project.run_file(file, "-DautoImplicit=false")


def test_the_bridge_builds_without_warnings(project):
    log = output(project.run_lake("build", BRIDGE))
    assert not re.findall(rf"warning: .*{BRIDGE}.*", log)


def test_the_axioms_are_standard_and_the_statements_are_in_mathlibs_words(project):
    assert output(project.run_file(ROOT / "tests/mathlib/Audit.lean")) == ""


def test_the_finite_theorems_apply_to_concrete_models(project, tmp_path):
    models = (ROOT / "tests/mathlib/Models.lean").read_text(encoding="utf-8")
    assert output(compile_text(project, tmp_path, models)) == ""
    not_fixed = models.replace("θstar := .single 0 (12 / 19)", "θstar := 0")
    assert "unsolved goals" in compile_text(project, tmp_path, not_fixed).stdout


def test_the_kernel_accepts_every_module_again(project):
    replay = project.run("leanchecker", "--verbose", BRIDGE, env={"LEAN_NUM_THREADS": "1"})
    assert set(source_modules(ROOT, BRIDGE)) <= set(output(replay).split())


def test_a_mathlib_file_means_the_same_in_either_order_of_imports(project, tmp_path):
    body = UNCHANGED.read_text(encoding="utf-8").partition("\n\n")[2]

    def meaning(*modules):
        header = "".join(f"import {module}\n" for module in modules)
        return output(compile_text(project, tmp_path, header + body))

    own = mathlib_imports(UNCHANGED)
    alone = meaning(*own)
    assert "Mathlib.Tactic.Ring" in alone
    assert meaning("Formal", *own) == alone
    assert meaning(*own, "Formal") == alone
    # The bridge brings more of Mathlib with it, so the file to compare with imports that too.
    more = mathlib_imports(UNCHANGED, *BRIDGE_FILES)
    assert meaning(*more, BRIDGE) == meaning(*more)


def test_the_manuals_examples_compile(project, tmp_path):
    examples = re.findall(r"```lean\n(.*?)```", PAGE, re.DOTALL)
    assert examples
    for example in examples:
        assert output(compile_text(project, tmp_path, example)) == ""
    false = examples[0].replace("(hε : 0 < ε)", "(hε : 0 ≤ ε)")
    assert "error" in compile_text(project, tmp_path, false).stdout


@pytest.mark.parametrize(
    "heading, namespace", [("Dictionary", f"{BRIDGE}.Bridge"), ("Default values", BRIDGE)]
)
def test_the_lemmas_that_the_manual_names_exist(project, tmp_path, heading, namespace):
    section = PAGE.partition(f"## {heading}")[2].partition("\n#")[0]
    last_but_one = re.findall(r"\|([^|\n]*)\|[^|\n]*\|\n", section)
    names = [name for cell in last_but_one for name in re.findall(r"`([^`]+)`", cell)]
    assert len(names) > 5
    checks = [f"#check {namespace}.{name}" for name in [*names, "no_such_theorem"]]
    said = compile_text(project, tmp_path, "\n".join([f"import {BRIDGE}", *checks])).stdout
    errors = [line for line in said.splitlines() if ": error" in line]
    assert len(errors) == 1 and "no_such_theorem" in errors[0]
