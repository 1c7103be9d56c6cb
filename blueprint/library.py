"""What the compiled library says of its declarations, and of the names in its sources."""

import json
from collections.abc import Collection
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple, TypedDict

from harness.lean.catalogue import Result
from harness.lean.compiled import Compiled, source_modules
from harness.lean.project import Lean, output


class Place(TypedDict):
    """Where a declaration is written: its `first` and `last` lines, and the `line` of its name."""

    name: str
    public: bool
    module: str
    first: int
    last: int
    line: int
    doc: str


class Declaration(TypedDict):
    """A declaration that the text names. `id` is that name; a private one's `name` is longer."""

    id: str
    name: str
    theorem: bool
    proved: bool
    axioms: list[str]
    #: Its signature in pieces of text, each with the name of the constant that it prints.
    statement: list[tuple[str, str | None]]
    #: The nearest other ids that it rests on, and those that its statement alone does.
    uses: list[str]
    mentions: list[str]


class Description(NamedTuple):
    """The declarations that were asked for, by id, and the places of all, by name."""

    declarations: dict[str, Declaration]
    places: dict[str, Place]


class Usage(NamedTuple):
    """A name in a source file. As in an editor, lines count from 0 and columns count UTF-16."""

    line: int
    start: int
    end: int
    name: str


@dataclass(frozen=True)
class Library:
    """The built library `name` of a Lake project, and its catalogue."""

    lean: Lean
    name: str
    results: list[Result]

    @cached_property
    def modules(self) -> list[str]:
        """The modules that have a source file."""
        return source_modules(self.lean.root, self.name)

    def source(self, module: str) -> str:
        """The text of a module."""
        return (self.lean.root / f"{module.replace('.', '/')}.lean").read_text(encoding="utf-8")

    def usages(self, module: str) -> list[Usage]:
        """The constants that a module refers to, from the index that Lean writes for editors."""
        index = Compiled(self.lean).files(module, [".ilean"])[".ilean"]
        return [
            Usage(line, start, end, constant["n"])
            for key, found in json.loads(index.read_bytes())["references"].items()
            if (constant := json.loads(key).get("c"))
            for line, start, last_line, end, *_ in found["usages"]
            if line == last_line
        ]

    def describe(self, names: Collection[str]) -> Description:
        """Run `Describe.lean` on these names. A name that the library lacks is left out."""
        imports = "".join(f"import {module}\n" for module in self.modules)
        program = Path(__file__).with_name("Describe.lean").read_text(encoding="utf-8")
        call = f"#eval describeAll `{self.name} #{json.dumps(sorted(names), ensure_ascii=False)}"
        with TemporaryDirectory() as folder:
            file = Path(folder, "Run.lean")
            file.write_text(f"{imports}{program}\n{call}\n", encoding="utf-8")
            printed = output(self.lean.run_file(file, "-DmaxHeartbeats=0", "-DmaxRecDepth=4096"))
        found = json.loads(printed)
        return Description(
            {declaration["id"]: declaration for declaration in found["described"]},
            {place["name"]: place for place in found["places"]},
        )
