"""The entries of the text, with the marks and edges that the compiled proofs give them."""

from collections import Counter
from dataclasses import dataclass, field
from graphlib import CycleError, TopologicalSorter

from blueprint.library import Declaration, Library
from harness.catalogue import Result
from harness.errors import InputError


class BlueprintError(InputError):
    """The text and the library disagree, or the text is broken. One line for each fault."""


def require_none(problems: list[str]) -> None:
    """Raise `BlueprintError` if there is a problem."""
    if problems:
        raise BlueprintError("\n".join(dict.fromkeys(problems)))


@dataclass(eq=False)
class Entry:
    """A definition, theorem or example. Its label is a result's id, unless it has `names`."""

    label: str
    kind: str
    number: str
    title: str
    #: The label of its chapter, which is also the name of the chapter's page.
    chapter: str
    names: list[str]
    #: Whether the text allows that the library does not state it yet.
    planned: bool
    has_proof: bool
    result: Result | None = None
    declarations: list[Declaration] = field(default_factory=list)
    uses: list["Entry"] = field(default_factory=list)

    @property
    def url(self) -> str:
        return f"{self.chapter}.html#{self.label}"

    @property
    def status(self) -> str:
        """`planned`, `unproved`, `defined` or `proved`."""
        if not self.declarations:
            return "planned"
        if not all(d["proved"] for d in self.declarations) or (
            self.result and not self.result["proved"]
        ):
            return "unproved"
        return "proved" if any(d["theorem"] for d in self.declarations) else "defined"

    @property
    def mark(self) -> str:
        """The status in words."""
        if any("sorryAx" in declaration["axioms"] for declaration in self.declarations):
            return "rests on sorry"
        words = {"planned": "planned, not stated", "unproved": "not proved"}
        return words.get(self.status, self.status)


def resolve(entries: list[Entry], library: Library) -> None:
    """Give each entry its declarations and edges, or raise `BlueprintError`."""
    results = {result["id"]: result for result in library.results}
    labels = Counter(entry.label for entry in entries)
    problems = [f"the result {id_} has no entry" for id_ in results if id_ not in labels]
    problems += [f"two entries have the label {label}" for label, n in labels.items() if n > 1]
    for entry in entries:
        if entry.label in results:
            entry.result = results[entry.label]
            entry.names = [entry.result["lean"], *entry.names]
        elif not entry.names and not entry.planned:
            problems.append(f"no result has the id {entry.label}; mark a plan with \\notready")
    found = library.describe({name for entry in entries for name in entry.names})
    owners: dict[str, Entry] = {}
    for entry in entries:
        missing = [name for name in entry.names if name not in found]
        if not missing:
            entry.declarations = [found[name] for name in entry.names]
        elif not entry.planned:
            problems += [f"{entry.label}: the library has no {name}" for name in missing]
        for name in entry.names:
            if owners.setdefault(name, entry) is not entry:
                problems.append(f"both {owners[name].label} and {entry.label} describe {name}")
        if entry.kind != "definition" and entry.status == "defined":
            problems.append(f"{entry.label} is a {entry.kind} but names no theorem")
        if entry.kind != "definition" and entry.status == "proved" and not entry.has_proof:
            problems.append(f"{entry.label} is not followed by the idea of its proof")
    require_none(problems)
    for entry in entries:
        used = {owners[name] for declaration in entry.declarations for name in declaration["uses"]}
        entry.uses = [other for other in entries if other in used and other is not entry]
    try:
        TopologicalSorter({e.label: [used.label for used in e.uses] for e in entries}).prepare()
    except CycleError as error:
        raise BlueprintError(f"split an entry of the cycle {' → '.join(error.args[1])}") from None
