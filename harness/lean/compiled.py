"""The modules of a Lean library, their compiled files, and fingerprints of those files."""

import hashlib
import json
import os
import re
from collections.abc import Iterable
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from harness.lean.project import Lean

#: The files that hold a module's declarations. A `module` file keeps its proofs in the last.
OLEANS = (".olean", ".olean.server", ".olean.private")


def module_path(module: str) -> Path:
    """Where a module's files are, without their suffix: `A/my-file` for `A.«my-file»`."""
    return Path(*(part.strip("«»") for part in re.findall(r"«[^»]*»|[^.]+", module)))


def source_modules(root: Path, library: str) -> list[str]:
    """The modules of `library` that have a source file. Leftovers of a build are not among them."""
    base = root / module_path(library)
    files = [file for file in (Path(f"{base}.lean"), *base.rglob("*.lean")) if file.is_file()]
    names = (file.relative_to(root).with_suffix("").parts for file in files)
    return sorted(
        ".".join(
            part if re.fullmatch(r"[A-Za-z_][\w']*", part, re.A) else f"«{part}»" for part in name
        )
        for name in names
        if not any(part.startswith(".") for part in name)
    )


def source_imports(text: str) -> list[str]:
    """The modules that a Lean source imports, each on a line of its own."""
    return re.findall(r"^(?:public +)?(?:meta +)?import +(?:all +)?([\w.]+)", text, re.MULTILINE)


def digest(parts: Iterable[str]) -> str:
    """One hash of several strings."""
    return hashlib.sha256("\n".join(parts).encode()).hexdigest()


def cache_folder(root: Path) -> Path:
    """Where the audit of the project at `root` remembers its work."""
    folder = root / ".lake" / "build" / "audit"
    folder.mkdir(parents=True, exist_ok=True)
    return folder


def store(file: Path, value: Any) -> None:
    """Write JSON, so that a reader finds all of it or none."""
    with TemporaryDirectory(dir=file.parent) as folder:
        (draft := Path(folder, file.name)).write_text(json.dumps(value), encoding="utf-8")
        draft.replace(file)


class Compiled:
    """The built modules of a project and of the packages that it requires.

    Like git, it reads a module's files again only if their sizes or their times of change differ
    from those that `save` recorded.
    """

    def __init__(self, lean: Lean) -> None:
        toolchain = Path(lean.environment["LEAN_SYSROOT"], "lib", "lean")
        folders = map(Path, lean.environment["LEAN_PATH"].split(os.pathsep))
        self._folders = [lean.root / folder for folder in folders if folder != toolchain]
        self._lean_version = lean.environment["LEAN_GITHASH"]
        self._fingerprints: dict[str, str] = {}
        self._index = cache_folder(lean.root) / "files.json"
        self._read: dict[str, dict[str, Any]] = (
            json.loads(self._index.read_bytes()) if self._index.exists() else {}
        )

    def files(self, module: str, suffixes: Iterable[str]) -> dict[str, Path]:
        """The module's files that exist, by suffix. A module of Lean itself has none."""
        for folder in self._folders:
            base = folder / module_path(module)
            if os.path.isfile(f"{base}.olean"):
                return {s: Path(f"{base}{s}") for s in suffixes if os.path.isfile(f"{base}{s}")}
        return {}

    def fingerprint(self, module: str) -> str:
        """A hash of the version of Lean, of the module and of all that it imports, proofs too."""
        if module not in self._fingerprints:
            content = self._content(module)
            imported = map(self.fingerprint, content["imports"])
            parts = [self._lean_version, module, *content["hashes"], *imported]
            self._fingerprints[module] = digest(parts)
        return self._fingerprints[module]

    def save(self) -> None:
        """Record what was read, for the next run."""
        store(self._index, self._read)

    def _content(self, module: str) -> dict[str, Any]:
        """The hashes of a module's files, and its direct imports."""
        files = self.files(module, (*OLEANS, ".ir", ".ilean"))
        stamp = [[s.st_size, s.st_mtime_ns, s.st_ctime_ns] for s in map(os.stat, files.values())]
        if self._read.get(module, {}).get("stamp") != stamp:
            index = files.pop(".ilean", None)
            imports = json.loads(index.read_bytes())["directImports"] if index else []
            self._read[module] = {
                "stamp": stamp,
                "hashes": [hashlib.sha256(f.read_bytes()).hexdigest() for f in files.values()],
                "imports": [name for name, *_ in imports],
            }
        return self._read[module]
