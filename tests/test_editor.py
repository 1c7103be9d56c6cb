"""The tactic `hunt` under Lean's language server, as an editor runs it."""

import json
import os
import subprocess
import sys
import time
from pathlib import Path

import pytest

PROOF = "import Hunt\n\nexample (x : Rat) : 0 ≤ x * x := by hunt 600\n"
#: The seconds after which the test gives up waiting.
PATIENCE = 120


def send(server, method, params, **more):
    body = json.dumps({"jsonrpc": "2.0", "method": method, "params": params, **more}).encode()
    server.stdin.write(b"Content-Length: %d\r\n\r\n%b" % (len(body), body))
    server.stdin.flush()


def eventually(condition):
    end = time.monotonic() + PATIENCE
    while not condition() and time.monotonic() < end:
        time.sleep(0.05)
    return condition()


def is_running(pid):
    try:
        os.kill(pid, 0)
    except ProcessLookupError:
        return False
    return True


@pytest.fixture
def server(lean, tmp_path):
    """The language server. Each hunt that it starts writes its process id to the file `pid`."""
    lean.build("Hunt")
    program, wrapper = Path(sys.executable).with_name("formal-rl"), tmp_path / "wrapper"
    wrapper.write_text(f'#!/bin/sh\necho $$ > "{tmp_path}/pid"\nexec "{program}" "$@"\n')
    wrapper.chmod(0o755)
    with subprocess.Popen(
        [lean.lake.with_name("lean"), "--server"],
        cwd=lean.root,
        env={**lean.environment, "FORMAL_RL": str(wrapper)},
        stdin=subprocess.PIPE,
        stdout=subprocess.DEVNULL,
    ) as process:
        send(process, "initialize", {"capabilities": {}}, id=0)
        send(process, "initialized", {})
        yield process
        process.terminate()


def test_an_edit_cancels_a_running_hunt(server, tmp_path):
    (file := tmp_path / "Proof.lean").write_text(PROOF, encoding="utf-8")
    document = {"uri": file.as_uri(), "languageId": "lean", "version": 1, "text": PROOF}
    send(server, "textDocument/didOpen", {"textDocument": document})
    record = tmp_path / "pid"
    assert eventually(lambda: record.exists() and record.read_text().strip())
    pid = int(record.read_text())
    time.sleep(2)
    assert is_running(pid)
    edit = {
        "textDocument": {"uri": file.as_uri(), "version": 2},
        "contentChanges": [{"text": PROOF.replace("hunt 600", "sorry")}],
    }
    send(server, "textDocument/didChange", edit)
    assert eventually(lambda: not is_running(pid)) and server.poll() is None
