"""Write the values of a `Witness` in Lean's notation."""

import itertools
import re
from dataclasses import dataclass
from fractions import Fraction
from typing import Any

from harness.arithmetic import is_ball
from harness.hunt.notions.scope import Evaluation, Scope
from harness.hunt.witness import Constructed, Witness
from harness.lean.tree import Node

#: The largest denominator under a square root that a ball is read as.
_SHORT = 10**6
_CORE_ELEMENTS = {"Bool.false": "false", "Bool.true": "true", "PUnit.unit": "()"}


class Unwritable(ValueError):
    """A value has no literal. The message says what it is, as in "is irrational"."""


def identifier(name: str) -> str:
    """A name as a Lean identifier."""
    plain = re.fullmatch(r"[A-Za-zα-κμ-ω][A-Za-zα-κμ-ω0-9₀-₉_']*", name)
    return name if plain else f"«{' '.join(re.sub('[«»]', '', name).split())}»"


def is_rational(value: Any) -> bool:
    """Whether a value is given in full, with no irrational number in it."""
    if isinstance(value, list | tuple):
        return all(map(is_rational, value))
    if isinstance(value, Constructed):
        return is_rational(value.fields)
    return value is not None and not is_ball(value)


def _argument(text: str) -> str:
    """A term as the argument of a function."""
    return text if re.fullmatch(r"[\w.]+|!?\[.*\]|⟨.*⟩|\(.*\)", text) else f"({text})"


def _made(constructor: str, fields: list[str]) -> str:
    """A constructor on its fields."""
    if constructor == "Prod.mk":
        return f"({', '.join(fields)})"
    own = re.findall(r"«[^»]*»|[^.]+", constructor)[-1]
    return _CORE_ELEMENTS.get(constructor) or " ".join([f".{own}", *map(_argument, fields)])


@dataclass(frozen=True)
class Literals:
    """The writer for one model. With `library` it may use the notation of `Formal`."""

    scope: Scope
    library: bool

    @classmethod
    def of(cls, witness: Witness, library: bool) -> "Literals":
        """The writer that knows the sizes of this model's types."""
        sizes = {
            x: n
            for x, n in witness.values.items()
            if x.type.op in ("type", "nat") and is_rational(n)
        }
        return cls(Scope(Evaluation(True), sizes), library)

    def value(self, type_: Node, value: Any, itself: Node | None = None) -> str:
        """A value of `Witness.values`. Inside an inductive type, `itself` is that type."""
        if type_.op == "self" and itself:
            type_ = itself
        if value is None:
            raise Unwritable("has no finite table")
        if is_ball(value):
            return self._root(value)
        if type_.op == "type":
            return f"Fin {value}"
        if type_.op in ("real", "nat", "int"):
            return str(value)
        if isinstance(value, Constructed):
            return self._constructed(type_, value, itself)
        if not isinstance(value, list):
            return self.elements(type_)[value]
        if type_.op == "fun":
            domain, entry = type_.children
            return self._function(domain, [self.value(entry, item, itself) for item in value])
        entry = type_.children[-1].children[0]
        return f"[{', '.join(self.value(entry, item, itself) for item in value)}]"

    def elements(self, type_: Node) -> list[str]:
        """All elements of a finite type, by their positions."""
        if type_.op == "prop":
            return ["False", "True"]
        if type_.op == "data":
            return [x for constructor in type_.children for x in self.elements(constructor)]
        if type_.op == "fin" and type_.data:
            return [_made(constructor, []) for constructor in type_.data]
        if type_.op == "fin":
            return [str(i) for i in range(self.scope.space(type_).size)]
        if type_.op == "prod":
            fields = itertools.product(*map(self.elements, type_.children))
            return [_made(type_.data, list(each)) for each in fields]
        domain, entry = type_.children
        tables = itertools.product(self.elements(entry), repeat=self.scope.space(domain).size)
        return [self._function(domain, list(items)) for items in tables]

    def _root(self, ball: Any) -> str:
        """An irrational number, if it is the square root of a short fraction, up to its sign."""
        square = Fraction(float(ball) ** 2).limit_denominator(_SHORT)
        if not (
            self.library
            and square
            and (ball * ball * square.denominator).contains(square.numerator)
        ):
            raise Unwritable("is irrational, and no hypothesis gives it outright")
        return f"{'-' * (float(ball) < 0)}√({square})"

    def _constructed(self, type_: Node, value: Constructed, itself: Node | None) -> str:
        constructors = type_.children if type_.op == "data" else (type_,)
        if any(field.op == "self" for c in constructors for field in c.children):
            itself = type_
        types = next(c for c in constructors if c.data == value.constructor).children
        fields = [self.value(t, x, itself) for t, x in zip(types, value.fields, strict=True)]
        return _made(value.constructor, fields)

    def _function(self, domain: Node, items: list[str]) -> str:
        """The function with these values. A sequence repeats its last one."""
        if domain.op == "nat":
            while len(items) > 1 and items[-1] == items[-2]:
                items = items[:-1]
        if self.library and domain.op == "fin" and not domain.data:
            return f"![{', '.join(items)}]"
        if not items:
            return "nofun"
        if len(set(items)) == 1:
            return f"(fun _ => {items[0]})"
        has_patterns = not any(node.op in ("fun", "prop") for node in _parts(domain))
        if self.library and (domain.op == "nat" or not has_patterns and domain.op != "prop"):
            listing = "sequence" if domain.op == "nat" else "table"
            return f"{listing} {_argument(items[0])} [{', '.join(items[1:])}]"
        if domain.op == "prop":
            return f"(open Classical in fun p => if p then {items[1]} else {items[0]})"
        if not has_patterns:
            raise Unwritable("is a function of functions, which needs `import Formal`")
        patterns = range(len(items)) if domain.op == "nat" else self.elements(domain)
        cases = zip([*patterns[:-1], "_"], items, strict=True)
        return f"(fun {' '.join(f'| {pattern} => {item}' for pattern, item in cases)})"


def _parts(type_: Node) -> list[Node]:
    """A type and the types of its fields."""
    fields = type_.children if type_.op in ("prod", "data") else ()
    return [type_, *(part for field in fields for part in _parts(field))]
