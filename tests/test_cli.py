"""What every command shares."""

import os
import subprocess
import sys

import pytest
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
    monkeypatch.setattr("harness.hunt.targets.find", lambda texts: 1 / 0)
    assert main(["hunt", "dq.bias_sharp"]) == 70
    assert "ZeroDivisionError" in capsys.readouterr().err


def run(*arguments, **options):
    program = "import sys; from harness.cli import main; sys.exit(main())"
    options = {"stderr": subprocess.PIPE} | options
    return subprocess.run([sys.executable, "-c", program, *arguments], **options)


@pytest.mark.skipif(not os.path.exists("/dev/full"), reason="needs a device that is always full")
@pytest.mark.parametrize(
    "arguments", [["--help"], ["eval", "dq", EXAMPLES / "marketplace.json", "--json"]]
)
def test_a_full_output_is_one_message(arguments):
    with open("/dev/full", "w") as full:
        process = run(*arguments, stdout=full)
        assert run(*arguments, stdout=full, stderr=full).returncode == 2
    message = b"formal-rl: cannot write the output: No space left on device\n"
    assert (process.returncode, process.stderr) == (2, message)


def test_a_closed_output_is_one_message():
    process = run("eval", "dq", EXAMPLES / "dq.toml", preexec_fn=lambda: os.close(1))
    assert process.returncode == 2 and process.stderr.endswith(b"standard output is closed\n")


def test_a_console_without_greek_gets_escapes(tmp_path):
    (path := tmp_path / "P.csv").write_text(",α,é\nα,0.5,0.5\né,0.5,0.5", encoding="utf-8")
    environment = os.environ | {"PYTHONIOENCODING": "cp1252"}
    process = run("eval", "chain", path, stdout=subprocess.PIPE, env=environment)
    assert (process.returncode, process.stderr) == (0, b"")
    assert "[\\u03b1, é]" in process.stdout.decode("cp1252")
