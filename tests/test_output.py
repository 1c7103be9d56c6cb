"""A file is replaced only where that loses nothing, and compiled loops are never stale."""

import os
import stat
import subprocess
import sys

import pytest
from models import refusal

from harness import InputError
from harness.io import output


def test_an_input_is_not_replaced_under_any_name(tmp_path):
    (source := tmp_path / "In.lean").write_text("theorem")
    (tmp_path / "soft").symlink_to(source)
    (tmp_path / "hard").hardlink_to(source)
    for name in ("In.lean", "soft", "hard"):
        with pytest.raises(InputError, match="it is an input"):
            output.write(tmp_path / name, b"{}", inputs=[tmp_path / "absent", source])
    assert source.read_text() == "theorem"


def test_special_and_read_only_files_are_not_replaced(tmp_path):
    os.mkfifo(pipe := tmp_path / "pipe.png")
    (locked := tmp_path / "locked.png").write_text("old")
    locked.chmod(0o444)
    (tmp_path / "loop").symlink_to("loop")
    assert "not a regular file" in refusal("reproduce", "dq", "--plot", pipe)
    assert "read-only" in refusal("reproduce", "dq", "--plot", locked)
    assert pipe.is_fifo() and locked.read_text() == "old"
    for path in (tmp_path, tmp_path / "loop", tmp_path / "absent/file"):
        with pytest.raises(InputError, match="cannot write"):
            output.check_target(path)


@pytest.mark.parametrize("mode", [0o600, 0o755])
def test_a_replaced_file_keeps_its_permissions_and_links(tmp_path, mode):
    (path := tmp_path / "model.json").write_text("old")
    (link := tmp_path / "link").symlink_to(path)
    path.chmod(mode)
    os.utime(path, (0, 0))
    output.write(link, b"new")
    assert path.read_text() == "new" and link.is_symlink()
    assert stat.S_IMODE(path.stat().st_mode) == mode and path.stat().st_mtime > 0


KERNEL = """
from harness.numerics.jit import Loop
from offset import shift
from constant import SCALE

def kernel(x):
    return SCALE * shift(x)

compiled = Loop(kernel, shift).compiled
print(compiled(1), sum(compiled.stats.cache_hits.values()))
"""


def run_kernel(folder, shift, scale, **variables):
    """What the kernel returns, and whether it came from the cache."""
    (folder / "kernel.py").write_text(KERNEL)
    (folder / "offset.py").write_text(f"def shift(x):\n    return x + {shift}\n")
    (folder / "constant.py").write_text(f"SCALE = {scale}\n")
    environment = {k: v for k, v in os.environ.items() if k != "NUMBA_CACHE_DIR"} | variables
    printed = subprocess.check_output([sys.executable, "-B", folder / "kernel.py"], env=environment)
    return tuple(map(int, printed.split()))


def test_the_cache_sees_a_change_in_another_file(tmp_path):
    results = [run_kernel(tmp_path, *code) for code in ((1, 10), (1, 10), (2, 10), (2, 100))]
    assert results == [(20, 0), (20, 1), (30, 0), (300, 0)]


def test_a_loop_is_compiled_where_no_cache_can_be_written(tmp_path):
    (blocked := tmp_path / "__pycache__").touch()  # A file in its place stops even root.
    assert run_kernel(tmp_path, 1, 10, HOME=str(blocked), XDG_CACHE_HOME=str(blocked)) == (20, 0)
