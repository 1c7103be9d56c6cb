"""A wheel and a git URL each install a package that works away from the checkout."""

import json
import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from models import EXAMPLES

ROOT = Path(__file__).parents[1]


def call(*command, **options):
    return subprocess.run(command, check=True, capture_output=True, text=True, **options).stdout


def wheel(folder):
    call(sys.executable, "-m", "build", "--wheel", "--no-isolation", "--outdir", folder, ROOT)
    return next(folder.glob("*.whl"))


def git_url(folder):
    """A repository of the package's files as they are now, committed or not."""
    repository = folder / "repository"
    shutil.copytree(ROOT / "harness", repository / "harness")
    for name in ("pyproject.toml", "README.md", "LICENSE", ".gitignore"):
        shutil.copy(ROOT / name, repository)
    git = "git", "-c", "user.name=Test", "-c", "user.email=test@example.org"
    for arguments in (["init"], ["add", "."], ["commit", "--no-gpg-sign", "-m", "Copy"]):
        call(*git, *arguments, cwd=repository)
    return f"git+{repository.as_uri()}"


@pytest.fixture(scope="module", params=[wheel, git_url])
def site(request, tmp_path_factory):
    """The folder that the package is installed in."""
    folder = tmp_path_factory.mktemp("installed")
    offline = "--no-deps", "--no-index", "--no-build-isolation", "--no-compile"
    source = request.param(folder)
    call(sys.executable, "-m", "pip", "install", *offline, "--target", folder / "site", source)
    return folder / "site"


def test_the_installed_command_runs(tmp_path, site):
    away = {"cwd": tmp_path, "env": os.environ | {"PATH": "", "PYTHONPATH": str(site)}}
    where = call(sys.executable, "-c", "import harness; print(harness.__file__)", **away)
    assert Path(where.strip()).is_relative_to(site)
    program = sys.executable, site / "bin/formal-rl"
    result = call(*program, "eval", "dq", EXAMPLES / "dq.toml", "--exact", "--json", **away)
    assert json.loads(result)["D"] == "33/49"
    assert "our_bound" in call(*program, "reproduce", "plugin", **away)
    assert (tmp_path / "plugin.png").stat().st_size > 1000
    hunt = *program, "hunt", "dq.bias_sharp", "--scale", "0.9", "--json"
    process = subprocess.run(hunt, capture_output=True, **away)
    assert process.returncode == 1 and json.loads(process.stdout)["refuted"], process.stderr
    assert (site / "harness/lean/trials.json").is_file()


def test_the_installed_command_hunts_in_a_project_that_requires_a_checkout(lean, tmp_path, site):
    requirement = f'{{name = "formal-rl", path = {json.dumps(str(ROOT))}}}'
    (tmp_path / "lakefile.toml").write_text(f'name = "mine"\nrequire = [{requirement}]\n')
    (tmp_path / "Claim.lean").write_text("theorem claim (n : Nat) : n * n < 50 := sorry")
    # Where the checkout has a toolchain of its own, that one must be found through the lakefile.
    path = os.defpath if (ROOT / ".toolchain").exists() else os.environ["PATH"]
    process = subprocess.run(
        [sys.executable, site / "bin/formal-rl", "hunt", "Claim.lean:claim", "--json"],
        cwd=tmp_path,
        env=os.environ | {"PATH": path, "PYTHONPATH": str(site)},
        capture_output=True,
    )
    assert process.returncode == 1 and json.loads(process.stdout)["refuted"], process.stderr
