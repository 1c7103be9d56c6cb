"""What the compiled library says of the declarations that the text names."""

import json
from collections.abc import Collection
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import TypedDict

from harness.lean.catalogue import Result
from harness.lean.compiled import source_modules
from harness.lean.project import Lean, output


class Declaration(TypedDict):
    """One line of what `Describe.lean` prints. `id` is the full name, and so is each of `uses`."""

    id: str
    theorem: bool
    proved: bool
    axioms: list[str]
    module: str
    lines: list[int] | None
    statement: str
    uses: list[str]


@dataclass(frozen=True)
class Library:
    """The built library `name` of a Lake project, and its catalogue."""

    lean: Lean
    name: str
    results: list[Result]

    @property
    def modules(self) -> list[str]:
        """The modules that have a source file."""
        return source_modules(self.lean.root, self.name)

    def source(self, module: str) -> str:
        """The text of a module."""
        return (self.lean.root / f"{module.replace('.', '/')}.lean").read_text(encoding="utf-8")

    def describe(self, names: Collection[str]) -> dict[str, Declaration]:
        """The declarations of these names. A name that the library lacks is left out."""
        imports = "".join(f"import {module}\n" for module in self.modules)
        program = Path(__file__).with_name("Describe.lean").read_text(encoding="utf-8")
        call = f"#eval describeAll `{self.name} #{json.dumps(sorted(names), ensure_ascii=False)}"
        with TemporaryDirectory() as folder:
            file = Path(folder, "Run.lean")
            file.write_text(f"{imports}{program}\n{call}\n", encoding="utf-8")
            printed = output(self.lean.run_file(file, "-DmaxHeartbeats=0", "-DmaxRecDepth=4096"))
        return {found["id"]: found for found in map(json.loads, filter(None, printed.split("\n")))}
