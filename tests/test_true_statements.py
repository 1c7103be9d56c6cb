"""The hunt refutes no true statement, and does refute the negations of those that it can settle."""

import re
from dataclasses import replace
from pathlib import Path

import pytest

from harness.hunt import notions
from harness.hunt.hunt import Verdict, hunt
from harness.hunt.statements.goals import Statement
from harness.lean.export import Request, export_file
from harness.lean.tree import Node

FILE = Path(__file__).parent / "lean" / "TrueStatements.lean"
NAMES = re.findall(r"^def (\w+)(?:\.{.*})? : Prop", FILE.read_text("utf-8"), re.MULTILINE)


@pytest.fixture(scope="module")
def statements(lean):
    trees = export_file(FILE, Request(notions.primitives(), NAMES, every_sorry=True))
    return dict(zip(NAMES, map(Statement.of, trees), strict=True))


def verdicts(statement):
    return {part.verdict for part in hunt(statement, evaluations=1000, simplify=False).parts}


@pytest.mark.parametrize("name", NAMES)
def test_a_true_statement_is_not_refuted(statements, name):
    assert not statements[name].negates
    assert Verdict.REFUTED not in verdicts(statements[name])


@pytest.mark.parametrize("name", [name for name in NAMES if name.startswith("sure")])
def test_its_negation_is_refuted(statements, name):
    for goal in statements[name].goals:
        negated = replace(goal, conclusion=Node("Not", goal.conclusion))
        assert verdicts(Statement(name, (negated,))) == {Verdict.REFUTED}
