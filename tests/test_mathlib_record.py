"""The record of what the bridge to Mathlib was checked against. No Lean is needed."""

import json
import re
from pathlib import Path

import pytest

from harness.cli import main
from harness.lean import mathlib
from harness.lean.audit import Audit
from harness.lean.project import Lean

ROOT = Path(__file__).parent.parent
FILES = {
    "lean-toolchain": "leanprover/lean4:v4.33.0\n",
    "FormalMathlib/Real.lean": "module\npublic import Formal.Field\nimport Mathlib.Data.Real\n",
    "Formal/Field.lean": "module\npublic meta import Formal.Attr\n",
    "Formal/Attr.lean": "module\n",
    "Formal/Unused.lean": "module\n",
}


@pytest.fixture
def describe(tmp_path):
    """Record a small checkout. Call the result with changes to its files; `None` deletes one."""

    def change(files):
        for name, text in files.items():
            file = tmp_path / name
            file.parent.mkdir(exist_ok=True)
            if text is None:
                file.unlink()
            else:
                file.write_bytes(text.encode())

    def describe(files):
        change(files)
        return mathlib.describe(tmp_path, tmp_path / "record.json")

    change(FILES)
    mathlib.write(tmp_path, "Mathlib at abc123", tmp_path / "record.json")
    return describe


@pytest.mark.parametrize(
    "files",
    [{}, {"Formal/Unused.lean": "-- edited\n"}, {"Formal/Attr.lean": "module\r\n"}],
    ids=["nothing", "a module that the bridge does not import", "line endings"],
)
def test_what_does_not_count_as_a_change(describe, files):
    assert describe(files).endswith("against Mathlib at abc123. Its sources are the same as then.")


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("Formal/Attr.lean", "module\n-- edited\n"),
        ("Formal/Attr.lean", None),
        ("FormalMathlib/New.lean", "module\n"),
        ("lean-toolchain", "leanprover/lean4:v4.34.0\n"),
    ],
)
def test_a_changed_source_is_named(describe, name, text):
    assert describe({name: text}).endswith(f"have changed since: {name}.")


def test_many_changes_are_counted(describe):
    added = {f"FormalMathlib/New{i}.lean": "" for i in range(5)}
    assert describe(added).endswith("FormalMathlib/New2.lean and 2 more.")


def test_the_shipped_record_names_the_mathlib_that_the_manual_names():
    (commit,) = re.findall(r"\b[0-9a-f]{10,40}\b", mathlib.describe(None))
    assert commit in (ROOT / "docs/mathlib.md").read_text(encoding="utf-8")


@pytest.fixture
def status(monkeypatch, capsys):
    """Run `formal-rl status` in a folder, with no results and no Lean. Return what it prints."""
    monkeypatch.setattr(Lean, "find", lambda root: None)
    monkeypatch.setattr("harness.lean.audit.audit", lambda *_, wfail: Audit([], [], 0, [], []))
    monkeypatch.setattr("harness.lean.catalogue.shipped", list)
    monkeypatch.setattr("harness.hunt.coverage.remembered_coverage", lambda *_: {})

    def status(folder, *options):
        monkeypatch.chdir(folder)
        assert main(["status", *options]) == 0
        return capsys.readouterr()

    return status


@pytest.mark.parametrize("options", [[], ["--shipped"]], ids=["live", "shipped"])
def test_status_says_what_has_changed_since_the_check(status, monkeypatch, options):
    recorded = json.loads(mathlib.RECORD.read_bytes())["sources"]
    monkeypatch.setattr(mathlib, "sources", lambda root: recorded)
    assert status(ROOT, *options).out.endswith("Its sources are the same as then.\n")
    recorded["FormalMathlib/Main.lean"] = "another hash"
    changed = "Its sources have changed since: FormalMathlib/Main.lean.\n"
    assert status(ROOT, *options).out.endswith(changed)
    out, err = status(ROOT, *options, "--json")
    assert json.loads(out) == [] and err.endswith(changed)


def test_status_of_another_project_does_not_speak_of_the_bridge(status, tmp_path):
    (tmp_path / "lakefile.toml").write_text('name = "mine"')
    out = status(tmp_path).out
    assert "Checked now" in out and mathlib.BRIDGE not in out
