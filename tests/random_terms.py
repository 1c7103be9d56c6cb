"""Random Lean terms over the hunt's vocabulary, and their values in Lean and in the hunt.

A term is a rational number in the `VARIABLES`. Lean computes it at each of the `MODELS`. The hunt
evaluates each model exactly, and the models of one size as a batch, exactly and in floats. It also
evaluates each model with some of its numbers widened to balls or spans, and decides claims that
quantify over a variable and follow from the value in Lean.

For a long run: `python -m tests.random_terms FIRST_SEED FILES`.
"""

import itertools
import random
import re
import sys
from collections import Counter
from fractions import Fraction
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple

import numpy as np
from flint import arb

from harness.arithmetic import each
from harness.hunt import notions
from harness.hunt.notions import numbers, values
from harness.hunt.notions.functions import CONS, NIL, construct
from harness.hunt.notions.scope import TERMS, Evaluation, Scope
from harness.hunt.notions.spans import End, Span
from harness.hunt.notions.values import Space, Table, TooLarge
from harness.hunt.statements.goals import Statement
from harness.lean.export import Request, export
from harness.lean.project import Lean
from harness.lean.tree import Node, apply, numeral, over, signature, variable

#: The Lean type of each letter that templates use. `S` is a natural number below 5.
TYPES = {
    **{"R": "Rat", "N": "Nat", "S": "Nat", "Z": "Int", "I": "Fin 3", "B": "Bool", "P": "Prop"},
    **{"C": "Colour", "O": "Option (Fin 3)", "X": "Fin 3 × Bool", "F": "Fin 3 → Fin 3"},
    **{"V": "Fin 3 → Rat", "M": "Matrix (Fin 3) (Fin 3) Rat", "W": "Fin k → Rat"},
    **{"L": "List Nat", "Q": "List Rat", "U": "Nat → Rat", "T": "Shape"},
}
#: Each variable, with its type's letter. They follow the size `k`.
VARIABLES = dict(zip("xynmzibcofvAwlu", "RRSSZIBCOFVMWLU", strict=True))

DEFINITIONS = """import Formal.Meta.Certificate
import Formal.Chain.Sample
import Formal.Foundation.Enumeration
import Formal.Foundation.Option
open Formal
set_option linter.unusedVariables false
inductive Colour | red | green | blue deriving DecidableEq, Fintype
inductive Shape | dot | line (a : Rat) | both (s t : Shape)
def Shape.size : Shape → Rat
  | .dot => 1 | .line a => a | .both s t => s.size - 2 * t.size
def fibonacci : Nat → Nat
  | 0 => 0 | 1 => 1 | n + 2 => fibonacci n + fibonacci (n + 1)
def halvings (n : Nat) : Nat := if n ≤ 1 then 0 else halvings (n / 2) + 1
def euclid (a b : Nat) : Nat := if h : b = 0 then a else euclid b (a % b)
termination_by b
decreasing_by exact Nat.mod_lt _ (Nat.pos_of_ne_zero h)
def climb (z : Int) (x : Rat) : Rat := if z < 3 then climb (z + 2) (x / 2 + z) else x
termination_by (3 - z).toNat
def toGo (A : Fin 3 → Fin 3 → Rat) (r : Fin 3 → Rat) : Nat → Fin 3 → Rat
  | 0, s => r s
  | n + 1, s => ⨆ t, A s t + toGo A r n t / 2
def walk (v : Fin 3 → Rat) : Nat → Rat → Rat
  | 0, x => x
  | n + 1, x => ∑ s, v s * walk v n (max 0 (x + s.val - 1))
def compose (g : Rat → Rat) : Nat → (Rat → Rat) → Rat
  | 0, h => h 1
  | n + 1, h => compose g n fun x => h (g x) + n
def orbit (f : Fin 3 → Fin 3) (s : Fin 3) : Nat → Fin 3 × Nat
  | 0 => (s, 0)
  | n + 1 => let (t, total) := orbit f s n; (f t, total + t.val)
"""

#: Terms without holes.
LEAVES = {
    "R": "0 ¦ 1 ¦ 2 ¦ -3 ¦ 1 / 2 ¦ 0.25",
    "N": "0 ¦ 1 ¦ 2 ¦ 7 ¦ k",
    "S": "0 ¦ 1 ¦ 3",
    "Z": "0 ¦ -1 ¦ 2 ¦ -5",
    "I": "0 ¦ 2 ¦ Fin.last 2",
    "B": "true ¦ false",
    "P": "True ¦ x ≤ y ¦ n < m ¦ b = true ¦ i = 1",
    "C": "Colour.red ¦ Colour.blue",
    "O": "none ¦ some 1",
    "X": "(i, b)",
    "F": "id",
    "V": "0 ¦ ![1, -2, 1 / 2]",
    "M": "1",
    "W": "0",
    "L": "[] ¦ [2, 0, 2]",
    "Q": "[] ¦ [x, 1, y]",
    "U": "fun _ => 1",
    "T": "Shape.dot ¦ Shape.line x",
}
#: `{R}` is a hole for a term of that type. `{a:R}` declares a variable, and `{a}` repeats its name.
#: `{R+}` is a hole in which the variables that were declared since the last `{;}` may be used.
TEMPLATES = {
    "R": """{R} + {R} ¦ {R} - {R} ¦ {R} * {R} ¦ {R} / {R} ¦ -{R} ¦ {R}⁻¹ ¦ {R} ^ {S} ¦ |{R}|
        {R} ^ ({Z} % 5 - 2) ¦ max {R} {R} ¦ min {R} {R} ¦ Nat.cast {N} ¦ Int.cast {Z} ¦ {V} {I}
        {M} {I} {I} ¦ {U} {N} ¦ if {P} then {R} else {R} ¦ if {P} then 1 else 0 ¦ cond {B} {R} {R}
        let {a:R} := {R}; {R+} ¦ let {a:V} := {V}; {R+} ¦ let ({a:I}, {b:B}) := {X}; {R+}
        ∑ {a:I} : Fin 3, {R+} ¦ ∏ {a:B} : Bool, {R+} ¦ ⨆ {a:I} : Fin 3, {R+}
        ∑ {a:C} : Colour, {R+}
        ⨅ {a:X} : Fin 3 × Bool, {R+} ¦ ∑ {a:O} : Option (Fin 3), {R+} ¦ ∑ {a:S} < {S}, {R+}
        ∏ {a:S} < {S}, {R+} ¦ ∑ {a:F} : Fin 3 → Fin 3, {R+} ¦ ∑ {a:N} ∈ {L}, {R+}
        ∏ {a:R} ∈ {Q}, {R+} ¦ ∑ {a:_} : Fin {S}, let {b:S} := {a}.val; {R+}
        ∑ {a:_} : Fin k, let {b:R} := {W} {a}; let {c:S} := {a}.val; {R+}
        ⨆ {a:_} : Fin k, let {b:R} := {W} {a}; {R+} ¦ ∏ _ : Fin 0, {R} ¦ ⨅ _ : Fin 0, {R}
        ∑ {a:_} : Fin k → Fin 3, ∏ {b:_}, let {c:I} := {a} {b}; {R+}
        ⨆ {a:_} : Bool → Fin k, {W} ({a} {B}) - {W} ({a} true)
        {V} ⬝ᵥ {V} ¦ {W} ⬝ᵥ {W} ¦ ‖{V}‖ ¦ ‖{W}‖ ¦ ‖{V}‖₁ ¦ rowNorm {M} ¦ {Q}.sum ¦ {Q}.getD {N} {R}
        {Q}.foldl (fun {a:R} {b:R} => {R+}) {R} ¦ {Q}.foldr (fun {a:R} {b:R} => {R+}) {R}
        {Q}.max?.getD {R} ¦ {Q}.getLastD {R} ¦ {T}.size ¦ climb ({Z} % 7 - 3) {R} ¦ walk {V} {S} {R}
        compose (fun {a:R} => {R+}) {S} (fun {b:R} => {b} + {R})
        Nat.repeat (fun {a:R} => {a} / 2 + {R}) {S} {R}
        Nat.fold {S} (fun {a:S} _ {b:R} => {b} + {R+}) {R}
        match {O} with | none => {R} | some {a:I} => {R+}
        match {C}, {B} with | .red, true => {R} | .green, _ => {R} | _, _ => {R}
        match {N} with | 0 => {R} | 1 => {R} | {a:N} + 2 => {R+}
        match {Z} with | .ofNat {a:N} => {R+} {;}| .negSucc {b:N} => {R+}
        match {I} with | 0 => {R} | 1 => {R} | 2 => {R}
        match {L} with | [] => {R} | [{a:N}] => {R+} {;}| _ :: {b:N} :: {c:L} => {R+}
        match {T} with | .line {a:R} => {R+} {;}| .both {b:T} _ => {R+} | _ => {R}
        if {h:_} : n < 3 then {V} ⟨n, {h}⟩ else {R}
        pathExpect {V} {M} 2 fun {a:_} => let {b:I} := {a} {S}; let {c:I} := {a} 1; {R+}
        ∑ {a:_} : Fin 4 → Fin 3, (∏ {b:_}, {V} ({a} {b})) * (∑ {b}, {V} ({a} {b})) ^ 2
        ∑ {a:_} : Fin 4 → Fin 3, iidDist {V} 4 {a} * if ∃ {b:_}, {a} {b} = {I} then 1 else 0
        ∑ {a:_} : Fin 4 → Fin 3, let {b:R} := ∑ {c:_}, {V} ({a} {c}); {R+}
        ∑ {a:_} : Fin k → Fin 4 → Bool, ∏ {b:_}, ∑ {c:_}, cond ({a} {b} {c}) ({W} {b}) {R}""",
    "N": """{N} + {N} ¦ {N} - {N} ¦ {N} * {N} ¦ {N} / {N} ¦ {N} % {N} ¦ {N} ^ {S} ¦ {S} ¦ {N}.succ
        {N}.pred ¦ max {N} {N} ¦ min {N} {N} ¦ Nat.gcd {N} {N} ¦ Nat.lcm {N} {N} ¦ {Z}.toNat
        {Z}.natAbs ¦ {I}.val ¦ {B}.toNat ¦ {L}.length ¦ {L}.sum ¦ {L}.count {N} ¦ {L}.idxOf {N}
        {L}.headD {N} ¦ {L}[{N}]! ¦ {L}.countP fun {a:N} => {B+} ¦ {L}.min?.getD {N} ¦ {Q}.length
        fibonacci ({S} + {S}) ¦ halvings {N} ¦ euclid {N} {N} ¦ factorial {S}
        (orbit {F} {I} {S}).2
        if {P} then {N} else {N} ¦ card (Fin k → Option Colour) ¦ {N} >>> {S} ¦ {N} <<< {S}
        {L}.findIdx fun {a:N} => {B+}""",
    "S": "{N} % 5 ¦ min {N} 4 ¦ {I}.val ¦ {S} - {N}",
    "Z": """{Z} + {Z} ¦ {Z} - {Z} ¦ {Z} * {Z} ¦ {Z} / {Z} ¦ {Z} % {Z} ¦ -{Z} ¦ {Z} ^ {S} ¦ {Z}.sign
        Nat.cast {N} ¦ Int.tdiv {Z} {Z} ¦ Int.tmod {Z} {Z} ¦ Int.fdiv {Z} {Z} ¦ Int.fmod {Z} {Z}
        {R}.floor ¦ {R}.ceil ¦ max {Z} {Z} ¦ min {Z} {Z} ¦ Int.negSucc {N} ¦ Int.subNatNat {N} {N}
        Int.bmod {Z} {N} ¦ Nat.cast (Int.gcd {Z} {Z})""",
    "I": """{I} + {I} ¦ {I} - {I} ¦ {I} * {I} ¦ {I} / {I} ¦ {I} % {I} ¦ -{I} ¦ {I}.rev ¦ {F} {I}
        Fin.ofNat 3 {N} ¦ {X}.1 ¦ {O}.getD {I} ¦ if {P} then {I} else {I}
        (orbit {F} {I} {S}).1""",
    "B": """{B} && {B} ¦ {B} || {B} ¦ !{B} ¦ xor {B} {B} ¦ decide {P} ¦ {N} == {N} ¦ {I} != {I}
        {O} == {O} ¦ {L} == {L} ¦ {X}.2 ¦ {O}.isSome ¦ {L}.isEmpty ¦ {L}.contains {N}
        {L}.all fun {a:N} => {B+} ¦ {Q}.any fun {a:R} => {B+} ¦ {L}.isPrefixOf {L}
        (compare {N} {N}).isLE ¦ Nat.ble {N} {N}""",
    "P": """{R} ≤ {R} ¦ {R} < {R} ¦ {R} = {R} ¦ {R} ≥ {R} ¦ {N} ≤ {N} ¦ {N} > {N} ¦ {N} ≠ {N}
        {Z} < {Z} ¦ {Z} = {Z} ¦ {N} ∣ {N} ¦ {Z} ∣ {Z} ¦ {I} ≤ {I} ¦ {I} = {I} ¦ {B} = {B}
        {C} = {C}
        {O} = {O} ¦ {X} = {X} ¦ {L} = {L} ¦ {V} = {V} ¦ {F} = {F} ¦ {W} = {W} ¦ {N} ∈ {L}
        {L}.Nodup
        {P} ∧ {P} ¦ {P} ∨ {P} ¦ ¬{P} ¦ {P} → {P} ¦ {P} ↔ {P} ¦ ∀ {a:I} : Fin 3, {P+} ¦ {B} ≤ {B}
        ∃ {a:I} : Fin 3, {P+} ¦ ∀ {a:B} : Bool, {P+} ¦ ∀ {a:S} < {S}, {P+} ¦ ∃ {a:S} ≤ {S}, {P+}
        ∀ {a:N} ∈ {L}, {P+} ¦ ∃ {a:R} ∈ {Q}, {P+} ¦ {L}.Pairwise fun {a:N} {b:N} => {P+}
        ∀ {a:_} : Fin k, {W} {a} ≤ {R} ¦ ∃ {a:_} : Fin {S}, {a}.val = {N}""",
    "C": "if {P} then {C} else {C} ¦ ![{C}, {C}, {C}] {I}",
    "O": """some {I} ¦ if {P} then {O} else {O} ¦ {O}.map {F} ¦ {O}.bind fun {a:I} => {O+}
        {O}.or {O} ¦ {O}.filter fun {a:I} => {B+} ¦ (List.finRange 3).find? fun {a:I} => {B+}
        ![{O}, {O}, {O}] {I}""",
    "X": "({I}, {B}) ¦ if {P} then {X} else {X} ¦ ![{X}, {X}, {X}] {I} ¦ Prod.map {F} not {X}",
    "F": "fun {a:I} => {I+} ¦ {F} ∘ {F} ¦ ![{I}, {I}, {I}] ¦ if {P} then {F} else {F}",
    "V": """fun {a:I} => {R+} ¦ ![{R}, {R}, {R}] ¦ {V} + {V} ¦ {V} - {V} ¦ -{V} ¦ {R} • {V}
        {M} {I}
        {M} *ᵥ {V} ¦ {V} ᵥ* {M} ¦ {V} ∘ {F} ¦ if {P} then {V} else {V} ¦ toGo {M} {V} {S}
        Nat.repeat (fun {a:V} => {M} *ᵥ {a}) {S} {V} ¦ vecCons {R} fun {a:_} => {V} {a}.succ""",
    "M": """fun {a:I} {b:I} => {R+} ¦ ![{V}, {V}, {V}] ¦ {M} * {M} ¦ {M} + {M} ¦ {M} ^ {S}
        {R} • {M} ¦ if {P} then {M} else {M}""",
    "W": """fun {a:_} => let {b:S} := {a}.val; {R+} ¦ {W} + {W} ¦ {R} • {W} ¦ {W} ∘ Fin.rev
        (Matrix.pow (fun {a:_} {b:_} : Fin k => {W} {a} - {W} {b}) {S}) *ᵥ {W}""",
    "L": """{N} :: {L} ¦ {L} ++ {L} ¦ {L}.reverse ¦ {L}.tail ¦ {L}.take {N} ¦ {L}.drop {N}
        List.range {S} ¦ List.range' {N} {S} ¦ List.replicate {S} {N} ¦ {L}.map fun {a:N} => {N+}
        {L}.filter fun {a:N} => {B+} ¦ {L}.erase {N} ¦ {L}.set {N} {N} ¦ {L}.eraseDups
        {L}.dropLast
        List.zipWith (fun {a:N} {b:N} => {N+}) {L} {L} ¦ {L}.takeWhile fun {a:N} => {B+}
        {L}.flatMap fun {a:N} => [{N+}, {a}] ¦ if {P} then {L} else {L} ¦ {O}.toList.map Fin.val
        {L}.zipIdx.map fun ({a:N}, {b:N}) => {N+} ¦ {L}.insert {N}""",
    "Q": """{R} :: {Q} ¦ {L}.map fun {a:N} => {R+} ¦ List.ofFn {V} ¦ List.ofFn {W} ¦ {Q} ++ {Q}
        {Q}.filter fun {a:R} => {B+} ¦ {L}.filterMap fun {a:N} => {O+}.map {V}""",
    "U": "fun {a:N} => {R+} ¦ if {P} then {U} else {U}",
    "T": "Shape.line {R} ¦ Shape.both {T} {T} ¦ if {P} then {T} else {T}",
}
#: How deep the templates of a term nest, and how often the last level is left out.
DEPTHS, EARLY_LEAF = (2, 3, 4), 0.2


def _options(text):
    return [option.strip() for option in re.split("[¦\n]", text)]


class Generator:
    """A seeded source of terms."""

    def __init__(self, seed):
        self.random = random.Random(seed)
        self.names = (f"a{i}" for i in itertools.count())

    def term(self, kind, depth, bound=()):
        """A term of the type `kind`, in the `VARIABLES` and the pairs (name, kind) in `bound`."""
        if depth == 0 or (depth < min(DEPTHS) and self.random.random() < EARLY_LEAF):
            text = self._leaf(kind, bound)
        else:
            text = self._filled(self.random.choice(_options(TEMPLATES[kind])), depth - 1, bound)
        return f"({text} : {TYPES[kind]})"

    def _leaf(self, kind, bound):
        """Mostly a bound variable, or else one of the statement's, or else a constant."""
        for variables in (bound, VARIABLES.items()):
            names = [name for name, own in variables if kind == own or kind + own == "NS"]
            if names and self.random.random() < 0.75:
                return self.random.choice(names)
        return self.random.choice(_options(LEAVES[kind]))

    def _filled(self, template, depth, bound):
        names, declared = {}, []

        def fill(match):
            hole = match[1]
            if hole == ";":
                declared.clear()
                return ""
            if hole[0] in TYPES:
                inside = hole.endswith("+")
                return self.term(hole[0], depth, (*bound, *declared) if inside else bound)
            if ":" in hole:
                names[hole[0]] = next(self.names)
                declared.append((names[hole[0]], hole[-1]))
            return names[hole[0]]

        return re.sub(r"\{(.*?)\}", fill, template)


# Models


def _entry(rng, kind, size):
    """A value in plain Python. Fractions are dyadic, so that floats hold them."""
    if kind == "R":
        return Fraction(rng.randint(-4, 6), rng.choice([1, 1, 2, 4]))
    lengths = {"V": 3, "M": 3, "F": 3, "W": size, "U": TERMS, "L": rng.randrange(4)}
    if kind in lengths:
        item = {"M": "V", "F": "I", "L": "S"}.get(kind, "R")
        return [_entry(rng, item, size) for _ in range(lengths[kind])]
    return (
        rng.randint(-4, 4) if kind == "Z" else rng.randrange({"S": 5, "B": 2, "O": 4}.get(kind, 3))
    )


def _batch(size, count=4):
    rng = random.Random(size)
    return [{x: _entry(rng, kind, size) for x, kind in VARIABLES.items()} for _ in range(count)]


#: The models for each size `k`.
MODELS = {size: _batch(size) for size in (0, 2)}


def _in_lean(kind, value):
    words = {"B": ["false", "true"], "C": [".red", ".green", ".blue"]}
    words["O"] = ["none", "some 0", "some 1", "some 2"]
    if kind in words:
        return words[kind][value]
    listed = re.sub(r"Fraction\((-?\d+), (\d+)\)", r"\1 / \2", repr(value))
    if kind == "U":
        return f"fun t => {listed}.getD t ({value[-1]})"
    return listed if kind == "L" else listed.replace("[", "![")


def _in_hunt(scope, x, value):
    kind = VARIABLES[x.data]
    if kind == "L":
        made = construct(NIL)
        for item in reversed(value):
            made = construct(CONS, scope.number(item), made)
        return made
    if kind in "IBCO":
        return values.element(scope.space(x.type), np.array([value]), scope.exact)
    if kind == "F":
        return Table(np.array([value]), (Space("fin", 3),))
    data = numbers.constant(np.array([value], object), scope.exact)
    return Table(data, tuple(Space("nat" if kind == "U" else "fin", n) for n in data.shape[1:]))


def _lean_file(terms, folder):
    """Defines a claim about each term, and saves the term's values in `folder` under its name."""
    binders = "(k : Nat) " + " ".join(f"({x} : {TYPES[kind]})" for x, kind in VARIABLES.items())
    calls = ", ".join(
        f"t {size} " + " ".join(f"({_in_lean(VARIABLES[x], v)})" for x, v in model.items())
        for size, models in MODELS.items()
        for model in models
    )
    lines = [
        f"def save (name : String) (t : ∀ {binders}, Rat) : IO Unit :=",
        f'  IO.FS.writeFile ("{folder.as_posix()}/" ++ name) (toString [{calls}])',
    ]
    for i, term in enumerate(terms):
        lines.append(f"def t{i} {binders} : Rat := {term}")
        lines.append(f"def c{i} : Prop := ∀ {binders}, t{i} k {' '.join(VARIABLES)} = 0")
        lines.append(f'#eval save "c{i}" t{i}')
    return DEFINITIONS + "\n".join(lines)


def _ball(x):
    return arb(x, 1e-30)


def _span(x):
    return Span(End(x - 1, closed=False), End(x + 2))


#: Ways to replace the numbers of some variables by sets around them. The result must still hold
#: Lean's value.
BLURS = {
    "balls": dict.fromkeys("xvAwu", _ball),
    "spans": {"x": _span, "v": _span},
    "tails": {"n": Span.starting, "z": lambda z: -Span.starting(-z)},
}


def _scope(goal, size, models, exact):
    k, *variables = goal.variables
    scope = Scope(Evaluation(exact, batch=len(models)), {k: size})
    for x in variables:
        items = [_in_hunt(scope, x, model[x.data]) for model in models]
        scope.model[x] = values.pick(np.arange(len(models)), items)
    return scope


def _evaluated(goal, size, models, way):
    """The term's value at each model, from one evaluation."""
    scope = _scope(goal, size, models, exact=way != "float batch")
    for x in goal.variables:
        if blur := BLURS.get(way, {}).get(x.data):
            scope.model[x] = Table(each(blur, scope.data(x)), scope.table(x).domains)
    with np.errstate(all="ignore"):
        found = np.broadcast_to(scope.data(goal.conclusion.children[0]), len(models))
    return [None] * len(models) if scope.evaluation.simulated else list(found)


def _true_claims(term, x, value, result):
    """Claims that quantify over `x`, and are true if the term is `result` when `x` is `value`.

    Those on reals go to linear programmes and quadratic forms, if the term seems to be one.
    """
    e = numeral(result)
    if x.type.op in ("nat", "int"):
        yield Node("exists", x, Node("Eq", term, e, data="real"))
        return
    at_value = Node("vector", *map(numeral, value)) if x.type.op == "fun" else numeral(value)
    indices = [variable("i", domain) for domain in signature(x)[0]]
    gap = Node("sub", apply(x, *indices), apply(at_value, *indices))
    is_pinned = over("forall", indices, Node("Eq", gap, numeral(0), data="real"))
    for sides in ((term, e), (e, term)):
        yield Node("forall", x, Node("implies", is_pinned, Node("le", *sides)))
        yield Node("exists", x, Node("and", is_pinned, Node("le", *sides)))
        yield Node("Not", Node("forall", x, Node("implies", is_pinned, Node("lt", *sides))))


def _quantified(term, goal, size, model, result):
    """The outcomes of the true claims about each number or vector that the term uses."""
    side = goal.conclusion.children[0]
    for x in goal.variables:
        if x.data in "xvnz" and x in side.free:
            for claim in _true_claims(side, x, model[x.data], result):
                try:
                    truth = _scope(goal, size, [model], exact=True).data(claim).item()
                except (TooLarge, numbers.Undecided, RecursionError):
                    truth = 0.5
                verdict = {0: "differs", 0.5: "unknown", 1: "agrees"}[truth]
                yield Outcome("quantified", verdict, term, f"{claim.op} {x.data}, of size {size}")


class Outcome(NamedTuple):
    """How one way of evaluating a term at one model compares with Lean's value."""

    way: str
    verdict: str
    term: str
    detail: str = ""


def _verdict(found, expected):
    if found is None or not numbers.is_known(np.array([found])).all():
        return "unknown"
    if isinstance(found, float):
        return "agrees" if abs(found - expected) <= 1e-9 * (1 + abs(expected)) else "differs"
    exact = numbers.constant([expected], exact=True)
    return {0: "differs", 0.5: "encloses", 1: "agrees"}[numbers.eq(np.array([found]), exact).item()]


def _outcomes(term, goal, expected):
    if reason := goal.obstacle():
        yield Outcome("export", "unknown", term, reason)
        return
    for (size, models), truths in zip(MODELS.items(), np.split(expected, len(MODELS)), strict=True):
        runs = [(way, [j]) for way in ("exact", *BLURS) for j in range(len(models))]
        runs += [(way, range(len(models))) for way in ("exact batch", "float batch")]
        for way, chosen in runs:
            try:
                found = _evaluated(goal, size, [models[j] for j in chosen], way)
            except (TooLarge, numbers.Undecided, RecursionError):
                found = [None] * len(chosen)
            except Exception as error:
                yield Outcome(way, "crashes", term, repr(error))
                continue
            for j, value in zip(chosen, found, strict=True):
                detail = f"{value} for {truths[j]}, at model {j} of size {size}"
                yield Outcome(way, _verdict(value, truths[j]), term, detail)
    yield from _quantified(term, goal, size, models[-1], expected[-1])


def exported(lean, terms):
    """Each term with its tree and its values in Lean, from one start of Lean.

    Now and then Lean finds no `Decidable` instance for a term, which is then left out.
    """
    named = {f"c{i}": term for i, term in enumerate(terms)}
    with TemporaryDirectory() as folder:
        source = _lean_file(terms, Path(folder))
        trees = export(lean, source, Request(notions.primitives(), list(named)), "Terms")
        saved = {file.name: file.read_text()[1:-1].split(", ") for file in Path(folder).iterdir()}
    return [
        (named[tree["name"]], tree, np.array([Fraction(x) for x in saved[tree["name"]]]))
        for tree in trees
        if tree["name"] in saved
    ]


def compared(cases):
    """The outcomes of the cases that `exported` gives."""
    for term, tree, expected in cases:
        yield from _outcomes(term, Statement.of(tree).goals[0], expected)


def random_terms(seed, count):
    """The terms of one seed."""
    generator = Generator(seed)
    return [generator.term("R", DEPTHS[i % len(DEPTHS)]) for i in range(count)]


if __name__ == "__main__":
    first, files = map(int, sys.argv[1:])
    tally = Counter()
    for seed in range(first, first + files):
        cases = exported(Lean.find(), random_terms(seed, 100))
        print(f"seed {seed}: {len(cases)} terms", flush=True)
        for outcome in compared(cases):
            tally[outcome.way, outcome.verdict] += 1
            if outcome.verdict in ("differs", "crashes"):
                print(seed, *outcome, sep="\t")
    print(*(f"{way}, {verdict}: {n}" for (way, verdict), n in sorted(tally.items())), sep="\n")
