"""Turn a counterexample into a Lean file that proves the statement false, and check that file.

The proof is the tactic `counterexample` of `Hunt/Certificate/Tactic.lean`, on the model's values.
"""

import itertools
import re
from collections.abc import Iterator
from dataclasses import dataclass
from fractions import Fraction
from pathlib import Path
from typing import Any

from harness.errors import InputError
from harness.hunt import targets
from harness.hunt.literals import Literals, Unwritable, identifier, is_rational
from harness.hunt.statements.goals import Binder, Statement
from harness.hunt.witness import Witness
from harness.io import output, sources
from harness.lean import export
from harness.lean.project import Lean
from harness.lean.tree import Node, signature

#: What a certificate imports: the library's rules and notation, or else the tactics alone.
TACTICS, CORE_TACTICS = export.RULES["Formal"], "Hunt"

_LABEL = "Certificate.lean"
_TOO_LONG = (
    "the model takes more steps to evaluate than Lean's default limit, as when a sum runs over "
    "thousands of paths or samples"
)
_TOO_DEEP = (
    "a term unfolds too deeply, as when a path has many hundreds of steps, or a hypothesis on a "
    "sequence needs induction"
)


def _one_line(text: str) -> str:
    return " ".join(text.split())


def _variables(pattern: Any) -> Iterator[Node]:
    """The variables of a binder's pattern."""
    if isinstance(pattern, Node):
        yield pattern
    elif pattern:
        for field in pattern["fields"]:
            yield from _variables(field)


@dataclass(frozen=True)
class _Steps:
    """Writes the steps of `counterexample` for one model."""

    witness: Witness
    literals: Literals

    def all(self) -> Iterator[str]:
        """The lines of the steps: the way to the conclusion, and then the values for each `∃`."""
        given: set[Node] = set()
        for step in self.witness.goal.path:
            if not isinstance(step, Binder):
                yield f"| part {step.index + 1} of {step.count}"
            elif step.pattern is not None and step.kind != "witness":
                given.update(_variables(step.pattern))
                yield from self._binder(step)
        for x in self.witness.goal.variables:
            if x not in given and is_rational(self.witness.values[x]):
                yield f"| witness {identifier(x.data)} := {self._value(x, self.witness.values[x])}"

    def _value(self, x: Node, value: Any) -> str:
        try:
            return self.literals.value(x.type, value)
        except Unwritable as reason:
            raise InputError(f"no certificate was written: {x.data} {reason}") from None

    def _binder(self, binder: Binder) -> list[str]:
        start, x = f"| {identifier(binder.name)}", binder.pattern
        if isinstance(x, Node) and x in self.witness.defined:
            value, is_sampled = self.witness.values[x], x in self.witness.goal.problem.variables
            is_endless = any(domain.op == "nat" for domain in signature(x)[0])
            if is_sampled and is_endless:
                first = self.witness.tie_breaks.get(x) or list(
                    itertools.takewhile(is_rational, value)
                )
                return [f"{start} defined from {self._value(x, first or None)}"]
            if not is_sampled and (is_endless or not is_rational(value)):
                return [f"{start} defined"]
        lines = self._lines(x)
        if len(lines) == 1:
            return [f"{start} := {lines[0][0]}"]
        notes = (f"  {text}" + f"  -- {_one_line(name)}" * bool(name) for text, name in lines)
        return [f"{start} :=", *notes]

    def _lines(self, pattern: Any, is_whole: bool = True) -> list[tuple[str, str]]:
        """The lines of a binder's value, or of a part of one, each with the name of the variable on
        it."""
        if pattern is None:
            return [("by evaluate", "")]
        if isinstance(pattern, Node):
            return [(self._value(pattern, self.witness.values[pattern]), pattern.data)]
        count = pattern.get("indices", int(pattern["family"]))
        # The tactic itself reads a whole `⟨a, b⟩` as a family with one index.
        is_read = is_whole and count == 1 and not (pattern["argument"] or "names" in pattern)
        indices = [] if is_read else [f"i{k or ''}" for k in range(count)]
        fields = [self._entry(field, indices) for field in pattern["fields"]]
        function = f"fun {' '.join(indices)} => " * bool(indices)
        if pattern["argument"]:
            start = f"{function}{pattern['constructor']} ({pattern['argument']} :="
            return [(start, ""), *fields[0], (f") ({fields[1][0][0]})", "")]
        if "names" in pattern:
            named = (
                [(f"({name} :=", ""), *field, (")", "")]
                for name, field in zip(pattern["names"], fields, strict=True)
            )
            return [(f"{function}{pattern['constructor']}", ""), *itertools.chain(*named)]
        lines: list[tuple[str, str]] = []
        for i, (*field, (last, name)) in enumerate(fields, 1):
            lines += [*field, (last + ("," if i < len(fields) else "⟩"), name)]
        starts = [f"{function}⟨", *[" "] * len(lines)]
        opened = [(start + text, name) for start, (text, name) in zip(starts, lines, strict=False)]
        return opened or [(f"{function}⟨⟩", "")]

    def _entry(self, pattern: Any, indices: list[str]) -> list[tuple[str, str]]:
        """The lines of a field's value. In a family, that is its value at the `indices`."""
        if pattern is None and indices:
            return [(f"by revert {' '.join(indices)}; evaluate", "")]
        lines = self._lines(pattern, is_whole=False)
        for index in indices:
            lines = [(f"Hunt.Certificate.valueAt {index} (", ""), *lines, (")", "")]
        return lines


def proof(witness: Witness, library: bool = False) -> str:
    """The tactic that refutes a statement at this model, to follow an indentation of two spaces.

    With `library` it writes the values in the notation of `Formal`, which must then be open.
    """
    return "\n    ".join(["counterexample", *_Steps(witness, Literals.of(witness, library)).all()])


def theorem(
    name: str, statement: Statement, witness: Witness, scale: Fraction, library: bool = True
) -> str:
    """The theorem `name`, that the statement is false when its right side is scaled.

    With `library` it opens `Formal` and writes the values in its notation.
    """
    if statement.negates:
        raise InputError(f"{statement.name} is itself a negation, so this model is in its favour")
    if statement.constant:
        raise InputError(
            f"no certificate was written: {statement.name} says that some "
            f"{statement.constant.data} exists, and no single model refutes that"
        )
    claim = f"({statement.inner_goal})" if statement.inner_goal else f"claim% {statement.name}"
    if scale != 1:
        relation = "≤ ≥" if witness.goal.is_inequality else "="
        claim = f"scaled% ({relation}) ({scale}) ({claim})"
    lines = [f"-- On the model below this fails: {_one_line(witness.goal.text)}"]
    if witness.left is not None:
        sides = (witness.left, witness.right)
        left, right = (x if witness.is_rational else f"about {float(x):.6g}" for x in sides)
        lines.append(f"-- The left side is {left} and the right side is {right}.")
    lines += [f"open Formal {TACTICS} in"] * library
    lines += [f"theorem _root_.{name} : ¬{claim} := by", f"  {proof(witness, library)}"]
    return "\n".join([*lines, "", f"#print axioms _root_.{name}", ""])


def _listed(lists: list[str]) -> set[str]:
    """The names in some lists that Lean printed."""
    return set(re.findall(r"[^,\s]+", " ".join(lists)))


def check(lean: Lean, text: str, names: list[str], file: Path | None = None) -> str | None:
    """Lean's complaint about a text, or `None` if it proves `names` from the standard axioms.

    The text is read with the options of `file`, if that is given.
    """
    header, rest = export.split_header(text)
    asking = f"{header} import Hunt.Axioms {rest}\nopen Hunt in #standard_axioms\n"
    errors, notes = lean.elaborate(asking, _LABEL, file)
    if errors:
        return errors
    messages = "\n".join(notes)
    standard = _listed(re.findall(r"^standard axioms: \[(.*)\]", messages, re.MULTILINE)[-1:])
    for name in names:
        printed = rf"(?:_private\.\S+\.)?{re.escape(name)}"  # it is private in a `module` file
        said = rf"^'{printed}' (?:depends on axioms: \[([^\]]*)\]|does not depend on any)"
        if not (reports := re.findall(said, messages, re.MULTILINE)):
            return f"Lean did not report the axioms of {name}"
        if others := _listed(reports) - standard:
            return f"{name} depends on {', '.join(sorted(others))}"
    return None


def _reason(complaint: str, own: range) -> str:
    """Why there is no certificate, from Lean's complaint. The theorem stands on the lines `own`."""
    if "maximum number of heartbeats" in complaint or "deterministic) timeout" in complaint:
        return _TOO_LONG
    if "maximum recursion depth" in complaint or "deep recursion" in complaint:
        return _TOO_DEEP
    errors = re.split(rf"^{_LABEL}:(\d+):\d+: error: ", complaint, flags=re.MULTILINE)
    for line, message in zip(errors[1::2], errors[2::2], strict=True):
        if int(line) not in own:
            return f"the file has an error elsewhere: {message.strip()}"
    return _one_line(errors[2]) if len(errors) > 1 else complaint


@dataclass(frozen=True)
class Certifier:
    """The Lean text that declares a statement, with the imports that a certificate needs; the
    toolchain that reads it; and the user's `file`, if the text is a copy of one."""

    lean: Lean
    source: str
    file: Path | None = None
    #: Whether the certificate can open `Formal`. Beside Mathlib, `![a, b]` would be ambiguous.
    library: bool = True
    #: How many lines were added above the user's own.
    added: int = 0

    @classmethod
    def of(cls, found: targets.Found) -> "Certifier":
        """Prepare to certify a statement, or say at once why that cannot be done."""
        if found.file and found.file.suffix != ".lean":
            raise InputError("a certificate needs a statement in Lean, and this one is not")
        lean = targets.toolchain(found)
        text = sources.text(found.file) if found.file else f"import {found.module}\n"
        modules = export.rule_modules(lean, text) or [CORE_TACTICS]
        header, rest = export.split_header(text)
        before = header.rstrip() + "\n" if header.strip() else ""
        source = "".join([before, *(f"import {module}\n" for module in modules), rest.lstrip()])
        has_mathlib = TACTICS in modules and any(
            "Mathlib" in module.partition(".")[0] for module in lean.imports(text)
        )
        added = source.count("\n") - text.count("\n")
        return cls(lean, source, found.file, TACTICS in modules and not has_mathlib, added)

    def write(self, path: Path, statement: Statement, witness: Witness, scale: Fraction) -> str:
        """Write a certificate once Lean has accepted it, and return the name of its theorem.

        That theorem ends the file. For a goal inside a proof it follows that proof, where the
        goal's names and notation mean what they meant.
        """
        name = "refutation"
        while name in self.source:
            name += "_"
        lines = self.source.rstrip().split("\n")
        is_inside = statement.inner_goal and statement.last_line
        place = (statement.last_line or 0) + self.added if is_inside else len(lines)
        own = theorem(name, statement, witness, scale, self.library).split("\n")
        text = "\n".join([*lines[:place], "", *own, *lines[place:]]).rstrip() + "\n"
        if complaint := check(self.lean, text, [name], self.file):
            reason = _reason(complaint, range(place + 1, place + len(own) + 2))
            raise InputError(f"no certificate was written: {reason}")
        output.write(path, text.encode())
        return name
