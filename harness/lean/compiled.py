"""The modules of a Lean library, their compiled files, and fingerprints of those files."""

import hashlib
import json
import os
import re
from collections.abc import Iterable
from pathlib import Path

from harness.lean.project import Lean

#: The files that hold a module's declarations. A `module` file keeps its proofs in the last.
OLEANS = (".olean", ".olean.server", ".olean.private")


def source_modules(root: Path, library: str) -> list[str]:
    """The modules of `library` that have a source file. Leftovers of a build are not among them."""
    files = [*root.glob(f"{library}.lean"), *root.glob(f"{library}/**/*.lean")]
    names = (file.relative_to(root).with_suffix("") for file in files)
    return sorted(".".join(name.parts) for name in names if not name.name.startswith("."))


def source_imports(text: str) -> list[str]:
    """The modules that a Lean source imports, each on a line of its own."""
    return re.findall(r"^(?:public +)?(?:meta +)?import +(?:all +)?([\w.]+)", text, re.MULTILINE)


def digest(parts: Iterable[str]) -> str:
    """One hash of several strings."""
    return hashlib.sha256("\n".join(parts).encode()).hexdigest()


class Compiled:
    """The built modules of a project and of the packages that it requires."""

    def __init__(self, lean: Lean) -> None:
        toolchain = Path(lean.environment["LEAN_SYSROOT"], "lib", "lean")
        folders = map(Path, lean.environment["LEAN_PATH"].split(os.pathsep))
        self._folders = [lean.root / folder for folder in folders if folder != toolchain]
        self._lean_version = lean.environment["LEAN_GITHASH"]
        self._fingerprints: dict[str, str] = {}

    def files(self, module: str, suffixes: Iterable[str]) -> dict[str, Path]:
        """The module's files that exist, by suffix. A module of Lean itself has none."""
        for folder in self._folders:
            base = folder.joinpath(*module.split("."))
            if base.with_suffix(".olean").is_file():
                return {s: base.with_suffix(s) for s in suffixes if base.with_suffix(s).is_file()}
        return {}

    def fingerprint(self, module: str) -> str:
        """A hash of the version of Lean, of the module and of all that it imports, proofs too."""
        if module not in self._fingerprints:
            parts = [self._lean_version, module]
            for file in self.files(module, (*OLEANS, ".ir")).values():
                parts.append(hashlib.sha256(file.read_bytes()).hexdigest())
            for index in self.files(module, [".ilean"]).values():
                imports = json.loads(index.read_bytes())["directImports"]
                parts += [self.fingerprint(name) for name, *_ in imports]
            self._fingerprints[module] = digest(parts)
        return self._fingerprints[module]
