"""`formal-rl reproduce`. The tolerances are about four standard errors of each mean."""

import json
import os
from fractions import Fraction
from functools import partial

import pytest
from models import command, refusal

from harness.experiments import coverage, riverswim


def reproduce(folder, name):
    status, out, _ = command("reproduce", name, "--json", "--plot", folder / "plot.png")
    assert status == 0 and (folder / "plot.png").read_bytes().startswith(b"\x89PNG")
    return json.loads(out)


def within(rows, key, centres, radii):
    pairs = zip(centres, radii, strict=True)
    assert [row[key] for row in rows] == [pytest.approx(c, abs=radius) for c, radius in pairs]


def test_horizon(tmp_path):
    rows = reproduce(tmp_path, "horizon")["rows"]
    within(
        rows, "model_based", [0.0543, 0.16, 0.649, 1.864, 5.346], [0.0053, 0.016, 0.063, 0.18, 0.52]
    )
    within(rows, "q_learning", [0.137, 0.585, 3.81, 13.91, 39.44], [0.008, 0.024, 0.09, 0.22, 0.42])


def test_riverswim(tmp_path):
    best = Fraction(4452861816538190484362343, 1310720000000000000000000)
    assert riverswim.optimal_value() == best
    result = reproduce(tmp_path, "riverswim")
    rows = [row for row in result["rows"] if row["episodes"] >= 100]
    within(rows, "ucbvi", [111, 145, 180, 225], [13] * 4)
    within(rows, "psrl", [70, 74, 76, 76], [20] * 4)
    within(rows, "eps_greedy_stuck", [330, 991, 3304, 9914], [6] * 4)
    within(rows, "eps_greedy_early", [113, 317, 1030, 3068], [12] * 4)
    agents = [row for row in result["agents"] if row["agent"] != "eps_greedy_late"]
    within(agents, "slope", [1, 0.99, 0.192, 0.02], [0.01, 0.02, 0.022, 0.015])


def test_each_regret_lies_between_the_lower_bound_and_its_own(tmp_path):
    for row in reproduce(tmp_path, "regret")["rows"]:
        for agent in ("hoeffding", "bernstein", "q_learning", "psrl"):
            assert row["lower_bound"] < row[agent] < row[f"{agent}_bound"]


def test_a_provable_bonus_learns_later_than_the_practical_one(tmp_path):
    *_, before, last = reproduce(tmp_path, "bonus")["rows"]
    assert 10 * last["practical"] < last["bernstein"] < last["hoeffding"] < last["q_learning"]
    assert last["bernstein"] < 2 * before["bernstein"]


@pytest.mark.parametrize(
    ("name", "error"), [("dq", "dq_bias"), ("td", "error"), ("plugin", "error"), ("drl", "bias")]
)
def test_our_bound_lies_between_the_error_and_the_papers(tmp_path, name, error):
    rows = reproduce(tmp_path, name)["rows"]
    assert all(0 < row[error] < row["our_bound"] for row in rows)
    compared = [row["our_bound"] < row["paper_bound"] for row in rows if row["paper_bound"]]
    assert compared and all(compared)


def test_the_normal_limit():
    rows = coverage.normal_limit(0, 500, sizes=(1000, 3000))["rows"]
    within(rows, "coverage", [0.95] * 2, [0.04] * 2)
    within(rows, "n*mse/EB", [1] * 2, [0.26] * 2)


@pytest.mark.parametrize("name", [name for name in coverage.designs() if "5,000 list" not in name])
def test_the_interval_covers(name):
    result = coverage.study(coverage.designs()[name], 400, seed=1)
    assert result["coverage"] >= 0.92 and result["refused"] <= 20
    if "of 5,000" in name or "5,000 independent" in name or "episodes" in name:
        assert result["width"] <= 1.2 * result["wald_width"]
    if "users" in name or "exit" in name:  # The study can fail.
        assert result["wald_coverage"] < 0.9


def test_reproduce_prints_both_coverage_tables(tmp_path, monkeypatch):
    monkeypatch.setattr(coverage, "run", partial(coverage.run, runs=2))
    result = reproduce(tmp_path, "coverage")
    assert [row["log"] for row in result["logs"]] == list(coverage.designs())
    assert [row["n"] for row in result["rows"]] == [100, 300, 1000, 3000]


def test_a_failed_write_leaves_the_old_plot(tmp_path, monkeypatch):
    def full(*_):
        raise OSError(28, "No space left on device")

    (plot := tmp_path / "plot.svg").write_text("old")
    monkeypatch.setattr(os, "replace", full)
    assert "No space left" in refusal("reproduce", "dq", "--plot", plot)
    assert plot.read_text() == "old" and list(tmp_path.iterdir()) == [plot]
    assert "--plot" in refusal("reproduce", "dq", "--plot", tmp_path / "model.json")
