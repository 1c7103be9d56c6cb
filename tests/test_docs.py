"""The README's commands print what it shows, and the manual's links lead somewhere."""

import re
import shlex
from pathlib import Path

import pytest

from harness import cli

ROOT = Path(__file__).parent.parent
README = (ROOT / "README.md").read_text(encoding="utf-8")
PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]


@pytest.mark.parametrize(
    "block",
    re.findall(r"```console\n\$ formal-rl (.*?)```", README, re.DOTALL),
    ids=["eval", "hunt"],
)
def test_the_readme_shows_real_output(block, capsys, monkeypatch):
    command, *shown = block.splitlines()
    monkeypatch.chdir(ROOT)
    assert cli.main(shlex.split(command)) in (0, 1)
    assert set(shown) - {"..."} <= set(capsys.readouterr().out.splitlines())


def test_the_eval_commands_of_the_manual_run(monkeypatch):
    page = (ROOT / "docs/formats.md").read_text(encoding="utf-8")
    commands = re.findall(r"^formal-rl (eval [a-z].*)", page, re.MULTILINE)
    monkeypatch.chdir(ROOT)
    assert {cli.main(shlex.split(command)) for command in commands} == {0}


def test_every_link_between_pages_has_its_file():
    links = [
        page.parent / target
        for page in PAGES
        for target in re.findall(r"\]\((?!https?:)([^)#]+)", page.read_text(encoding="utf-8"))
    ]
    assert [link for link in links if not link.exists()] == []
    assert set(PAGES[1:]) <= set(links), "a page that nothing links to"
