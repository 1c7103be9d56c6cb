"""A model that a hunt found, as a file for `formal-rl eval`.

Its kind is that of the Lean structure that the statement ranges over. Whatever is suggested to the
user has been evaluated here first.
"""

import itertools
from collections.abc import Iterator
from typing import Any, NamedTuple

import numpy as np

from harness import reports
from harness.errors import InputError
from harness.hunt.statements.problem import is_distribution
from harness.hunt.witness import Witness
from harness.io import output
from harness.lean.tree import Node, signature


class _Kind(NamedTuple):
    """A kind of `eval`: its keys by the structure's fields, and by the statement's other
    variables."""

    name: str
    fields: dict[str, str]
    extras: dict[str, tuple[str, ...]] = {}
    #: What `eval` needs although the statement may have no such variable.
    defaults: dict[str, Any] = {}


_TD = _Kind(
    "td",
    {"P": "P", "reward": "reward", "phi": "φ", "gamma": "γ"},
    {"R": ("R",), "theta0": ("θ₀",), "alpha": ("a",), "T": ("T",)},
    {"R": 1, "alpha": "1/sqrt(T)", "T": 1},
)
_OPE = {
    "P": "P",
    "r": "outcomes",
    "gamma": "γ",
    "pi_e": "πe",
    "pi_b": "πb",
    "init_e": "ν",
    "init_b": "μ",
}
_KINDS = {
    "Formal.DQ.Model.mk": _Kind(
        "dq", {"P0": "P₀", "P1": "P₁", "r0": "r₀", "r1": "r₁"}, {"rho0": ("ρ₀",), "rho1": ("ρ₁",)}
    ),
    "Formal.TD.Problem.mk": _TD,
    "Formal.TD.Process.mk": _TD,
    "Formal.DRL.FiniteModel.IsValid.toModel": _Kind("ope", _OPE),
    "Formal.MDP.mk": _Kind(
        "mdp",
        {"P": "P", "r": "r", "gamma": "γ"},
        {"policy": ("π", "policy"), "N": ("N",), "eps": ("ε", "eps")},
    ),
}


def _variables(pattern: Any) -> Iterator[Node]:
    if isinstance(pattern, dict):
        for field in pattern["fields"]:
            yield from _variables(field)
    elif pattern is not None:
        yield pattern


def _candidates(witness: Witness) -> Iterator[tuple[str, dict[str, Any]]]:
    """Kinds and keys that may describe the model, the fullest first."""
    others = {name.rpartition(".")[2]: value for name, value in reversed(witness.model.items())}
    rest: dict[str, Any] = {}
    for binder in witness.binders:
        is_structure = isinstance(binder.pattern, dict) and not binder.pattern["family"]
        if is_structure and (kind := _KINDS.get(binder.pattern["constructor"])):
            fields = {
                x.data.rpartition(".")[2]: witness.values[x] for x in _variables(binder.pattern)
            }
            if "prob" in fields:
                fields["outcomes"] = np.stack([fields["reward"], fields["prob"]], axis=-1).tolist()
            keys = kind.defaults | {key: fields[name] for key, name in kind.fields.items()}
            known = others | fields
            extras = {
                key: known[n] for key, names in kind.extras.items() for n in names if known.get(n)
            }
            for count in reversed(range(len(extras) + 1)):
                for kept in itertools.combinations(extras.items(), count):
                    yield kind.name, keys | dict(kept)
            # If its chain alone can be read, the rest of the structure must not be lost.
            rest = {"description": witness.model}
    for x, value in witness.values.items():
        domains = signature(x)[0]
        is_square = len(domains) == 2 and domains[0].children == domains[1].children
        if is_square and any(is_distribution(h.clause, x) for h in witness.goal.hypotheses):
            yield "chain", {"P": value, **rest}


def saved(witness: Witness) -> tuple[str | None, output.Report]:
    """The kind of `eval` that reads a witness, and its keys. Without one, the model as it is."""
    for kind, keys in _candidates(witness):
        try:
            reports.evaluate(kind, output.plain(keys), exact=True)
        except InputError:
            continue
        return kind, keys
    return None, witness.model
