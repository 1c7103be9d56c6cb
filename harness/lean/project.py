"""Find the pinned Lean toolchain, build modules of the library, and run Lean on a file."""

import json
import os
import shutil
import subprocess
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple

from harness.errors import InputError

Completed = subprocess.CompletedProcess[str]

#: Where `make` installs Lean, and a file beside it that exists until the installation is whole.
TOOLCHAIN = ".toolchain"
PARTIAL = ".toolchain.partial"


class LeanUnavailable(InputError):
    """There is no Lake project here, or no Lean of the version that it pins."""


class LeanError(RuntimeError):
    """Lean or Lake failed. The message is what it printed."""


class Messages(NamedTuple):
    """What Lean said of a file. `errors` is empty just when it accepted the file."""

    errors: str
    #: The output of commands such as `#print`.
    notes: list[str]


def checkout() -> Path | None:
    """The source tree that this package runs from, or `None` if it was installed from a wheel."""
    root = Path(__file__).resolve().parents[2]
    return root if (root / "lakefile.lean").is_file() else None


def enclosing_project(path: Path) -> Path | None:
    """The nearest Lake project that holds `path`."""
    path = path.resolve()
    return next((p for p in (path, *path.parents) if (p / "lake-manifest.json").is_file()), None)


def pinned_version(root: Path) -> str:
    """The version of Lean that the project at `root` asks for, such as "4.33.0"."""
    return (root / "lean-toolchain").read_text().strip().rpartition(":")[2].removeprefix("v")


@dataclass(frozen=True)
class Lean:
    """A Lake project at `root`, and the `lake` of the version that it pins."""

    root: Path
    lake: Path

    @classmethod
    def find(cls, root: Path | None = None) -> "Lean":
        """The toolchain of the project at `root`: the one on PATH, or else `.toolchain/`.

        By default the project is the checkout or, from a wheel, the one around the working folder.
        """
        root = root or checkout() or enclosing_project(Path.cwd())
        if root is None or not (root / "lean-toolchain").is_file():
            raise LeanUnavailable(
                "this needs Lean: run it in a checkout of formal-rl, or in a Lake project that "
                "requires it"
            )
        root = root.resolve()
        version, own = pinned_version(root), root / TOOLCHAIN / "bin"
        for folder in (None, own):
            if lake := shutil.which("lake", path=folder):
                lean = cls(root, Path(lake).absolute())
                if lean.lake.parent == own and (root / PARTIAL).exists():
                    continue
                if f"(Lean version {version})" in lean.run_lake("--version").stdout:
                    return lean
        raise LeanUnavailable(
            f"Lean {version} is neither on PATH nor in {root / TOOLCHAIN}; "
            "`make setup` in a checkout installs it"
        )

    def run_lake(self, *args: str) -> Completed:
        """Run `lake` in the project and capture its output."""
        return self._spawn([self.lake, *args], self.lake_environment)

    def build(self, *modules: str) -> None:
        """Bring the modules up to date (all of them, if none is named), or raise `LeanError`."""
        output(self.run_lake("build", "--quiet", *modules))

    def run(
        self,
        tool: str,
        *args: str | Path,
        env: Mapping[str, str] | None = None,
        timeout: float | None = None,
    ) -> Completed:
        """Run `lean` or another tool as `lake env` would, with `env` added. Nothing is built."""
        return self._spawn([tool, *args], {**self.environment, **(env or {})}, timeout)

    def run_file(self, file: Path, *options: str, timeout: float | None = None) -> Completed:
        """Compile a file whose imports are built. Lean's messages are in `stdout`."""
        return self.run("lean", *options, file.resolve(), timeout=timeout)

    def elaborate(self, text: str, label: str) -> Messages:
        """Build the imports of a Lean text and compile it. Its errors call it `label`."""
        with TemporaryDirectory() as folder:
            (file := Path(folder, "Input.lean")).write_text(text, encoding="utf-8")
            options = ["--json", "-DautoImplicit=false"]
            process = self.run_lake("--quiet", "lean", str(file), "--", *options)
        said = [json.loads(line) for line in process.stdout.split("\n") if line.startswith('{"')]
        errors = "\n".join(
            f"{label}:{m['pos']['line']}:{m['pos']['column']}: error: {m['data']}"
            for m in said
            if m["severity"] == "error"
        )
        if process.returncode and not errors:
            errors = process.stderr.replace(str(file), label).strip() or "Lean stopped silently"
        return Messages(errors, [m["data"] for m in said if m["severity"] == "information"])

    @property
    def lake_environment(self) -> dict[str, str]:
        """The process's variables, with this toolchain first on PATH."""
        return {**os.environ, "PATH": os.pathsep.join([str(self.lake.parent), *os.get_exec_path()])}

    @cached_property
    def environment(self) -> dict[str, str]:
        """The variables under `lake env`. Lake is slow to start, so it is asked once."""
        settings = (line.partition("=") for line in output(self.run_lake("env")).splitlines())
        return {**os.environ, **{name: value for name, _, value in settings if value}}

    def _spawn(
        self, command: list[str | Path], env: Mapping[str, str], timeout: float | None = None
    ) -> Completed:
        return subprocess.run(
            command, cwd=self.root, env=env, capture_output=True, encoding="utf-8", timeout=timeout
        )


def output(process: Completed) -> str:
    """What a process wrote to `stdout`. Raises `LeanError` if it failed."""
    if process.returncode != 0:
        raise LeanError((process.stdout + process.stderr).strip())
    return process.stdout
