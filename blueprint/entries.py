"""The entries of the text, with the marks and edges that the compiled proofs give them."""

from collections import Counter
from dataclasses import dataclass, field
from graphlib import CycleError, TopologicalSorter
from typing import Literal, NamedTuple

from blueprint.library import Declaration, Library, Place
from harness.errors import InputError
from harness.lean.catalogue import Result


class BlueprintError(InputError):
    """The text and the library disagree, or the text is broken. One line for each fault."""


def require_none(problems: list[str]) -> None:
    """Raise `BlueprintError` if there is a problem."""
    if problems:
        raise BlueprintError("\n".join(dict.fromkeys(problems)))


class Passage(NamedTuple):
    """A `standing` passage: its anchor on the chapter's page, and the heading above it."""

    anchor: str
    heading: str


@dataclass(eq=False)
class Entry:
    """A definition, theorem or example. If its label is a result's id, it shows that result."""

    label: str
    #: Its LaTeX environment, such as `lemma`.
    kind: str
    number: str
    title: str
    #: The label of its chapter, which is also the name of the chapter's page.
    chapter: str
    #: The Lean names in its `\lean`. `resolve` puts its result's name first.
    names: list[str]
    #: Whether the text allows that the library does not state it yet.
    planned: bool
    has_proof: bool
    #: Whether it is one of its chapter's main theorems.
    is_main: bool
    #: Its place in the chapter's paper, such as `Theorem 3(b)`, or the empty string.
    paper: str
    #: The words of its statement and proof, for the search.
    words: str
    #: The passages whose hypotheses and symbols hold for it.
    standing: list[Passage]
    # `resolve` fills in the rest.
    result: Result | None = None
    declarations: list[Declaration] = field(default_factory=list)
    #: The entries that it uses directly, and those of them that its statement mentions.
    uses: list["Entry"] = field(default_factory=list)
    mentions: list["Entry"] = field(default_factory=list)
    #: The entries that its declarations use, however indirectly.
    rests_on: list["Entry"] = field(default_factory=list)

    @property
    def heading(self) -> str:
        """Its kind and number, as in `Lemma 3.2`."""
        return f"{self.kind.capitalize()} {self.number}"

    @property
    def url(self) -> str:
        """Its address within the site."""
        return f"{self.chapter}.html#{self.label}"

    @property
    def status(self) -> Literal["planned", "unproved", "defined", "proved"]:
        """How far Lean has it. This is also its class in the style sheet."""
        if not self.declarations:
            return "planned"
        if not all(d["proved"] for d in self.declarations) or (
            self.result and not self.result["proved"]
        ):
            return "unproved"
        has_theorem = any(d["theorem"] for d in self.declarations)
        return "proved" if has_theorem and self.kind != "definition" else "defined"

    @property
    def mark(self) -> str:
        """The status in words."""
        if any("sorryAx" in declaration["axioms"] for declaration in self.declarations):
            return "rests on sorry"
        words = {"planned": "planned, not stated", "unproved": "not proved"}
        return words.get(self.status, self.status)


class Chapter(NamedTuple):
    """A chapter. Its page is `label`.html."""

    label: str
    number: str
    title: str
    entries: list[Entry]
    #: The labels that its text refers to.
    cites: set[str]
    #: The words outside its entries, for the search.
    words: str


def _attach_results(entries: list[Entry], results: list[Result]) -> list[str]:
    """Give each entry the result whose id is its label, and return the faults."""
    by_id = {result["id"]: result for result in results}
    labels = Counter(entry.label for entry in entries)
    problems = [f"the result {id_} has no entry" for id_ in by_id if id_ not in labels]
    problems += [f"two entries have the label {label}" for label, n in labels.items() if n > 1]
    for entry in entries:
        if entry.label in by_id:
            entry.result = by_id[entry.label]
            entry.names = [entry.result["lean"], *entry.names]
        elif not entry.names and not entry.planned:
            problems.append(f"no result has the id {entry.label}; mark a plan with \\notready")
    return problems


def _attach_declarations(entries: list[Entry], found: dict[str, Declaration]) -> list[str]:
    """Give each entry the declarations that it names, and return the faults."""
    owners: dict[str, Entry] = {}
    problems = []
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
    return problems


def _beneath(names: set[str], found: dict[str, Declaration]) -> set[str]:
    """These names, and all that their declarations rest on."""
    seen: set[str] = set()
    while names:
        seen |= names
        names = {used for name in names for used in found[name]["uses"]} - seen
    return seen


def _attach_uses(entries: list[Entry], found: dict[str, Declaration]) -> list[str]:
    """Give each entry the others that its declarations use. A cycle is a fault."""
    for entry in entries:
        # A planned entry may name some declarations that exist, and others may rest on those.
        stated = [found[name] for name in entry.names if name in found]
        used = {name for declaration in stated for name in declaration["uses"]}
        mentioned = {name for declaration in stated for name in declaration["mentions"]}
        entry.uses, entry.mentions, entry.rests_on = (
            [other for other in entries if other is not entry and not names.isdisjoint(other.names)]
            for names in (used, mentioned & used, _beneath(used, found))
        )
    try:
        TopologicalSorter({e.label: [other.label for other in e.uses] for e in entries}).prepare()
    except CycleError as error:
        return [f"split an entry of the cycle {' → '.join(error.args[1])}"]
    return []


def resolve(entries: list[Entry], library: Library) -> dict[str, Place]:
    """Give each entry its result, declarations and edges, or raise `BlueprintError`.

    Returns the place of each of the library's declarations, by name.
    """
    problems = _attach_results(entries, library.results)
    found, places = library.describe({name for entry in entries for name in entry.names})
    require_none(problems + _attach_declarations(entries, found))
    require_none(_attach_uses(entries, found))
    return places
