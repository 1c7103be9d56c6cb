"""When a goal that was not refuted has `held`, and otherwise why the hunt is inconclusive.

Someone will spend a week on a proof because a statement held. So that is said only if models that
truly meet the hypotheses put the conclusion to a real test, and nothing was left open.
"""

import math
from collections.abc import Iterator
from enum import StrEnum

from harness.hunt.notions.series import free_sequences
from harness.hunt.search.events import is_high_probability, is_probability
from harness.hunt.search.evidence import Evidence
from harness.hunt.search.plan import Plan
from harness.hunt.statements.goals import Binder

#: A ratio keeps growing if each of the last two doublings of a size multiplied it by this much,
_GROWTH = 1.15
#: and the second had at least this share of the first's effect, on a logarithmic scale.
_STEADY = 0.75
#: Growth among sizes below these says little: for a type, and for a count.
_LEAST_TYPE, _LEAST_COUNT = 8, 16
#: A ratio is about to pass 1 if one more rise like the last would take it past this.
_PAST_ONE = 1.02
#: A run of this many steps is a long one. One that comes this many times closer than any short run
#: suggests a wrong rate.
_LONG_RUN, _CLOSER = 48, 2
#: A rate is put to a real test by a model with this ratio; a tail bound, by one that fails with
#: this share of the probability that it allows.
_LEAST_RATIO, _LEAST_FAILURE = 0.1, 0.01


class Verdict(StrEnum):
    """The three answers of a hunt."""

    REFUTED = "refuted"
    HELD = "held"
    INCONCLUSIVE = "inconclusive"

    @classmethod
    def of_all(cls, verdicts: list["Verdict"]) -> "Verdict":
        """The verdict on several claims together."""
        return next((v for v in (cls.REFUTED, cls.INCONCLUSIVE) if v in verdicts), cls.HELD)

    @property
    def exit_status(self) -> int:
        """That of the command."""
        return {Verdict.HELD: 0, Verdict.REFUTED: 1, Verdict.INCONCLUSIVE: 2}[self]


def growing(
    plan: Plan, evidence: Evidence, least: float = _GROWTH
) -> Iterator[tuple[str, int, float]]:
    """Each size with which the ratio still grew at the end: its name, how far, and to what
    ratio."""
    for i, x in enumerate(plan.sizes if plan.goal.is_inequality else ()):
        best: dict[int, tuple[float, int]] = {}
        for sizes, ratio in evidence.closest.items():
            if sizes[i] > 0 and ratio > 0:
                octave = sizes[i].bit_length()
                best[octave] = max(best.get(octave, (0, 0)), (ratio, sizes[i]))
        if not best:
            continue
        # The very largest size may have had too little search to show its ratio.
        top = max(best, key=lambda octave: best[octave])
        ratio, size = best[top]
        earlier = sorted(octave for octave in best if octave < top)[-2:]
        is_large = size >= (_LEAST_TYPE if x.type.op == "type" else _LEAST_COUNT)
        if len(earlier) == 2 and top >= sorted(best)[-2] and is_large:
            (a, m), (b, n) = best[earlier[0]], best[earlier[1]]
            first, second = (
                math.log(b / a) / math.log2(n / m),
                math.log(ratio / b) / math.log2(size / n),
            )
            if min(first, second) >= math.log(least) and second >= _STEADY * min(
                first, math.log(2)
            ):
                yield x.data, size, ratio


def _about_to_fail(plan: Plan, evidence: Evidence) -> Iterator[tuple[str, int, float]]:
    """Each type with whose last two sizes the ratio rose, so fast that the next would break the
    bound: its name, its largest size, and the ratio there."""
    for i, x in enumerate(plan.sizes if plan.goal.is_inequality else ()):
        best: dict[int, float] = {}
        for sizes, ratio in evidence.closest.items():
            best[sizes[i]] = max(best.get(sizes[i], 0), ratio)
        top = max(best, default=0)
        if x.type.op == "type" and top > 3:
            a, b, c = (best.get(size, 0) for size in (top - 2, top - 1, top))
            if 0 < a < b < c and c + min(b - a, c - b) > _PAST_ONE:
                yield x.data, top, c


def _closer_in_long_runs(plan: Plan, evidence: Evidence) -> Iterator[tuple[str, int, float]]:
    """Each count of steps whose long runs came much closer than its short ones: its name, and the
    closest run's length and ratio. Unlike `growing`, this needs no steady rise, which a search that
    is lucky at some lengths and not at others does not show."""
    for x in plan.step_counts if plan.goal.is_inequality else ():
        runs = [(ratio, sizes[plan.sizes.index(x)]) for sizes, ratio in evidence.closest.items()]
        short = max((ratio for ratio, steps in runs if steps < _LEAST_COUNT), default=0)
        ratio, steps = max((run for run in runs if run[1] >= _LONG_RUN), default=(0, 0))
        if short > 0 and ratio > max(_CLOSER * short, _LEAST_RATIO):
            yield x.data, steps, ratio


def _looseness(plan: Plan, evidence: Evidence) -> str | None:
    """How a rate, a bound for every number of samples or steps, was too loose to be tested."""
    if not (plan.goal.is_inequality and plan.step_counts):
        return None
    conclusion, closest = plan.problem.conclusion, max(evidence.closest.values(), default=1)
    if is_probability(conclusion.children[0]) or is_high_probability(conclusion):
        how = f"no model failed with {_LEAST_FAILURE:.0%} of the probability that it allows"
        return how if closest < _LEAST_FAILURE else None
    is_loose = 0 < closest < _LEAST_RATIO and conclusion.children[1].free & {*plan.step_counts}
    return f"the ratio of its sides was at most {closest:.2g}" if is_loose else None


def _untested(plan: Plan, evidence: Evidence, gaps: str) -> str:
    """Why no model was confirmed."""
    if evidence.oversized and not evidence.reached:
        return "its models have too many outcomes to list. State a smaller case."
    if evidence.begun and not evidence.reached:
        return "the time ran out before any model was evaluated. Try --seconds."
    if evidence.valueless or evidence.undecided:
        return f"no model could be decided, since {gaps}."
    if evidence.simulated:
        return "its models could only be simulated, and never confirmed exactly."
    because = f" ({gaps})" if gaps else ""
    return (
        f"no model met the hypotheses{' exactly' * bool(evidence.satisfied)}{because}, so nothing "
        "was tested. They may contradict each other; if not, try --seconds, or give a variable a "
        "value that meets them."
    )


def doubt(plan: Plan, evidence: Evidence) -> str | None:
    """Why a goal that was not refuted has not held, with what to try; `None` if it has."""
    gaps = "; ".join(evidence.gaps)
    if evidence.likely:
        return (
            "it is probably false. On the model below, simulation puts the two sides "
            f"{min(evidence.likely.standard_errors, 999):.0f} standard errors apart the wrong way, "
            "but the model has too many outcomes to confirm that exactly."
        )
    if not evidence.confirmed:
        return _untested(plan, evidence, gaps)
    if evidence.undecided:
        return (
            f"{evidence.undecided:,} of the models seemed to refute it, and could not be settled, "
            f"since {gaps}. Bound what is unbounded, or state the case that you need."
        )
    if evidence.valueless:
        return (
            f"it has no value on some models, since {gaps}. Add a hypothesis that rules them out, "
            "or a @[hunt_rule] lemma that covers them."
        )
    if not evidence.real:
        is_event = any(map(is_probability, plan.problem.conclusion.children))
        how = (
            "the probability was 0 or 1, or its bound said nothing" if is_event else "a side was 0"
        )
        return f"it was tested only where it is trivial: in every model {how}. Try --seconds."
    for position, is_size in sorted(evidence.allowed - evidence.seen):
        name = plan.goal.variables[position].data
        how = f"{name} was below 2" if is_size else f"{name} was 0"
        return f"only degenerate models put it to a test: in each of them {how}. Try --seconds."
    for step in plan.goal.path:
        if isinstance(step, Binder) and step.tamed:
            return (
                f"no finite {step.name} refutes it, but the hard cases of {step.tamed} arise only "
                f"on infinite types. Assume [Fintype {step.name}] if you mean a finite one."
            )
    for x in free_sequences(plan.roots):
        if x not in plan.problem.definitions:
            return (
                f"the sequence {x.data} stands under a limit, and each sampled one is constant "
                "after a few terms. Define it by a formula or a recurrence."
            )
    rises = growing, _about_to_fail, _closer_in_long_runs
    for name, size, ratio in (rise for find in rises for rise in find(plan, evidence)):
        return (
            f"the ratio of its sides keeps growing with {name}, and is {ratio:.3g} at {name} = "
            f"{size}, so it may fail further on. Try --seconds, or --best-constant."
        )
    if loose := _looseness(plan, evidence):
        return (
            f"its bound was never approached: {loose}. So a wrong rate would go unseen. Try "
            "--seconds, or smaller constants in the statement."
        )
    return None
