"""Kinds of statement that need a method of their own, each just false and just true."""

import re
from pathlib import Path

import numpy as np
import pytest

from harness.hunt import targets
from harness.hunt.hunt import hunt
from harness.hunt.search.evidence import Evidence
from harness.hunt.search.family import Family, Shape
from harness.hunt.search.islands import Island
from harness.hunt.search.plan import Plan
from harness.hunt.search.symmetry import symmetries
from harness.hunt.verdict import doubt

KINDS = Path(__file__).parent / "data" / "Pairs.lean"
NAMES = re.findall(r"^theorem (\w+)", KINDS.read_text(encoding="utf-8"), re.MULTILINE)


@pytest.fixture(scope="module")
def kinds(lean):
    return {found.statement.name: found.statement for found in targets.find([str(KINDS)])}


@pytest.mark.parametrize("name", NAMES)
def test_each_kind_gets_its_verdict(kinds, name):
    is_false = name.startswith("false")
    outcome = hunt(kinds[name], evaluations=200_000 if is_false else 10_000, simplify=False)
    assert outcome.verdict == ("refuted" if is_false else "held"), outcome.cause


def test_a_matrix_on_a_ring_or_a_line_repeats_along_its_diagonals(kinds):
    family = Family(Plan(kinds["false_ring"].goals[0]), Shape((3,)))
    (genes,) = [slot.genes for x, slot in family.slots.items() if x.data == "P"]
    ring, line = ((ties[genes] - genes.start).reshape(3, 3).tolist() for ties in symmetries(family))
    assert ring == [[0, 1, 2], [2, 0, 1], [1, 2, 0]]
    assert line == [[0, 1, 2], [3, 0, 1], [6, 3, 0]]


def test_a_longer_horizon_starts_from_the_models_of_a_shorter_one(kinds):
    plan, rng = Plan(kinds["false_steady"].goals[0]), np.random.default_rng(0)
    short, long = (Island(Family(plan, Shape((2, 2, horizon)))) for horizon in (4, 16))
    short.genes = rng.random((1, short.family.genes))
    long.adopt(short, rng)
    (policy,) = [x for x in short.family.slots if x.data == "π"]
    before, after = (
        island.genes[0, island.family.slots[policy].genes].reshape(-1, 2, 2)
        for island in (short, long)
    )
    assert len(after) > len(before)
    assert (after[: len(before)] == before).all() and (after[len(before) :] == before[-1]).all()


@pytest.mark.parametrize(
    "ratios, is_doubted", [((0.5, 0.75, 0.92), True), ((1 / 2, 2 / 3, 3 / 4), False)]
)
def test_a_ratio_that_one_more_state_would_take_past_one_has_not_held(kinds, ratios, is_doubted):
    closest = {(size,): ratio for size, ratio in enumerate(ratios, 2)}
    evidence = Evidence(confirmed=1, real=1, closest=closest)
    cause = doubt(Plan(kinds["true_sub_gaussian"].goals[0]), evidence)
    assert ("keeps growing with S" in (cause or "")) == is_doubted


@pytest.mark.parametrize("short, is_doubted", [(0.05, True), (0.5, False)])
def test_a_rate_that_long_runs_come_far_closer_to_has_not_held(lean, tmp_path, short, is_doubted):
    (file := tmp_path / "Rate.lean").write_text(
        "import Formal\nopen Formal\n"
        "theorem rate (x : Rat) (T : Nat) : ∑ t < T, x ^ 2 ≤ 2 * T * x ^ 2 := sorry\n",
        encoding="utf-8",
    )
    (found,) = targets.find([str(file)])
    closest = {(2,): short, (12,): 0.02, (48,): 0.6, (192,): 0.02, (768,): 0.55}
    cause = doubt(Plan(found.statement.goals[0]), Evidence(confirmed=1, real=1, closest=closest))
    assert ("keeps growing with T" in (cause or "")) == is_doubted
