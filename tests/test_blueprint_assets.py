"""The plots and hunts that the site shows, and their cache."""

import importlib
import pkgutil
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace

import pytest

from blueprint import assets, hunts
from blueprint.entries import BlueprintError
from harness import experiments
from harness.experiments.plots import Role
from harness.hunt.hunt import Verdict, hunt
from harness.hunt.search.family import Family
from harness.hunt.statements.goals import Statement
from harness.lean import catalogue


def test_the_cache_follows_its_inputs(tmp_path, monkeypatch):
    monkeypatch.setattr(assets, "CACHE", tmp_path)
    assert assets.cached("x", ["a"], lambda: b"1").read_bytes() == b"1"
    assert assets.cached("x", ["a"], lambda: b"2").read_bytes() == b"1"
    assert assets.cached("x", ["b"], lambda: b"3").read_bytes() == b"3"
    assert len(list((tmp_path / "x").iterdir())) == 1


@pytest.fixture(scope="module")
def results():
    return {result["id"]: result for result in catalogue.shipped()}


def test_plots_and_hunts_are_made_by_workers(results, tmp_path, monkeypatch):
    monkeypatch.setattr(assets, "CACHE", tmp_path)
    monkeypatch.setattr(assets, "ProcessPoolExecutor", lambda *_: ThreadPoolExecutor(1))
    plots, found = assets.measured(["dq"], [results["linear.potential"], results["dq.refute.tv"]])
    assert "naive estimate" in plots["dq"].read_text(encoding="utf-8")
    bound, refutation = found.values()
    assert bound["verdict"] == "held" and 0.5 < bound["ratio"] <= 1
    assert refutation["verdict"] == "refuted" and refutation["negates"]
    assert refutation["ratio"] is None and refutation["counterexample"] is None
    with pytest.raises(BlueprintError, match="the plot absent failed"):
        assets.measured(["absent"], [])


def test_only_a_real_test_gives_a_tightness(results, monkeypatch):
    outcome = hunt(Statement.of(results["linear.potential"]["tree"]), evaluations=500)
    doubt = {"verdict": Verdict.INCONCLUSIVE, "cause": "it was trivial."}
    trivial = replace(outcome, parts=[replace(part, **doubt) for part in outcome.parts])
    assert trivial.ratio == outcome.ratio == hunts.summary(outcome)["ratio"] > 0
    summary = hunts.summary(trivial)
    assert summary["ratio"] is None and summary["verdict"] == "inconclusive"
    assert summary["cause"].endswith("it was trivial.")
    exactly = Family.exactly
    monkeypatch.setattr(Family, "exactly", lambda *args: replace(exactly(*args), trivial=True))
    assert hunts.summary(outcome)["ratio"] is None  # It held, but its tightest model is trivial.


def test_a_colour_means_the_same_in_every_plot():
    names = (module.name for module in pkgutil.iter_modules(experiments.__path__))
    modules = (importlib.import_module(f"harness.experiments.{name}") for name in names)
    plots = [module.PLOT for module in modules if hasattr(module, "PLOT")]
    colours, markers = zip(*(role.value for role in Role.__members__.values()), strict=True)
    assert len(set(colours)) == len(set(markers)) == len(colours) and len(plots) > 10
    roles = {}
    for plot in plots:
        looks = {(c.marker or c.role.value[1], c.is_bound) for c in plot.curves}
        assert len(looks) == len(plot.curves), plot.title
        for curve in plot.curves:
            assert roles.setdefault(curve.column, curve.role) is curve.role
            assert curve.is_bound == curve.column.endswith("_bound")
