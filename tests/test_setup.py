"""Set-up, with stand-ins for Lake, the conda clients and pip."""

import os
import re
import shutil
import subprocess
import sys
import tomllib
from pathlib import Path

import pytest
from packaging.requirements import Requirement
from packaging.utils import canonicalize_name

from scripts import setup_python

ROOT = Path(__file__).parent.parent

#: Installs a `lake` that works, and only then ends as `$ENDING` says.
CLIENT = """echo "$@" >> calls
PATH={system}
while [ "$1" != --prefix ]; do shift; done
mkdir "$2" "$2/bin" && cp packaged/lake "$2/bin" && eval "$ENDING"
"""


def program(path, script):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(f"#!/bin/sh\n{script}\n")
    path.chmod(0o755)


def fake_lake(folder, version):
    program(folder / "lake", f'echo "$0 $1 (Lean version {version})"')


class Machine:
    """A checkout that pins Lean 4.33.0, where PATH holds only what a test puts in `bin/`."""

    def __init__(self, root):
        self.root, self.bin, self.own = root, root / "bin", root / ".toolchain" / "bin"
        (root / "lean-toolchain").write_text("leanprover/lean4:v4.33.0\n")
        (root / "calls").touch()
        for package in ("harness", "scripts"):
            ignore = shutil.ignore_patterns("__pycache__", "*.json")
            shutil.copytree(ROOT / package, root / package, ignore=ignore)
        fake_lake(root / "packaged", "4.33.0")

    def add_client(self, name="micromamba"):
        program(self.bin / name, CLIENT.format(system=os.path.dirname(shutil.which("cp"))))

    def build(self, ending="", path=None):
        env = {"PATH": str(path or self.bin), "ENDING": ending}
        command = [sys.executable, "-m", "scripts.lake", "build"]
        return subprocess.run(command, cwd=self.root, env=env, capture_output=True, text=True)

    def installations(self):
        return (self.root / "calls").read_text().splitlines()


@pytest.fixture
def machine(tmp_path):
    return Machine(tmp_path)


def test_the_pinned_version_on_path_is_used(machine):
    fake_lake(machine.bin, "4.33.0")
    machine.add_client()
    assert f"{machine.bin}/lake build" in machine.build().stdout
    assert machine.installations() == []


@pytest.mark.parametrize(
    ("client", "version"), [("micromamba", "4.32.0"), ("mamba", "4.33.0-rc1"), ("conda", None)]
)
def test_otherwise_a_conda_client_installs_it_once(machine, client, version):
    if version:
        fake_lake(machine.bin, version)
    machine.add_client(client)
    for _ in range(2):
        assert f"{machine.own}/lake build" in machine.build().stdout
    (call,) = machine.installations()
    assert "conda-forge" in call and call.endswith("lean4=4.33.0")


@pytest.mark.parametrize(("version", "installations"), [("4.33.0", 0), ("4.32.0", 1)])
def test_an_existing_toolchain_is_kept_unless_the_pin_moved(machine, version, installations):
    fake_lake(machine.own, version)
    machine.add_client()
    assert f"{machine.own}/lake build (Lean version 4.33.0)" in machine.build().stdout
    assert len(machine.installations()) == installations


def test_without_a_client_it_says_how_to_get_elan(machine):
    fake_lake(machine.bin, "4.32.0")
    process = machine.build()
    assert process.returncode == 1
    assert "elan" in process.stderr and "Traceback" not in process.stderr


@pytest.mark.parametrize("ending", ["exit 1", "kill -9 $PPID"])
def test_an_unfinished_toolchain_is_installed_again(machine, ending):
    machine.add_client()
    assert machine.build(ending).returncode != 0
    assert (machine.own / "lake").exists()
    assert machine.build(path=f"{machine.own}:{machine.bin}").returncode == 0
    assert machine.build().returncode == 0
    assert len(machine.installations()) == 2


@pytest.fixture
def set_up_python(tmp_path, monkeypatch):
    """Runs the set-up in an empty checkout, and returns the tools that it called."""
    monkeypatch.chdir(tmp_path)
    for name in ("pyproject.toml", "requirements.lock"):
        shutil.copy(ROOT / name, name)

    def set_up(interrupt=None, extras=True):
        tools = []

        def run(command, check):
            tools.append(command[2])
            assert command[2] == "venv" or ("dev" in command[-1]) == extras
            program(setup_python.PYTHON, "")
            if command[2] == interrupt:
                raise InterruptedError

        monkeypatch.setattr(subprocess, "run", run)
        setup_python.main(extras)
        return tools

    return set_up


def test_pip_runs_again_only_when_the_lock_changes(set_up_python):
    assert set_up_python() == ["venv", "pip"]
    assert set_up_python() == []
    setup_python.LOCK.write_text("numpy==2.0.0\n")
    assert set_up_python() == ["pip"]


def test_the_check_installs_no_extras_and_accepts_an_environment_with_them(set_up_python):
    assert set_up_python(extras=False) == ["venv", "pip"]
    assert set_up_python(extras=False) == []
    assert set_up_python() == ["pip"]
    assert set_up_python(extras=False) == set_up_python() == []


#: Stands in for `python -m venv` and `python -m pip`. It ends only once Lake has started to build.
INSTALLER = """echo "$@" >> calls
case "$*" in *pip*)
    for _ in $(seq 600); do [ -e building ] && exit $PIP; sleep 0.1; done
    exit 1
esac
"""


@pytest.mark.parametrize(("pip", "lake"), [(0, 0), (1, 0), (0, 1)])
def test_the_check_builds_while_pip_runs_and_audits_if_both_succeed(machine, pip, lake):
    (machine.root / "Formal/Meta").mkdir(parents=True)
    for name in ("pyproject.toml", "requirements.lock", "lakefile.lean", "Formal/Meta/Audit.lean"):
        shutil.copy(ROOT / name, machine.root / name)
    program(machine.root / setup_python.PYTHON, INSTALLER)
    building = f'case "$*" in *build*--wfail*) touch building; echo a warning; exit {lake};; esac'
    program(machine.bin / "lake", f'{building}\necho "(Lean version 4.33.0)"')
    path = os.pathsep.join([str(machine.bin), os.defpath])
    env = {"PATH": path, "PIP": str(pip)}
    command = [sys.executable, "-S", "-m", "scripts.check"]  # -S: the standard library alone
    process = subprocess.run(command, cwd=machine.root, env=env, capture_output=True, text=True)
    assert process.returncode == (pip or lake) and "Traceback" not in process.stderr
    assert ("a warning" in process.stderr) == bool(lake)
    installation, *audits = machine.installations()
    assert installation.endswith("-e .")
    assert audits == ([] if pip or lake else [".venv/bin/formal-rl status --wfail"])
    if audits:
        (machine.root / "building").unlink()
        subprocess.run(command, cwd=machine.root, env=env, check=True)
        assert machine.installations() == [installation, *audits, *audits]
        assert not (machine.root / "building").exists()


@pytest.mark.parametrize("tool", ["venv", "pip"])
def test_an_unfinished_environment_is_made_again(set_up_python, tool):
    with pytest.raises(InterruptedError):
        set_up_python(interrupt=tool)
    assert set_up_python() == ["venv", "pip"]


def test_an_existing_environment_is_adopted_and_never_cleared(set_up_python):
    program(setup_python.PYTHON, "")
    with pytest.raises(InterruptedError):
        set_up_python(interrupt="pip")
    assert set_up_python() == ["pip"]


def test_the_lock_pins_every_dependency_and_holds_only_versions():
    lines = (ROOT / "requirements.lock").read_text().splitlines()[1:]
    assert all(re.fullmatch(r"[\w.-]+==[\w.]+", line) for line in lines)
    pins = {canonicalize_name(name): pin for name, pin in (line.split("==") for line in lines)}
    project = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]
    for group in [project["dependencies"], *project["optional-dependencies"].values()]:
        for wanted in map(Requirement, group):
            pin = pins.get(canonicalize_name(wanted.name))
            assert pin and pin in wanted.specifier, f"{wanted}: run `make lock`"
