"""Find the pinned Lean toolchain, build modules of the library, and run Lean on a file."""

import json
import os
import re
import shutil
import subprocess
import sys
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, NamedTuple

from harness.errors import InputError

Completed = subprocess.CompletedProcess[str]

#: Where `make` installs Lean, and a file beside it that exists until the installation is whole.
TOOLCHAIN = ".toolchain"
PARTIAL = ".toolchain.partial"
LAKEFILES = ("lakefile.lean", "lakefile.toml")
#: The libraries of formal-rl that build without Mathlib, and those of Lean itself.
LIBRARIES = ("Formal", "Hunt")
_KNOWN = (*LIBRARIES, "Init", "Std", "Lean")
#: The line with which Lake says that it has compiled a module.
_BUILT = re.compile(r". \[\d+/\d+\] Built (.+?)(?: \([\d.]+m?s\))?$")


class LeanUnavailable(InputError):
    """There is no Lake project here, or no Lean of the version that it pins."""


class LeanError(RuntimeError):
    """Lean or Lake failed. The message is what it printed."""


class Messages(NamedTuple):
    """What Lean said of a file. `errors` is empty just when it accepted the file."""

    errors: str
    #: The output of commands such as `#print`.
    notes: list[str]


def is_formal_rl(root: Path) -> bool:
    """Whether a folder holds the sources of formal-rl itself."""
    return (root / "lakefile.lean").is_file() and (root / "Formal/Meta/Audit.lean").is_file()


def checkout() -> Path | None:
    """The source tree that this package runs from, or `None` if it was installed from a wheel."""
    root = Path(__file__).resolve().parents[2]
    return root if is_formal_rl(root) else None


def enclosing_project(path: Path) -> Path | None:
    """The nearest Lake project that holds `path`."""
    path = path.resolve()
    folders = (path, *path.parents)
    return next((p for p in folders if any((p / name).is_file() for name in LAKEFILES)), None)


def _required_projects(root: Path) -> list[Path]:
    """The projects that the one at `root` requires by path, as far as its files show."""
    texts = [
        (root / name).read_text(encoding="utf-8") for name in LAKEFILES if (root / name).is_file()
    ]
    # `path = "../a"` in TOML, and `from "../a"` or `from ".." / "a"` in Lean.
    quoted = r"""["']([^"']+)["']"""
    paths = re.finditer(rf"(?:\bpath\s*=|\bfrom)(?:[\s/]*{quoted})+", "\n".join(texts))
    return [root.joinpath(*re.findall(quoted, path[0])).resolve() for path in paths]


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
        """The toolchain of the project at `root`: the one on PATH, or else a `.toolchain/`.

        That folder may be the project's, or that of a checkout of formal-rl that it uses. By
        default the project is the checkout or, from a wheel, the one around the working folder.
        """
        root = root or checkout() or enclosing_project(Path.cwd())
        homes = (
            [root.resolve(), *_required_projects(root), *filter(None, [checkout()])] if root else []
        )
        pinning = next((home for home in homes if (home / "lean-toolchain").is_file()), None)
        if pinning is None:
            raise LeanUnavailable(
                "this needs Lean: run it in a checkout of formal-rl, or in a Lake project that "
                "requires it"
            )
        version = pinned_version(pinning)
        installed = [home / TOOLCHAIN / "bin" for home in homes]
        unfinished = [home / TOOLCHAIN / "bin" for home in homes if (home / PARTIAL).exists()]
        for folder in (None, *installed):
            if lake := shutil.which("lake", path=folder):
                lean = cls(homes[0], Path(lake).absolute())
                is_whole = lean.lake.parent not in unfinished
                if is_whole and f"(Lean version {version})" in lean._version():
                    return lean
        raise LeanUnavailable(
            f"Lean {version} is neither on PATH nor in {homes[0] / TOOLCHAIN}; "
            "`make setup` in a checkout installs it"
        )

    def _version(self) -> str:
        return self._spawn([self.lake, "--version"], self.lake_environment).stdout

    def run_lake(self, *args: str) -> Completed:
        """Run `lake` in the project and capture its output."""
        return self._spawn(self._lake_command(*args), self.lake_environment)

    def _lake_command(self, *args: str) -> list[str | Path]:
        # Lake would otherwise write a `lean-toolchain` into a project that has none, and stop.
        return [self.lake, "--keep-toolchain", *args]

    def build(self, *modules: str) -> None:
        """Bring the modules up to date (all of them, if none is named), or raise `LeanError`."""
        output(self.run_lake("build", "--quiet", *modules))

    def building(self, *arguments: str) -> Iterator[str]:
        """Run `lake build`, and yield each module as it is compiled. Raises `LeanError` at the end
        if the build failed. The progress goes to standard error."""
        said = []
        with subprocess.Popen(
            self._lake_command("build", "--no-ansi", *arguments),
            cwd=self.root,
            env=self.lake_environment,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            encoding="utf-8",
        ) as process:
            for line in process.stdout or ():
                if built := _BUILT.match(line):
                    print(line, end="", file=sys.stderr, flush=True)
                    yield built[1]
                else:
                    said.append(line)
        if process.returncode:
            raise LeanError("".join(said).strip())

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

    def _header(self, text: str) -> dict[str, Any]:
        """The imports of a text, as Lean reads them."""
        with TemporaryDirectory() as folder:
            (file := Path(folder, "Input.lean")).write_text(text, encoding="utf-8")
            process = self._spawn(["lean", "--deps-json", file], self.lake_environment)
        header = json.loads(output(process))["imports"][0].get("result")
        return dict(header or {"imports": [], "isModule": False})

    def imports(self, text: str) -> list[str]:
        """The modules that a text imports, and all behind those that are not Lean's or ours."""
        header = self._header(text)
        direct = [entry["module"] for entry in header["imports"]]
        if all(module.partition(".")[0] in _KNOWN for module in direct):
            return direct
        # Only for a file that is no `module` does Lake list the private imports too.
        with TemporaryDirectory() as folder:
            (file := Path(folder, "Input.lean")).touch()
            process = self._setup(file, header | {"isModule": False})
        return (
            direct if process.returncode else [*direct, *json.loads(process.stdout)["importArts"]]
        )

    def _setup(self, file: Path, header: dict[str, Any]) -> Completed:
        """Build the imports in `header`, and have Lake say how it would compile `file`."""
        command = self._lake_command("--quiet", "setup-file", str(file.resolve()), "-")
        return self._spawn(command, self.lake_environment, given=json.dumps(header))

    def elaborate(
        self, text: str, label: str, file: Path | None = None, env: Mapping[str, str] | None = None
    ) -> Messages:
        """Build the imports of a Lean text and compile it, with `env` added to the environment.

        It gets the options that Lake would give `file`: those of its library or its project or,
        outside any project, Lean's own defaults. Its errors call it `label`.
        """
        with TemporaryDirectory() as folder:
            (copy := Path(folder, "Input.lean")).write_text(text, encoding="utf-8")
            place = file if file and file.exists() else copy
            process = self._setup(place, self._header(text))
            if not process.returncode:
                setup = json.loads(process.stdout)
                if file and not enclosing_project(file):
                    setup["options"] = {}
                (settings := Path(folder, "setup.json")).write_text(json.dumps(setup))
                command: list[str | Path] = ["lean", "--json", "--setup", settings, copy]
                process = self._spawn(command, {**self.lake_environment, **(env or {})})
        said = [json.loads(line) for line in process.stdout.split("\n") if line.startswith('{"')]
        errors = "\n".join(
            f"{label}:{m['pos']['line']}:{m['pos']['column']}: error: {m['data']}"
            for m in said
            if m["severity"] == "error"
        )
        if process.returncode and not errors:
            errors = (
                process.stderr.replace(str(place.resolve()), label).strip()
                or "Lean stopped silently"
            )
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
        self,
        command: list[str | Path],
        env: Mapping[str, str],
        timeout: float | None = None,
        given: str | None = None,
    ) -> Completed:
        return subprocess.run(
            command,
            input=given,
            cwd=self.root,
            env=env,
            capture_output=True,
            encoding="utf-8",
            timeout=timeout,
        )


def output(process: Completed) -> str:
    """What a process wrote to `stdout`. Raises `LeanError` if it failed."""
    if process.returncode != 0:
        raise LeanError((process.stdout + process.stderr).strip())
    return process.stdout
