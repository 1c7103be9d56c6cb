"""`docs/tutorial.md`, run as it is written."""

import re
import shlex
from pathlib import Path

from harness.cli import main

TEXT = (Path(__file__).parent.parent / "docs" / "tutorial.md").read_text(encoding="utf-8")


def test_the_tutorial_goes_from_wrong_to_proved(lean, tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    files = dict(re.findall(r"`(\w+\.lean)`:\n\n```lean\n(.*?)```", TEXT, re.DOTALL))
    for name, source in files.items():
        Path(name).write_text(source, encoding="utf-8")
    statuses = []
    for command, shown in re.findall(r"```console\n\$ ([^\n]*)\n(.*?)```", TEXT, re.DOTALL):
        if command.startswith("lake env lean "):
            process = lean.run_file(Path(command.split()[-1]))
            status, printed = process.returncode, process.stdout
        else:
            status, printed = main(shlex.split(command)[1:]), "".join(capsys.readouterr())
        statuses.append(status)
        assert [line for line in shown.splitlines() if line != "…" and line not in printed] == []
    assert statuses == [1, 0, 0, 1, 0]
    assert files["Proved.lean"].startswith(files["Corrected.lean"].removesuffix("  sorry\n"))
