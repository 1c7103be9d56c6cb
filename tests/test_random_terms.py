"""On random terms the hunt's evaluation agrees with Lean's. `random_terms` has the long run."""

from collections import Counter

import pytest

from tests.random_terms import compared, exported, random_terms

TERMS = 20


@pytest.fixture(scope="module")
def cases(lean):
    return exported(lean, random_terms(seed=1, count=TERMS))


def test_no_value_differs_from_that_of_lean(cases):
    outcomes = list(compared(cases))
    assert [o for o in outcomes if o.verdict in ("differs", "crashes")] == []
    agreed = Counter(o.way for o in outcomes if o.verdict == "agrees")
    assert agreed["exact"] == 8 * TERMS
    assert agreed["float batch"] >= 7 * TERMS


def test_a_wrong_value_is_noticed(cases):
    shifted = [(term, tree, expected * 2 + 1000) for term, tree, expected in cases[:3]]
    assert {o.verdict for o in compared(shifted) if o.way == "exact"} == {"differs"}
