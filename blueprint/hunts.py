"""What a short seeded hunt says of a result, for its entry."""

from typing import TypedDict

from harness.hunt import report
from harness.hunt.hunt import hunt
from harness.hunt.outcome import Outcome, Part
from harness.hunt.statements.goals import Statement
from harness.hunt.verdict import Verdict
from harness.lean.catalogue import Result

#: The models that a hunt tries for a statement. A count, unlike a time, repeats.
EVALUATIONS = 5_000
#: The same for a statement that negates a claim. Its hunt ends at the first counterexample.
REFUTATION = 200_000


class Hunted(TypedDict):
    """The outcome of a hunt. If the statement `negates` a claim, the verdict is on that claim."""

    verdict: str
    negates: bool
    #: Why it is inconclusive.
    cause: str | None
    #: The largest ratio of the sides, among the inequalities that were put to a real test.
    ratio: float | None
    #: How many models met the hypotheses.
    models: int
    #: The model that refutes the statement itself.
    counterexample: str | None


def _tightness(part: Part) -> float | None:
    """The ratio at a part's tightest model, if the part held and that model is a real test."""
    if part.verdict is not Verdict.HELD or not (part.plan and part.evidence.tightest):
        return None
    family, arrays = part.evidence.tightest.in_plan(part.plan)
    return None if family.exactly(arrays).trivial else part.ratio


def summary(outcome: Outcome) -> Hunted:
    """What an entry shows of an outcome."""
    statement, found = outcome.statement, outcome.counterexample
    is_bound = not (statement.negates or statement.constant or found)
    ratios = map(_tightness, outcome.parts if is_bound else [])
    return Hunted(
        verdict=str(outcome.verdict),
        negates=statement.negates,
        cause=outcome.cause,
        ratio=max((ratio for ratio in ratios if ratio is not None), default=None),
        models=sum(part.satisfied for part in outcome.parts),
        counterexample=report.case(found, exact=True) if found and not statement.negates else None,
    )


def run(result: Result) -> Hunted:
    """Hunt a result."""
    statement = Statement.of(result["tree"])
    evaluations = REFUTATION if statement.negates else EVALUATIONS
    return summary(hunt(statement, evaluations=evaluations, simplify=not statement.negates))
