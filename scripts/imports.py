"""Rewrite `Formal.lean` so that it imports every module under `Formal/`."""

from pathlib import Path

from harness.lean.compiled import source_modules

DOCSTRING = """/-!
# Machine-checked reinforcement-learning theory

`import Formal` and `open Formal` give the whole library. `make imports` writes this file.
-/
"""


def root_module(root: Path) -> str:
    """What `Formal.lean` should say."""
    modules = [module for module in source_modules(root, "Formal") if module != "Formal"]
    imports = "".join(f"public import {module}\n" for module in modules)
    return f"module\n\n{imports}\n{DOCSTRING}"


if __name__ == "__main__":
    Path("Formal.lean").write_text(root_module(Path.cwd()), encoding="utf-8")
