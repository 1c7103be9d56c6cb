"""The outcome of a hunt as a report and as text, and a witness as a file for `formal-rl eval`."""

from typing import Any

import numpy as np

from harness.hunt.hunt import NO_VALUE, Outcome, Part
from harness.hunt.witness import Witness, short
from harness.io import output

#: For each kind of `eval`, its keys and the names that they have in statements. The first kind
#: whose keys are all found, with these numbers of axes, is the model's.
_KINDS: dict[str, dict[str, tuple[int, str]]] = {
    "dq": {"P0": (2, "P₀ P0"), "P1": (2, "P₁ P1"), "r0": (1, "r₀ r0"), "r1": (1, "r₁ r1")},
    "td": {"P": (2, "P"), "reward": (2, "reward"), "phi": (2, "φ phi"), "gamma": (0, "γ gamma")},
    "ope": {
        "P": (3, "P"),
        "r": (4, "outcomes"),
        "gamma": (0, "γ"),
        "pi_e": (2, "πe"),
        "pi_b": (2, "πb"),
        "init_e": (1, "ν"),
        "init_b": (1, "μ"),
    },
    "mdp": {"P": (3, "P"), "r": (2, "r"), "gamma": (0, "γ gamma")},
    "chain": {"P": (2, "P")},
}
_OPTIONAL = {
    "dq": {"rho0": "ρ₀", "rho1": "ρ₁"},
    "td": {"R": "R", "theta0": "θ₀", "alpha": "a", "T": "T"},
    "mdp": {"policy": "π policy", "N": "N", "eps": "ε eps"},
}
#: What `eval td` needs, if the statement has no such variable or it is 0.
_TD = {"R": 1, "alpha": "1/sqrt(T)", "T": 1}


def saved(witness: Witness) -> tuple[str | None, output.Report]:
    """The kind of `eval` that reads a witness, and its keys. Without one, the model as it is."""
    fields = {name.rpartition(".")[2]: value for name, value in reversed(witness.model.items())}
    if "prob" in fields and np.shape(fields["prob"]) == np.shape(fields.get("reward", ())):
        fields["outcomes"] = np.stack([fields["reward"], fields["prob"]], axis=-1).tolist()

    def find(names: str) -> Any:
        return next((fields[name] for name in names.split() if name in fields), None)

    for kind, keys in _KINDS.items():
        if all(find(names) is not None and np.ndim(find(names)) == n for n, names in keys.values()):
            wanted = {key: names for key, (_, names) in keys.items()} | _OPTIONAL.get(kind, {})
            found = {key: find(names) for key, names in wanted.items()}
            found = {k: x for k, x in found.items() if x or (x is not None and k in keys)}
            return kind, found | {k: x for k, x in _TD.items() if kind == "td" and k not in found}
    return None, witness.model


def _verdict(part: Part) -> str:
    if part.obstacle:
        return f"skipped: {part.obstacle}"
    if part.refuted:
        return "refuted"
    return "not refuted" if part.satisfied else "no model met the hypotheses"


def report(outcome: Outcome) -> output.Report:
    """Everything that a hunt found."""
    witness, refuted = outcome.witness, outcome.counterexample is not None
    return {
        "statement": outcome.statement.name,
        "scale": outcome.scale,
        "refuted": refuted,
        "negates": outcome.statement.negates,
        "ratio": outcome.ratio,
        "model": witness and witness.model,
        "conclusion": witness and witness.goal.text,
        "left": witness and witness.left,
        "right": witness and witness.right,
        "entry": witness and list(witness.entry),
        "evaluations": sum(part.evaluations for part in outcome.parts),
        "satisfied": sum(part.satisfied for part in outcome.parts),
        "undecided": sum(part.undecided for part in outcome.parts),
        "valueless": sum(part.valueless for part in outcome.parts),
        "interrupted": outcome.interrupted,
        "parts": [
            {"ratio": p.ratio, "satisfied": p.satisfied, "verdict": _verdict(p)}
            | {"largest": p.largest, "of": p.goal.text}
            for p in outcome.parts
        ],
    }


def _number(value: Any) -> str:
    value = short(value)
    if isinstance(value, float) or not hasattr(value, "denominator"):
        return f"{float(value):.6g}"
    return f"{value} ≈ {float(value):.6g}" if value.denominator > 10 else str(value)


def _sizes(sizes: dict[str, int]) -> str:
    return ", ".join(f"{name} = {n}" for name, n in sizes.items())


def case(witness: Witness, exact: bool) -> str:
    """A model and the two sides on it. Unless `exact`, long fractions are shown as decimals."""
    model = {name: value if exact else short(value) for name, value in witness.model.items()}
    lines = [output.as_text(model), ""] if model else []
    lines.append(witness.goal.text + (f", at entry {list(witness.entry)}" if witness.entry else ""))
    if witness.left is not None:
        lines += [f"left   {_number(witness.left)}", f"right  {_number(witness.right)}"]
    return "\n".join(lines)


def text(outcome: Outcome) -> str:
    """The outcome for reading."""
    facts, witness = report(outcome), outcome.witness
    name = (
        f"the claim that {facts['statement']} negates" if facts["negates"] else facts["statement"]
    )
    if outcome.scale != 1:
        name += f" with its right side times {outcome.scale}"
    if facts["refuted"]:
        blocks = [f"Refuted: {name} is false on this model, in exact arithmetic."]
    else:
        counts = f"{facts['satisfied']:,} of {facts['evaluations']:,} models met the hypotheses"
        blocks = [f"Not refuted{' (interrupted)' * outcome.interrupted}: {name}. {counts}."]
        if len(outcome.parts) == 1 and (largest := outcome.parts[0].largest):
            blocks[0] += f"\nThey had sizes up to {_sizes(largest)}."
        if witness:
            blocks[0] += f"\nThe largest ratio of left to right is {outcome.ratio:.6g}, at"
    if witness:
        blocks.append(case(witness, exact=facts["refuted"]))
    if not facts["refuted"]:
        if len(outcome.parts) > 1:
            rows = [row | {"largest": _sizes(row["largest"])} for row in facts["parts"]]
            blocks.append(output.table(rows))
        if facts["valueless"]:
            blocks.append(
                f"Warning: {facts['valueless']:,} more models met the hypotheses and were not "
                f"tested, as the conclusion has no value on them ({NO_VALUE})."
            )
        if facts["undecided"]:
            blocks.append(
                f"Warning: {facts['undecided']} models seemed to refute it, but exact arithmetic "
                "could not settle them (a hypothesis could only be spot-checked, for instance)."
            )
    return "\n\n".join(blocks)
