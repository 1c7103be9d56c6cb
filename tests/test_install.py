"""A wheel and a git URL each install a package that works away from the checkout, without Lean."""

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


@pytest.mark.parametrize("source", [wheel, git_url])
def test_the_installed_command_runs(tmp_path, source):
    site = tmp_path / "site"
    offline = "--no-deps", "--no-index", "--no-build-isolation", "--no-compile"
    call(sys.executable, "-m", "pip", "install", *offline, "--target", site, source(tmp_path))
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
