"""The outcome of a hunt as a report and as text."""

import textwrap
from fractions import Fraction
from typing import Any

from harness.hunt.outcome import Constant, Outcome, Part
from harness.hunt.verdict import Verdict
from harness.hunt.witness import Witness, short
from harness.io import output

_WIDTH = 100


def _finding(part: Part) -> str:
    if part.obstacle:
        return f"skipped: {part.obstacle}"
    if part.verdict is Verdict.INCONCLUSIVE:
        return "inconclusive" if part.satisfied else "no model met the hypotheses"
    return "refuted" if part.refuted else "not refuted"


def _constant_report(constant: Constant) -> output.Report:
    return {
        "name": constant.name,
        "refuted_at": constant.refuted,
        "stood_at": constant.stood,
        "keeps_growing": constant.grows is not None,
        "along_with": constant.grows,
        "model": constant.witness and constant.witness.model,
    }


def report(outcome: Outcome) -> output.Report:
    """Everything that a hunt found."""
    witness, evidence = outcome.witness, [part.evidence for part in outcome.parts]
    return {
        "statement": outcome.statement.name,
        "name": outcome.statement.name,
        "line": outcome.statement.line,
        "verdict": str(outcome.verdict),
        "cause": outcome.cause,
        "scale": outcome.scale,
        "refuted": outcome.verdict is Verdict.REFUTED,
        "negates": outcome.statement.negates,
        "ratio": outcome.ratio,
        "model": witness and witness.model,
        "conclusion": witness and witness.goal.text,
        "left": witness and witness.left,
        "right": witness and witness.right,
        "entry": witness and list(witness.entry),
        "standard_error": witness and witness.error,
        "constant": outcome.constant and _constant_report(outcome.constant),
        "evaluations": sum(found.evaluations for found in evidence),
        "satisfied": sum(part.satisfied for part in outcome.parts),
        "confirmed": sum(found.confirmed for found in evidence),
        "undecided": sum(found.undecided for found in evidence),
        "valueless": sum(found.valueless for found in evidence),
        "interrupted": outcome.interrupted,
        "parts": [
            {"ratio": p.ratio, "satisfied": p.satisfied, "verdict": _finding(p)}
            | {"largest": p.largest, "of": p.goal.text, "cause": p.cause}
            for p in outcome.parts
        ],
    }


def _number(value: Any) -> str:
    value = short(value)
    if isinstance(value, Fraction):
        return f"{value} ≈ {float(value):.6g}" if value.denominator > 10 else str(value)
    if isinstance(value, float | str):
        return value if isinstance(value, str) else f"{value:.6g}"
    return (
        f"{float(value):.6g}"
        if value == 0 or 1e-300 < abs(float(value)) < 1e300
        else str(value.str(6, radius=False))
    )


def _sizes(sizes: dict[str, int]) -> str:
    return ", ".join(f"{name} = {n}" for name, n in sizes.items())


def case(witness: Witness, exact: bool) -> str:
    """A model and the two sides on it. Unless `exact`, long fractions are shown as decimals."""
    model = {name: value if exact else short(value) for name, value in witness.model.items()}
    lines = (
        [
            output.as_text(
                {f"{name} " * (name == "notes") or name: x for name, x in model.items()}
            ),
            "",
        ]
        if model
        else []
    )
    lines.append(witness.goal.text + (f", at entry {list(witness.entry)}" if witness.entry else ""))
    if witness.left is not None:
        left, right = _number(witness.left), _number(witness.right)
        if left == right and exact and witness.left != witness.right and witness.is_rational:
            right += f" (left - right = {_number(witness.left - witness.right)})"
        lines += [f"left   {left}", f"right  {right}"]
    if witness.error is not None:
        lines.append(f"The standard error of their difference is {witness.error:.3g}.")
    return "\n".join(lines)


def _constant_text(constant: Constant) -> list[str]:
    findings = [f"stood at {_number(constant.stood)}"] if constant.stood is not None else []
    if constant.refuted is not None:
        findings.append(f"fails at {_number(constant.refuted)}")
    name = "The factor on the right side" if constant.name == "factor" else constant.name
    sentence = f"{name} {', and '.join(findings)}."
    if constant.grows is not None:
        change = "shrinking" if constant.is_lower else "growing"
        sentence += f" It has to keep {change} {constant.grows}".rstrip() + "."
    if not constant.witness:
        return [sentence]
    return [f"{sentence} It fails on this model.", case(constant.witness, exact=True)]


def _coverage(outcome: Outcome, facts: output.Report) -> str:
    """What the models of a hunt that refuted nothing covered."""
    text = (
        f"{facts['satisfied']:,} of {facts['evaluations']:,} models met the hypotheses, and "
        f"{facts['confirmed']:,} were checked in exact arithmetic."
    )
    if len(outcome.parts) == 1 and (largest := outcome.parts[0].largest):
        text += f"\nThey had sizes up to {_sizes(largest)}."
    if any(part.evidence.simulated for part in outcome.parts):
        text += "\nThe larger ones were simulated."
    return text


def subject(outcome: Outcome) -> str:
    """What was hunted, for a sentence about it."""
    statement = outcome.statement
    name = (
        f"the goal at line {statement.line} of {statement.name}"
        if statement.inner_goal and statement.line
        else statement.name
    )
    if statement.negates and outcome.counterexample:
        name = f"the claim that {name} negates"
    return name + (f" with its right side times {outcome.scale}" if outcome.scale != 1 else "")


def text(outcome: Outcome) -> str:
    """The outcome for reading."""
    facts, witness, name = report(outcome), outcome.witness, subject(outcome)
    constant = _constant_text(outcome.constant) if outcome.constant else []
    if outcome.counterexample:
        word = "Refuted" if facts["refuted"] else "Confirmed"
        headline = f"{word}: {name} is false on this model, in exact arithmetic."
        return "\n\n".join([headline, case(outcome.counterexample, exact=True), *constant])
    if outcome.cause:
        blocks = [
            textwrap.fill(
                f"Inconclusive: {name}: {outcome.cause}",
                _WIDTH,
                break_long_words=False,
                break_on_hyphens=False,
            )
        ]
    else:
        blocks = [f"Not refuted: {name}."]
    if witness and witness.error is not None:
        return "\n\n".join([*blocks, case(witness, exact=False), *constant])
    if facts["satisfied"] and not (
        outcome.statement.constant and any(p.refuted for p in outcome.parts)
    ):
        blocks[0] += ("\n" if outcome.cause else " ") + _coverage(outcome, facts)
    if outcome.statement.constant:
        return "\n\n".join([*blocks, *constant])
    if witness:
        sides = "right to left" if witness.goal.reversed else "left to right"
        blocks[0] += f"\nThe largest ratio of {sides} is {outcome.ratio:.6g}, at"
        blocks.append(case(witness, exact=False))
    if len(outcome.parts) > 1:
        rows = [row | {"largest": _sizes(row["largest"])} for row in facts["parts"]]
        blocks.append(
            output.table([{k: x for k, x in row.items() if k != "cause"} for row in rows])
        )
    return "\n\n".join([*blocks, *constant])
