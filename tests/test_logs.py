"""Estimates from logs as people keep them. Every large log is simulated from a seed."""

import doctest
import json
import subprocess
import sys
from functools import cache
from types import SimpleNamespace

import gymnasium
import numpy as np
import pandas as pd
import pytest
from models import EXAMPLES, close, command, evaluate, refusal

import harness
from harness import InputError, dq, drl
from harness.estimation import effect
from harness.estimation.outcomes import END, Outcomes, summarise
from harness.experiments import worlds
from harness.mdp import MDP

MANUAL = EXAMPLES.parent / "docs/logs.md"
LAKE_VALUE = 0.00305977
HALVES = np.full((2, 2), 0.5)


@cache
def gym(name):
    """An environment as a world, an optimal policy, and the initial law."""
    name = max(key for key in gymnasium.registry if key.startswith(name + "-"))
    env = gymnasium.make(name).unwrapped
    n, m = len(env.P), len(env.P[0])

    def outcomes(s, a):
        listed = [(p, END if ends else t, r) for p, t, r, ends in env.P[s][a]]
        return listed + [(0, 0, 0)] * (3 - len(listed))

    best = evaluate("mdp", f"gym:{name}", "--set", "gamma=0.99")["optimal_policy"]
    return worlds.world(n, m, outcomes), np.eye(m)[best], env.initial_state_distrib


def soft(policy, noise):
    return (1 - noise) * policy + noise / policy.shape[1]


def lake(rows=19_000, noise=0.3):
    """The columns of FrozenLake episodes whose last step leads to the reset state, and the keys."""
    world, best, init = gym("FrozenLake")
    s, a, r, t = world.log(soft(best, noise), init, rows, rows, np.random.default_rng(0))
    log = {
        "state": s,
        "action": a,
        "reward": r,
        "next_state": t * (t != END),
        "terminals": t == END,
    }
    return log, {"gamma": 0.99, "pi_e": soft(best, 0.1), "init_e": init}


def covers(result, truth):
    return result["interval"][0] <= truth <= result["interval"][1]


def same_estimate(one, other):
    return all(close(one[key], other[key], 1e-9) for key in ("rho", "standard_error", "interval"))


def test_terminal_steps_have_no_future(tmp_path):
    log, keys = lake()
    world, _, init = gym("FrozenLake")
    assert world.value(keys["pi_e"], init, 0.99) == pytest.approx(LAKE_VALUE, rel=1e-5)
    result = harness.estimate("drl", log, **keys)
    assert covers(result, LAKE_VALUE) and np.diff(result["interval"]) < 0.3 * LAKE_VALUE
    assert close(result["return"], 100 * result["rho"]) and "(1 - gamma)" in result["notes"][0]
    frame = pd.DataFrame(log).assign(timeouts=0, note="x")
    frame.to_csv(tmp_path / "log.csv")
    for source in (frame, frame.to_records(index=False), tmp_path / "log.csv"):
        other = harness.estimate("drl", source, **keys)
        assert same_estimate(other, result) and other["unused_columns"] == ["note"]


def test_an_absorbing_state_is_terminal_if_it_is_marked_or_listed():
    log, keys = lake()
    flagged = harness.estimate("drl", log, **keys)
    log["next_state"][log.pop("terminals")] = 16
    keys |= {"pi_e": np.vstack([keys["pi_e"], [0.25] * 4]), "init_e": {0: 1}}
    rows = np.transpose(list(log.values()))
    marked = harness.estimate("drl", np.vstack([rows, [[16, a, 0, 16] for a in range(4)]]), **keys)
    assert same_estimate(marked, flagged) and marked["terminal_states"] == ["16"]
    assert same_estimate(harness.estimate("drl", rows, terminal_states=[16], **keys), flagged)
    with pytest.raises(InputError, match="not identified.*state 16.*terminal_states"):
        harness.estimate("drl", rows, **keys)


def test_the_behaviour_policy_is_stated_logged_or_counted_and_never_contradicted():
    log, keys = lake(77_000, noise=1)
    wrong, right = soft(gym("FrozenLake")[1], 0.3), np.full((16, 4), 0.25)
    scored = log | {"pscore": np.full(77_000, 0.25)}
    results = [
        harness.estimate("drl", log, pi_b=right, **keys),
        harness.estimate("drl", scored, **keys),
        harness.estimate("drl", log, **keys),
    ]
    assert len({result["behaviour"] for result in results}) == 3
    for result in results:
        assert covers(result, LAKE_VALUE)
        assert result["standard_error"] == pytest.approx(0.00021, rel=0.2)
    for columns, pi_b, message in (
        (scored, {"pi_b": wrong}, "pi_b contradicts the column"),
        (log, {"pi_b": wrong}, "the log contradicts pi_b"),
        (log | {"pscore": wrong[log["state"], log["action"]]}, {}, "contradicts the column"),
        (log | {"pscore": np.resize([0.5, 0.9], 77_000)}, {}, "contradicts the column"),
    ):
        with pytest.raises(InputError, match=message):
            harness.estimate("drl", columns, **pi_b, **keys)


def test_propensities_undo_a_policy_that_varies_with_something_unlogged():
    rng, zeros = np.random.default_rng(0), np.zeros(20_000, int)
    keen = rng.random(20_000) < 0.5  # Keen users pay, and are treated more often.
    chance = np.where(keen, 0.8, 0.2)
    a = (rng.random(20_000) < chance).astype(int)
    log = {"s": zeros, "a": a, "r": keen, "s_next": zeros}
    log["propensity"] = np.where(a, chance, 1 - chance)
    result = harness.estimate("drl", log, gamma=0.5, pi_e=[1], init_e=[1])
    assert covers(result, 0.5) and np.diff(result["interval"]) < 0.05


def test_users_widen_the_interval_and_stay_in_one_fold():
    rng, users = np.random.default_rng(0), np.arange(10_000) % 50
    world, pi_e, pi_b = worlds.random_world(2, 0.5, rng), [[0.1, 0.9]] * 2, HALVES
    data = world.log(pi_b, HALVES[0], 10_000, 1, rng)
    data = data._replace(r=data.r + rng.normal(0, 0.52, 50)[users])
    log = data._asdict() | {"user_id": [f"u{u}" for u in users]}
    result = harness.estimate("drl", log, gamma=0.9, pi_e=pi_e, init_e=[1, 0])
    assert covers(result, world.value(np.array(pi_e), np.eye(2)[0], 0.9))
    assert result["standard_error"] == pytest.approx(0.52 / 50**0.5, rel=0.25)
    assert result["grouped_by"] == "user_id"
    folds = []
    drl.Target(0.9, pi_e, pi_b, [1, 0]).estimate(
        data._replace(r=users), lambda fold: folds.append(set(fold.r)) or [1, 1], groups=users
    )
    assert list(map(len, folds)) == [25, 25] and not folds[0] & folds[1]


def test_an_exit_that_the_log_never_shows():
    data = worlds.churn(0).log(HALVES, HALVES[0], 1000, 1, np.random.default_rng(0))
    keys = {"gamma": 0.99, "pi_e": [1, 1], "pi_b": HALVES, "init_e": [1, 0]}
    result = harness.estimate("drl", data, **keys)
    assert covers(result, 0.5025) and result["interval"][1] == 1 == result["wald_interval"][0]
    alive = data.take(data.s == 0)
    with pytest.raises(InputError, match="every reward in the log is 1.*reward_range"):
        harness.estimate("drl", alive, **keys)
    assert covers(harness.estimate("drl", alive, reward_range=[0, 1], **keys), 0.5025)
    with pytest.raises(InputError, match="rewards go from 0 to 1"):
        harness.estimate("drl", data, reward_range=[0, 0.5], **keys)


def test_a_little_unseen_occupancy_widens_the_interval():
    world, best, init = gym("Taxi")
    data = world.log(soft(best, 0.3), init, 400_000, 200, np.random.default_rng(0))
    result = drl.Target(0.99, soft(best, 0.1), soft(best, 0.3), init).estimate(data)
    truth, (low, high) = world.value(soft(best, 0.1), init, 0.99), result.interval
    assert 0 < result.unseen_occupancy < 1e-5 and low < truth < high < low + truth
    assert high - low >= result.unseen_occupancy * 30 / 0.01


def test_a_fold_that_lacks_a_pair_takes_its_logged_successor():
    rows = [(0, 0, 0, 1)] * 5 + [(1, 0, 1, 2)] + [(2, 0, 0, 2)] * 5
    result = harness.estimate("drl", rows, gamma=0.5, pi_e=[0, 0, 0], init_e=[1, 0, 0])
    assert close([result["rho"], result["cross_fitted"], result["variance"]], [0.25, 0.25, 0])


def episodes(count=400, limit=4):
    """Episodes of a corridor with a time limit, as Minari holds them."""
    world, rng, listed = worlds.corridor(3), np.random.default_rng(0), []
    for _ in range(count):
        s, a, r, t = world.log(np.full((3, 2), 0.5), np.eye(3)[0], limit, limit, rng)
        n = (t == END).argmax() + 1 if END in t else limit
        ends, last = t[:n] == END, np.arange(n) == n - 1
        states = np.append(s[:n], max(t[n - 1], 0))
        arrays = {"actions": a[:n], "rewards": r[:n], "terminations": ends}
        listed.append(SimpleNamespace(observations=states, truncations=last & ~ends, **arrays))
    return world, listed


def test_a_truncated_step_has_a_future_in_every_layout():
    world, listed = episodes()
    keys = {"gamma": 0.9, "pi_e": [1, 1, 1], "init_e": [1, 0, 0]}
    truth = world.value(np.eye(2)[[1, 1, 1]], np.eye(3)[0], 0.9)
    minari = harness.estimate("drl", listed, **keys)
    assert covers(minari, truth) and minari["grouped_by"] == "episode"
    frame = pd.concat(
        pd.DataFrame(vars(e) | {"observations": e.observations[:-1]}).assign(
            next_obs=e.observations[1:], episode=i, step=range(len(e.actions))
        )
        for i, e in enumerate(listed)
    ).reset_index(drop=True)
    assert same_estimate(harness.estimate("drl", frame, **keys), minari)
    # Without next states, the steps at the time limit are lost, the terminal ones too.
    early = harness.estimate("drl", frame[frame.step < 3], **keys)
    bare = frame.drop(columns="next_obs")
    assert same_estimate(
        harness.estimate("drl", bare.sample(frac=1, random_state=0), **keys), early
    )
    d3rlpy = bare.drop(columns=["episode", "step"]).rename(columns={"truncations": "timeouts"})
    reset = frame.assign(next_obs=frame.next_obs.mask(frame.truncations, 0))
    objects = [
        SimpleNamespace(
            observations=e.observations[:-1, None],
            actions=e.actions,
            rewards=e.rewards,
            terminated=e.terminations[-1],
        )
        for e in listed
    ]
    for log in (d3rlpy, objects, reset):
        assert close(harness.estimate("drl", log, **keys)["rho"], early["rho"])
    done = frame.assign(done=frame.terminations | frame.truncations).drop(columns="terminations")
    assert same_estimate(harness.estimate("drl", done, **keys), minari)
    with pytest.raises(InputError, match="after exactly 4 steps"):
        harness.estimate("drl", done.drop(columns="truncations"), **keys)
    with pytest.raises(InputError, match="how its episodes end"):
        harness.estimate("drl", bare.drop(columns=["terminations", "truncations"]), **keys)


def test_states_and_actions_by_name():
    result = evaluate("drl", EXAMPLES / "shop.toml")
    P = [[[0.5, 0.35, 0.15]], [[0.33, 0, 0.67]], [[0, 0, 1]]]
    r = [[0], [0.9 * 0.6 * 17 + 0.1 * 0.3 * 20], [0]]
    low, high = result["return_interval"]
    assert low < MDP(P, r, 0.95).optimal_V()[0] < high
    assert (result["state_names"], result["unused_columns"]) == (["browse", "cart"], ["country"])
    assert close(evaluate("drl", EXAMPLES / "shop.toml", "--exact")["rho"], result["rho"])


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        (",cart,coupon,", ",basket,coupon,", "'basket' (row"),
        (",coupon,", ",Coupon,", "look like one name"),
        (",false", ",maybe", "expected true or false"),
        (",0,", ",,", "column 'reward'); expected a number"),
        ("next_state", "state2", "is the column 'state2' the log's next_state?"),
        ("terminated", "game_over", "is the column 'game_over' the log's terminal?"),
        ("reward", "money", "include no reward"),
        ("country", "count", "each row must be one step"),
        ("country", "State", "more than one column"),
        (",false", ",false,1", "number of columns changed"),
    ],
)
def test_a_faulty_log_is_refused_by_name(tmp_path, old, new, message):
    (path := tmp_path / "log.csv").write_text(
        (EXAMPLES / "shop.csv").read_text().replace(old, new, 1)
    )
    assert message in refusal("eval", "drl", EXAMPLES / "shop.toml", "--set", f"transitions={path}")


@pytest.mark.parametrize(
    "save",
    [
        lambda text: text.replace(",", ";").replace(";17;", ";17,0;").replace("\n", "\r\n"),
        lambda text: "Visits\n\n" + text.replace(",", "\t") + "\nSource: us\n",
        lambda text: text.replace(",", " "),
        lambda text: text.replace("\n", ",,\n,,,\n").replace("cart", '"cart"'),
        lambda text: text.replace("\nu70,", f"\n{text.split()[0]}\nu70,", 1),
        lambda text: text.replace("reward", "money"),
    ],
)
def test_a_log_as_people_save_it(tmp_path, save):
    (path := tmp_path / "log.csv").write_text(content := save((EXAMPLES / "shop.csv").read_text()))
    chosen = json.dumps({"reward": "money"} if "money" in content else {})
    options = "--set", f"transitions={path}", "--set", f"columns={chosen}"
    model = "drl", EXAMPLES / "shop.toml"
    assert evaluate(*model, *options) == evaluate(*model)


def test_a_summary_keeps_three_moments():
    rng = np.random.default_rng(0)
    pair, following = rng.integers(0, 3, (2, 500))
    rows = Outcomes(pair, rng.lognormal(size=500), following - 1, rng.random(500))
    short = summarise(rows)
    assert len(short.pair) == 18
    for power in range(4):
        sums = [
            np.bincount(3 * x.pair + x.following + 1, x.weight * x.reward**power)
            for x in (rows, short)
        ]
        assert close(*sums)


def experiment(listings=10, rows=20_000, p=0.5):
    world = worlds.marketplace(listings)
    truth, policy = world.effects(p), np.tile([1 - p, p], (listings + 1, 1))
    return truth, world.log(policy, truth.rho, rows, rows, np.random.default_rng(0))


@pytest.mark.parametrize("p", [0.5, 0.2])
def test_dq_from_a_trajectory(tmp_path, p):
    truth, data = experiment(p=p)
    names = np.array(["control", "treatment"])[data.a]
    pd.DataFrame(data._replace(a=names)._asdict()).to_csv(path := tmp_path / "log.csv", index=False)
    result = evaluate("dq", path)
    assert covers(result, truth.D) and abs(result["naive"] - truth.naive) < 0.02
    assert result["p"] == pytest.approx(p, abs=0.01)
    assert result["standard_error"] == pytest.approx(0.0036 / (4 * p * (1 - p)) ** 0.5, rel=0.2)
    assert "the log contradicts p" in refusal("eval", "dq", path, "--set", "p=0.4")
    assert close(evaluate("dq", path, "--set", "treatment=control")["D"], -result["D"])


def test_dq_is_the_estimand_of_the_counted_model_and_its_slopes_are_derivatives():
    rng, p = np.random.default_rng(0), 0.3
    policy = np.tile([1 - p, p], (4, 1))
    s, a, r, t = worlds.random_world(4, 0.5, rng).log(policy, np.eye(4)[0], 2000, 2000, rng)
    counts, earned = np.zeros((2, 4, 4)), np.zeros((2, 4))
    np.add.at(counts, (a, s, t), 1)
    np.add.at(earned, (a, s), r)
    visits = counts.sum(axis=-1)
    model = dq.Experiment(*counts / visits[..., None], *earned / visits)
    assert close(dq.estimate((s, a, r, t), p).D, model.weighted_D(p, 1 - p))
    rows = summarise(Outcomes(2 * s + a, r, t, np.ones(2000)))
    fit, nudge = effect._Tabular(4, p, rows), 1e-5 * rng.normal(size=len(rows.pair))
    moved = effect._Tabular(4, p, rows._replace(weight=rows.weight + nudge))
    assert moved.value - fit.value == pytest.approx(fit.slopes(rows) @ nudge, rel=1e-4)


def test_dq_refuses_what_a_log_cannot_tell():
    _, data = experiment()
    for log, message in (
        (experiment(5000, 20_000)[1], "too short"),
        (data._replace(a=data.s % 2), "one arm alone"),
        (data._replace(s=np.arange(20_000) // 9, s_next=np.arange(1, 20_001) // 9), "long run"),
        (data._asdict() | {"terminal": data.s == 2}, "terminal steps"),
        (data._replace(a=np.array(["A", "B"])[data.a]), "which of .* is the treatment"),
    ):
        with pytest.raises(InputError, match=message):
            harness.estimate("dq", log)


def test_the_marketplace_with_5000_listings(tmp_path):
    script = [sys.executable, EXAMPLES / "marketplace.py", "--listings", "5000"]
    (tmp_path / "model.json").write_bytes(subprocess.check_output(script))
    (tmp_path / "log.csv").write_bytes(subprocess.check_output([*script, "--log", "1000000"]))
    truth, result = evaluate("dq", tmp_path / "model.json"), evaluate("dq", tmp_path / "log.csv")
    assert close(truth["D"], worlds.marketplace(5000).effects(0.5).D)
    assert covers(result, truth["ATE"]) and not covers(result, truth["naive"])
    assert truth["ATE"] < result["interval"][1] < result["naive"]
    assert f"D                {result['D']:.6g}\n" in MANUAL.read_text(encoding="utf-8")


def test_the_manual_shows_real_output():
    page = MANUAL.read_text(encoding="utf-8")
    shown = page.partition("$ formal-rl eval drl examples/shop.toml\n")[2].partition("```")[0]
    printed = command("eval", "drl", EXAMPLES / "shop.toml")[1]
    assert shown and set(shown.splitlines()) - {"..."} <= set(printed.splitlines())
    result = doctest.testfile(str(MANUAL), module_relative=False, encoding="utf-8")
    assert result.attempted and not result.failed


def test_a_chain_from_paths_of_several_users():
    log = {"user": [1, 2, 1, 2, 1, 2], "state": ["a", "b", "b", "b", "a", "a"]}
    assert harness.estimate("chain", log)["P"].tolist() == [[0, 1], [2 / 3, 1 / 3]]
    result = harness.estimate("chain", log | {"terminal": [0, 0, 0, 0, 1, 0]})
    assert result["state_names"][2] == "(end)" and result["P"][0].tolist() == [0, 0.5, 0.5]
    assert harness.estimate("chain", np.arange(9000) % 3000)["period"] == 3000
    with pytest.raises(InputError, match="each row must be one step"):
        harness.estimate("chain", {"from": ["a"], "to": ["a"], "probability": [1]})
