"""Which modules are a Lake project's own, and where their sources are."""

import os
import re
import tomllib
from collections.abc import Iterator
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from harness.lean.compiled import module_path, source_modules
from harness.lean.project import LAKEFILES, LIBRARIES, Lean, is_formal_rl, output


def own_modules(lean: Lean) -> dict[str, Path]:
    """The source of each module that Lake can build as part of the project, imported or not."""
    if is_formal_rl(lean.root):
        settings: dict[str, Any] = {"lean_lib": [{"name": name} for name in LIBRARIES]}
    else:
        settings = _settings(lean)
    sources = {}
    for target in [*settings.get("lean_lib", []), *settings.get("lean_exe", [])]:
        folder = lean.root / settings.get("srcDir", "") / target.get("srcDir", "")
        for module in _modules(folder, target):
            sources[module] = folder / f"{module_path(module)}.lean"
    return dict(sorted(sources.items()))


def lean_files(root: Path) -> Iterator[Path]:
    """The project's Lean files, in a library or not. Hidden folders and inner projects are left
    out."""
    for folder, inner, names in os.walk(root):
        inner[:] = sorted(name for name in inner if not name.startswith("."))
        if Path(folder) != root and set(names) & set(LAKEFILES):
            inner.clear()
            continue
        files = (Path(folder, name) for name in sorted(names) if name.endswith(".lean"))
        yield from filter(Path.is_file, files)


def _settings(lean: Lean) -> dict[str, Any]:
    """The project's configuration, as a `lakefile.toml` has it. Lake prefers a `lakefile.lean`."""
    if not (lean.root / "lakefile.lean").is_file():
        _ = lean.environment  # Lake names the faults of a configuration best.
        return tomllib.loads((lean.root / "lakefile.toml").read_text(encoding="utf-8"))
    with TemporaryDirectory() as folder:
        file = Path(folder, "lakefile.toml")
        output(lean.run_lake("translate-config", "toml", str(file)))
        return tomllib.loads(file.read_text(encoding="utf-8"))


def _modules(folder: Path, target: dict[str, Any]) -> Iterator[str]:
    """The modules of a library or a program, by Lake's rule.

    The glob `A` is that module, `A.+` is all below it, and `A.*` is both. A root that a glob names
    brings in all below it too.
    """
    roots = target.get("roots", [target.get("root", target["name"])])
    globs = [] if "root" in target else target.get("globs", roots)
    if "root" in target:
        yield target["root"]
    for glob in [globs] if isinstance(globs, str) else globs:
        name = re.sub(r"\.[*+]$", "", glob)
        for module in source_modules(folder, name):
            if module_path(module) == module_path(name):
                if not glob.endswith(".+"):
                    yield module
            elif glob != name or name in roots:
                yield module
