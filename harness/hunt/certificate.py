"""Turn a counterexample into a Lean file that proves the statement false, and check that file.

The proof is the tactic `counterexample` of `Hunt/Certificate/Tactic.lean`, on the model's values.
"""

import re
from dataclasses import dataclass
from fractions import Fraction
from pathlib import Path
from typing import Any

from harness.errors import InputError
from harness.hunt import targets
from harness.hunt.goals import Binder, Statement
from harness.hunt.witness import Witness
from harness.io import output, sources
from harness.lean import export
from harness.lean.project import Lean
from harness.lean.tree import Node

TACTICS = "Formal.Meta.Certificate"


def _one_line(text: str) -> str:
    return " ".join(text.split())


def _identifier(name: str) -> str:
    """A name as a Lean identifier."""
    plain = re.fullmatch(r"[A-Za-zα-κμ-ω][A-Za-zα-κμ-ω0-9₀-₉_']*", name)
    return name if plain else f"«{_one_line(re.sub('[«»]', '', name))}»"


def _value(type_: Node, value: Any) -> str:
    """A value of `Witness.values` in Lean's notation."""
    if type_.op == "type":
        return f"Fin {value}"
    if type_.op == "prop":
        return str(bool(value))
    if type_.op in ("real", "nat") or _is_fin(type_):
        return str(value)
    if type_.op != "fun":
        return f"element {value}"
    domain, entry = type_.children
    items = [_value(entry, item) for item in value]
    if _is_fin(domain):
        return f"![{', '.join(items)}]"
    if not items:
        return "nofun"
    return f"{'sequence' if domain.op == 'nat' else 'table'} ({items[0]}) [{', '.join(items[1:])}]"


def _is_fin(type_: Node) -> bool:
    return type_.op == "var" or (type_.op == "fin" and type_.data is None)


def _lines(pattern: Any, values: dict[Node, Any]) -> list[tuple[str, str]]:
    """The lines of a binder's value, each with the name of the variable on it."""
    if pattern is None:
        return [("by evaluate", "")]
    if isinstance(pattern, Node):
        return [(_value(pattern.children[0], values[pattern]), pattern.data)]
    fields = [_lines(field, values) for field in pattern["fields"]]
    if pattern["argument"]:
        start, end = f"{pattern['constructor']} ({pattern['argument']} :=", ") (by evaluate)"
        if pattern["family"]:
            start, end = f"fun i => {start} entry i (", ")) (by revert i; evaluate)"
        return [(start, ""), *fields[0], (end, "")]
    lines: list[tuple[str, str]] = []
    for i, (*field, (last, name)) in enumerate(fields, 1):
        lines += [*field, (last + ("," if i < len(fields) else "⟩"), name)]
    return [(("⟨" if i == 0 else " ") + text, name) for i, (text, name) in enumerate(lines)]


def _assignment(binder: Binder, values: dict[Node, Any]) -> list[str]:
    start, lines = f"    | {_identifier(binder.name)} :=", _lines(binder.pattern, values)
    if len(lines) == 1:
        return [f"{start} {lines[0][0]}"]
    return [start, *(f"      {x}" + f"  -- {_one_line(name)}" * bool(name) for x, name in lines)]


def theorem(name: str, statement: Statement, witness: Witness, scale: Fraction) -> str:
    """The theorem `name`, that the statement is false when its right side is scaled."""
    if statement.negates:
        raise InputError(f"{statement.name} is itself a negation, so this model is in its favour")
    claim = f"claim% {statement.name}"
    if scale != 1:
        relation = "≤" if witness.goal.is_inequality else "="
        claim = f"scaled% ({relation}) ({scale}) ({claim})"
    lines = [f"-- On the model below this fails: {_one_line(witness.goal.text)}"]
    if witness.left is not None:
        sides = (witness.left, witness.right)
        left, right = (x if witness.is_rational else f"about {float(x):.6g}" for x in sides)
        lines.append(f"-- The left side is {left} and the right side is {right}.")
    lines += [f"open Formal {TACTICS} in", f"theorem _root_.{name} : ¬{claim} := by"]
    lines.append("  counterexample")
    for step in witness.goal.path:
        if not isinstance(step, Binder):
            lines.append(f"    | part {step.index + 1} of {step.count}")
        elif step.pattern is not None:
            lines += _assignment(step, witness.values)
    return "\n".join([*lines, "", f"#print axioms _root_.{name}", ""])


def _with_import(source: str) -> str:
    """The user's file with one more import."""
    header, rest = export.split_header(source)
    before = header.rstrip() + "\n" if header.strip() else ""
    return f"{before}import {TACTICS}\n{rest.lstrip()}"


def _listed(lists: list[str]) -> set[str]:
    """The names in some lists that Lean printed."""
    return set(re.findall(r"[^,\s]+", " ".join(lists)))


def check(lean: Lean, text: str, names: list[str]) -> str | None:
    """Lean's complaint about a file, or `None` if it proves `names` from the standard axioms."""
    header, rest = export.split_header(text)
    asking = f"{header} import Hunt.Axioms {rest}\nopen Hunt in #standard_axioms\n"
    errors, notes = lean.elaborate(asking, "Certificate.lean")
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


@dataclass(frozen=True)
class Certifier:
    """The Lean text that declares a target, and the toolchain that reads it."""

    lean: Lean
    source: str

    @classmethod
    def of(cls, target: str, destination: Path | None = None) -> "Certifier":
        """Prepare to certify a target, or say at once why that cannot be done."""
        file, name = targets.split(target)
        if file is None:
            lean, module = Lean.find(), targets.result(name)["module"]
            source = f"import {TACTICS}\nimport {module}\n"
        elif file.suffix != ".lean":
            raise InputError("a certificate needs a statement in Lean, and this one is not")
        elif destination and destination.exists() and file.exists() and destination.samefile(file):
            raise InputError(f"the certificate would replace {file}: give it another name")
        else:
            lean, source = export.project(file), _with_import(sources.text(file))
        return cls(lean, source)

    def write(self, path: Path, statement: Statement, witness: Witness, scale: Fraction) -> str:
        """Write a certificate once Lean has accepted it, and return the name of its theorem."""
        name = "refutation"
        while name in self.source:
            name += "_"
        text = f"{self.source.rstrip()}\n\n{theorem(name, statement, witness, scale)}"
        if complaint := check(self.lean, text, [name]):
            if "maximum number of heartbeats" in complaint or "deterministic) timeout" in complaint:
                complaint = "the model takes more steps to evaluate than Lean's default limit"
            raise InputError(f"no certificate was written: {complaint}")
        output.write(path, text.encode())
        return name
