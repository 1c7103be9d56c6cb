"""What a hunt found: for each goal, and for the statement."""

from dataclasses import dataclass, field
from fractions import Fraction

from harness.hunt.search.evidence import Evidence
from harness.hunt.search.plan import Plan
from harness.hunt.statements.goals import Goal, Statement
from harness.hunt.verdict import Verdict
from harness.hunt.witness import Witness


@dataclass(frozen=True)
class Constant:
    """What the models allow for a constant. A larger one is safer, unless `is_lower`."""

    name: str
    #: The safest value that a model refutes, with that model, and the boldest value that stood.
    refuted: Fraction | None
    witness: Witness | None
    stood: Fraction | None
    is_lower: bool = False
    #: If no value seems to serve for all models: what it goes along with, such as "as γ nears 1".
    grows: str | None = None

    @property
    def doubt(self) -> str | None:
        """Why a statement that there is such a constant is inconclusive."""
        if self.grows is None:
            fell = f"each value of {self.name} that stood a short hunt fell to a longer one."
            return None if self.stood else f"{fell} Try --seconds."
        how = "largest" if self.is_lower else "least"
        change = "shrinking" if self.is_lower else "growing"
        return (
            f"it is probably false, though no single model can show that. The {how} {self.name} "
            f"that the models allow keeps {change}{self.grows and ' '}{self.grows}."
        )


@dataclass(frozen=True)
class Part:
    """The outcome for one goal. `witness` is its counterexample, or else its tightest model."""

    goal: Goal
    verdict: Verdict = Verdict.INCONCLUSIVE
    #: Why it is inconclusive.
    cause: str | None = None
    #: Why it could not be evaluated at all.
    obstacle: str | None = None
    evidence: Evidence = field(default_factory=Evidence)
    witness: Witness | None = None
    plan: Plan | None = None

    @property
    def refuted(self) -> bool:
        """Whether `witness` is a counterexample."""
        return self.verdict is Verdict.REFUTED

    @property
    def satisfied(self) -> int:
        """How many models met the hypotheses in floats; 0 unless some did so exactly."""
        is_met = self.evidence.confirmed or self.evidence.real or self.witness
        return self.evidence.satisfied if is_met else 0

    @property
    def largest(self) -> dict[str, int]:
        """The most that each type's size and each count was, in a model that met the hypotheses."""
        sizes = zip(
            self.plan.sizes if self.plan and self.satisfied else (),
            *self.evidence.closest,
            strict=False,
        )
        return {x.data: max(values) for x, *values in sizes if values}

    @property
    def ratio(self) -> float | None:
        """The ratio of the sides at the witness."""
        return self.witness.ratio if self.witness else None


@dataclass(frozen=True)
class Outcome:
    """The outcome of a hunt."""

    statement: Statement
    parts: list[Part]
    interrupted: bool = False
    #: What the right sides were multiplied by.
    scale: Fraction = Fraction(1)
    #: What was found about the statement's constant, or about its best one.
    constant: Constant | None = None

    @property
    def counterexample(self) -> Witness | None:
        """A model on which the statement is false, confirmed in exact arithmetic.

        For a statement that `negates` a claim, it is one on which that claim is false.
        """
        if self.statement.constant:
            return None
        return next((part.witness for part in self.parts if part.refuted), None)

    @property
    def verdict(self) -> Verdict:
        """What the hunt says of the statement.

        The goal of a `sorry` has held if it negates a claim that was refuted.
        """
        if self.counterexample:
            return (
                Verdict.HELD
                if self.statement.negates and self.statement.is_sorry
                else Verdict.REFUTED
            )
        return Verdict.INCONCLUSIVE if self.cause else Verdict.HELD

    @property
    def cause(self) -> str | None:
        """Why the hunt is inconclusive, if it is."""
        if self.counterexample:
            return None
        if self.interrupted:
            return "the hunt was interrupted."
        if self.statement.constant and self.constant and self.constant.doubt:
            return self.constant.doubt
        for part in sorted(self.parts, key=lambda part: not part.evidence.likely):
            if part.cause:
                return (
                    part.cause
                    if len(self.parts) == 1
                    else f"in the part {part.goal.text}, {part.cause}"
                )
        if self.statement.negates:
            return "it says that a claim fails, and no model was found on which that claim does."
        return None if self.parts else "it claims nothing."

    @property
    def witness(self) -> Witness | None:
        """The counterexample, or else the model with the largest ratio."""
        ratios = [part for part in self.parts if part.ratio is not None or part.refuted]
        tightest = max(ratios, key=lambda part: (part.refuted, part.ratio or 0), default=None)
        return tightest.witness if tightest else None

    @property
    def ratio(self) -> float | None:
        """The largest ratio of the smaller side to the larger, or that of the counterexample."""
        return self.witness.ratio if self.witness else None

    @property
    def untested(self) -> list[Part]:
        """The goals that could be evaluated, but whose hypotheses no model met."""
        return [part for part in self.parts if not part.obstacle and not part.satisfied]
