"""What every command shares."""

import os
import subprocess
import sys

from models import EXAMPLES

from harness.cli import main


def test_a_closed_pipe_ends_the_command_quietly():
    reader, writer = os.pipe()
    os.close(reader)
    program = "import sys; from harness.cli import main; sys.exit(main())"
    command = sys.executable, "-c", program, "eval", "dq", EXAMPLES / "dq.toml"
    process = subprocess.run(command, stdout=writer, stderr=subprocess.PIPE)
    os.close(writer)
    assert (process.returncode, process.stderr) == (141, b"")


def test_a_fault_of_the_program_is_not_a_refutation(monkeypatch, capsys):
    monkeypatch.setattr("harness.hunt.targets.load", lambda target: 1 / 0)
    assert main(["hunt", "dq.bias_sharp"]) == 70
    assert "ZeroDivisionError" in capsys.readouterr().err
