"""The hunt's notions mean what Lean's constants mean. The cases are each notion's `examples`."""

import re
from fractions import Fraction
from statistics import NormalDist

import numpy as np
import pytest

from harness.hunt import notions
from harness.hunt.notions import mathlib
from harness.hunt.notions.notion import NOTIONS
from harness.hunt.notions.scope import Evaluation, Scope
from harness.hunt.statements.goals import Statement
from harness.lean.export import Request, export
from harness.lean.tree import Node, numeral

EXAMPLES = list(dict.fromkeys(term for notion in NOTIONS.values() for term in notion.examples))

DEFINITIONS = """import Formal.Chain.Sample
import Formal.Chain.SpectralGap
import Formal.Meta.Certificate
open Formal
set_option quotPrecheck false
def fibonacci : Nat → Nat | 0 => 0 | 1 => 1 | n + 2 => fibonacci n + fibonacci (n + 1)
def walk {K : Type} [OrderedField K] : Nat → K → K
  | 0, x => x * x
  | n + 1, x => (walk n (x + 1) + walk n (x - 1)) / 2
"""
#: The words that examples may use, in any field `ℝ`.
WORDS = """local notation "A" => (![![1 / 3, -2], ![5, 1 / 7]] : Matrix (Fin 2) (Fin 2) ℝ)
local notation "P" => (![![0, 1], ![1 / 2, 1 / 2]] : Matrix (Fin 2) (Fin 2) ℝ)
local notation "v" => (![-3 / 2, 1 / 5] : Fin 2 → ℝ)
local notation "μ" => (Measure.ofWeights ![1 / 3, 2 / 3] : Measure ℝ (Fin 2))
local notation "spread" => walk (K := ℝ)
local notation "test " p:max => (if p then 1 else 0 : ℝ)
"""
RATIONAL = DEFINITIONS + 'local notation "ℝ" => Rat\n' + WORDS
REAL = DEFINITIONS + "open Classical\nvariable (ℝ : Type) [RealField ℝ]\n" + WORDS

#: What the proof of an example's value needs before `evaluate`.
FIRST_STEPS = {"lim fun n => 3 + v 1 ^ n": "rw [Tendsto.lim_eq (a := (3 : ℝ)) (by evaluate)]"}
#: Lean names that stand for no value: the hunt only says why it cannot evaluate them.
REFUSED = {"Formal.Eventually", "Formal.TendstoInProbability"}

#: Those for Mathlib's notions are tested in `test_mathlib_hunts.py`.
NAMES = [p["name"] for p in notions.primitives() if not p["name"].startswith(mathlib.NAMESPACE)]


def value(node, exact):
    with np.errstate(all="ignore"):
        return Scope(Evaluation(exact)).data(node).item()


def rejected(lean, header, lines):
    """The positions of the lines that have an error."""
    errors = lean.elaborate(header + "\n".join(lines), "Values").errors
    first = header.count("\n") + 1
    return {int(line) - first for line in re.findall(r"^Values:(\d+):\d+: error", errors, re.M)}


@pytest.fixture(scope="module")
def trees(lean):
    claims = "".join(f"def c{i} : Prop := (({t}) : ℝ) = 0\n" for i, t in enumerate(EXAMPLES))
    names = [f"c{i}" for i in range(len(EXAMPLES))]
    request = Request(notions.primitives(), names, every_sorry=True)
    return dict(zip(EXAMPLES, export(lean, REAL + claims, request, "Claims"), strict=True))


@pytest.fixture(scope="module")
def nodes(trees):
    goals = {term: Statement.of(tree).goals[0] for term, tree in trees.items()}
    assert {term: goal.obstacle() for term, goal in goals.items() if goal.obstacle()} == {}
    return {term: goal.conclusion.children[0] for term, goal in goals.items()}


@pytest.fixture(scope="module")
def computed(lean):
    """The values of the examples that Lean can compute at `Rat`."""
    lines = (f'#eval IO.println s!"{i} is {{(({t}) : Rat)}}"\n' for i, t in enumerate(EXAMPLES))
    notes = lean.elaborate(RATIONAL + "".join(lines), "Values").notes
    found = (re.fullmatch(r"(\d+) is (\S+)\s*", note) for note in notes)
    return {EXAMPLES[int(match[1])]: Fraction(match[2]) for match in found if match}


@pytest.mark.parametrize("term", EXAMPLES)
def test_floats_agree_with_exact_numbers(nodes, term):
    assert value(nodes[term], exact=False) == pytest.approx(float(value(nodes[term], exact=True)))


def test_exact_values_are_those_that_lean_computes(nodes, computed):
    assert len(computed) > len(EXAMPLES) / 2
    found = {term: str(value(nodes[term], exact=True)) for term in computed}
    assert found == {term: str(expected) for term, expected in computed.items()}


def test_lean_proves_the_values_that_it_cannot_compute(lean, nodes, computed):
    terms = [term for term in EXAMPLES if term not in computed]
    claims = [
        f"example : |(({term}) : ℝ) - ({value(nodes[term], exact=False) + shift:.12f})| ≤ 1e-9"
        f" := by {FIRST_STEPS.get(term, 'skip')}; evaluate"
        for shift in (0, 1e-6)
        for term in terms
    ]
    failed = rejected(lean, REAL, claims)
    assert [term for i, term in enumerate(terms) if i in failed] == []
    assert failed == set(range(len(terms), len(claims)))


@pytest.mark.parametrize("x", ["-3", "1/2", "2"])
@pytest.mark.parametrize("exact", [False, True])
def test_the_normal_law_is_the_standard_one(x, exact):
    expected = NormalDist().cdf(Fraction(x))
    assert float(value(Node("Φ", numeral(x)), exact)) == pytest.approx(expected)


def test_every_lean_name_is_in_an_example(trees):
    used = {node[0] for tree in trees.values() for node in tree["nodes"]}
    assert set(NAMES) - used == REFUSED


def test_every_lean_name_is_declared(lean):
    checks = [f"#check @{name}" for name in NAMES]
    header = "import Formal.Foundation.Probability.InProbability\n" + DEFINITIONS
    assert rejected(lean, header, [*checks, "#check @Formal.undeclared"]) == {len(checks)}
