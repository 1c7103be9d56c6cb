"""An off-policy problem's value, density ratios and efficiency bound."""

from typing import Any

import numpy as np

from harness import drl
from harness.arithmetic import Array, Number, floats, largest, maximum
from harness.io import limits
from harness.io.fields import Fields, entries, is_list, number
from harness.io.output import Report
from harness.reports import ROUNDOFF, square_error
from harness.reports.statements import Bounds
from harness.reports.terms import Root

KEYS = ("P", "r", "gamma", "pi_e", "pi_b", "init_e", "init_b", "w_hat", "q_hat")

#: The hypotheses that hold since `w` and `eta` are the model's own ratios, `C_w` and `C_eta` are at
#: least their largest entries, and the spaces are finite. `M.h.reward` checks the rewards.
_BY_CONSTRUCTION = ("hr", "hB.state", "hB.action", "hw", "hq", "h.toIsDiscounted.reward")
_WORDING = {
    "M.h.reward": "r >= 0",
    "hb.w": "w_hat >= 0",
    "hb.q": "q_hat >= 0",
    "h.policy": "pi_b > 0 wherever pi_e > 0 (a finite C_eta)",
    "hB.next": "init_b > 0 at each next state (a finite C_S')",
}


def _rewards(fields: Fields, n: int, m: int) -> tuple[Array, Array]:
    """The values and probabilities (n, m, k) of `r`, padded with outcomes of probability 0."""
    laws: dict[tuple[int, int], list[list[Number]]] = {}
    for s, row in enumerate(entries("r", fields["r"], n)):
        for a, law in enumerate(entries(f"r[{s}]", row, m)):
            name = f"r[{s}][{a}]"
            if not is_list(law):
                laws[s, a] = [[number(name, law), 1]]
                continue
            laws[s, a] = [
                [number(f"{name}[{i}]", x) for x in entries(f"{name}[{i}]", pair, 2)]
                for i, pair in enumerate(law)
            ]
    k = max(map(len, laws.values()))
    limits.at_most("the number of entries in r", n * m * k, limits.ENTRIES)
    padded = [law + [[0, 0]] * (k - len(law)) for law in laws.values()]
    table = fields.convert(padded).reshape(n, m, k, 2)
    return table[..., 0], fields.checked("the law of r", table[..., 1])


def _size(*arrays: Array) -> float:
    """The largest absolute entry."""
    return max(float(np.abs(floats(x)).max()) for x in arrays)


def _known(model: drl.Model, w: Array, q: Array) -> dict[str, Any]:
    """The statements' variables for the candidates `w` and `q`, with the least constants."""
    rewards = model.r[model.r_prob > 0]
    (C_w, C_s, C_eta), (error_w, error_q) = model.constants(), model.squared_errors(w, q)
    return dict.fromkeys(_BY_CONSTRUCTION, True) | {
        "S": model.states,
        "A": model.actions,
        "M.γ": model.gamma,
        # The trees give each pair two rewards, of which only the range is read.
        "M.reward": np.broadcast_to([rewards.min(), rewards.max()], (*q.shape, 2)),
        "M.Rmax": max(rewards.max(), (1 - model.gamma) * q.max()),
        "w'": w,
        "q'": q.ravel(),
        "Cw": maximum(C_w, largest(w)),
        "Cs": C_s,
        "Cη": C_eta,
        "DRL.Model.errW": Root(error_w),
        "DRL.Model.errQ": Root(error_q),
        "h.policy": not ((model.pi_e > 0) & (model.pi_b == 0)).any(),
        "h.visitation": not model.uncovered.any(),
        "hB.next": not ((model.next_law > 0) & (model.init_b == 0)).any(),
    }


def _candidates(fields: Fields, model: drl.Model) -> Report:
    w, q = fields.array("w_hat", model.states), fields.array("q_hat", *model.q.shape)
    error = ROUNDOFF * _size(model.r, model.q, q) * _size(w, model.w) * _size(model.eta)
    bias, variance = fields.sure(model.bias(w, q), error), model.variance(w, q)
    variance = fields.sure(variance, square_error(variance, error))
    bounds = Bounds(fields.exact, _known(model, w, q), _WORDING)
    for id_ in ("drl.bias", "drl.bias_sharp"):
        bounds.add(id_, "|∫", "|bias|", abs(bias))
    for id_ in ("drl.variance", "drl.bias_sharp"):
        bounds.add(id_, "variance", "variance", variance)
    filled = {key: value for key, value in bounds.report().items() if value}
    return {"bias": bias, "variance": variance, **filled}


def report(fields: Fields) -> Report:
    """Evaluate an off-policy problem."""
    n, m = fields.states("P"), fields.length("P", 1)
    P, (r, r_prob) = fields.distributions("P", n, m, n), _rewards(fields, n, m)
    pi_e, pi_b = (fields.policy(key, n, m) for key in ("pi_e", "pi_b"))
    init_e, init_b = (fields.distributions(key, n) for key in ("init_e", "init_b"))
    model = drl.Model(P, r, fields.scalar("gamma"), pi_e, pi_b, init_e, init_b, r_prob)
    overlap = not model.uncovered.any()
    result: Report = {
        **{key: getattr(model, key) for key in ("rho", "q", "v", "d")},
        "overlap": overlap,
        "uncovered": np.argwhere(model.uncovered),
        **{key: getattr(model, key) if overlap else None for key in ("w", "eta", "EB")},
    }
    if model.r.min() < 0 < model.r.max():  # Rewards can cancel.
        error = ROUNDOFF * _size(model.r)
        result["rho"] = fields.sure(model.rho, error)
        result |= {key: fields.sure(result[key], error / floats(1 - model.gamma)) for key in "qv"}
    if overlap and model.EB != 0:
        result["EB"] = fields.sure(model.EB, square_error(model.EB, ROUNDOFF * _size(model.q)))
    if not overlap:
        result["notes"] = [
            "The target visits the uncovered [state, action] pairs and the data never do, so no "
            "estimator can find rho from such data. The value shown comes from the model."
        ]
    elif "w_hat" in fields or "q_hat" in fields:
        result |= _candidates(fields, model)
    return result
