"""`hunt --save` suggests only an `eval` command that works, and finds one wherever it can."""

from dataclasses import replace
from fractions import Fraction

import pytest
from models import evaluate

from harness.hunt import targets
from harness.hunt.hunt import hunt
from harness.io import output
from harness.reports.saved import saved


def witness(id_):
    return hunt(targets.load(id_), evaluations=1000, scale=Fraction(1, 2)).witness


def written(folder, model):
    (file := folder / "model.json").write_text(output.as_json(model))
    return file


def changed(found, values):
    """A witness with other values, by the names of their variables."""
    return replace(found, values={x: values.get(x.data, v) for x, v in found.values.items()})


@pytest.mark.parametrize(
    ("id_", "kind", "keys"),
    [
        ("dq.bias_sharp", "dq", {"rho0", "rho1"}),
        ("dq.group_inverse_bound", "chain", {"P"}),
        ("drl.bias", "ope", {"pi_e"}),
        ("generative.q_moment", "mdp", {"gamma"}),
        ("plugin.sharp", "mdp", {"policy", "N", "eps"}),
        ("plugin.lemma1", "mdp", {"policy"}),  # It has `N` but no `eps`, which `N` needs.
        ("td.theorem3b", "td", {"theta0", "alpha", "T"}),
        ("textbook.simulation", None, {"M.P", "M'.P"}),  # Its `P` and `r` are an episodic MDP's.
    ],
)
def test_the_suggested_command_reads_the_saved_model(tmp_path, id_, kind, keys):
    suggested, model = saved(witness(id_))
    assert suggested == kind and keys <= model.keys()
    assert not kind or evaluate(kind, written(tmp_path, model), "--exact")


def test_a_model_that_eval_refuses_is_saved_whole(tmp_path):
    found = witness("td.theorem3b")
    n, d = found.model["S"], found.model["d"]
    no_features = changed(found, {"M.φ": [[0] * d] * n})
    kind, keys = saved(no_features)
    assert kind == "chain" and keys["description"] == no_features.model
    assert evaluate(kind, written(tmp_path, keys), "--exact")["states"] == n
    no_chain = changed(found, {"M.P": [[0] * n] * n})
    assert saved(no_chain) == (None, no_chain.model)
