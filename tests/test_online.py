"""The exploring agents: against Lean's at `Rat`, against a replay, and on bad arguments."""

import doctest
import json
import math
from fractions import Fraction

import numpy as np
import pytest
from models import close, evaluate, laws, numbers, same
from scipy import stats
from test_against_lean import PRELUDE, literal, program

from harness import InputError, episodic, exact, online
from harness.lean.project import output
from harness.mdp import MDP
from harness.numerics.jit import Loop
from harness.online import bounds, dirichlet, planning

MODULES = [f"Formal.Online.{name}" for name in ("UCBVI", "QLearning", "PSRL", "EpsilonGreedy")]
SEEDS = range(2)
OPTIMISTS = [online.UCBVI("hoeffding", L=1), online.UCBVI(L=1), online.QLearning(L=1)]
PLANNERS = [*OPTIMISTS, online.UCBVI(0.5), online.EpsilonGreedy(0)]


def random_history(rng, task, steps):
    """Random actions. The last action is never played in the last state, so a pair is unvisited."""
    history, s = [], 0
    for step in range(steps):
        s = s if step % task.horizon else 0
        a = int(rng.integers(task.actions - (s == task.states - 1)))
        t = int(rng.choice(task.states, p=task.P[0, s, a].astype(float)))
        history.append((s, a, t))
        s = t
    return history


def lean_history(history, mark):
    return "[" + ", ".join(f"⟨{mark}, {a}, {t}⟩" for _, a, t in reversed(history)) + "]"


def on_a_history(rng):
    """Lean's bindings for a task and a history, and the harness's value of each Lean term."""
    H, models, prior = 3, laws(rng, 3, 2, 2, 2, zeros=0.1), laws(rng, 3)
    task = online.Task(laws(rng, 2, 2, 2), numbers(rng, H, 2, 2, low=0), H)
    history = random_history(rng, task, 90)
    bindings = {
        "r : Nat → Fin 2 → Fin 2 → Rat": f"fun j => {literal(task.r)} (Fin.ofNat 3 j)",
        "h : History Unit (Fin 2) (Fin 2)": lean_history(history, "()"),
        "g : History (Fin 3) (Fin 2) (Fin 2)": lean_history(history, 0),
        "P": models,
        "μ": prior,
    }
    tables = [
        "UCBVI.Q 3 0 r (UCBVI.hoeffdingBonus 3 1)",
        "UCBVI.Q 3 0 r (UCBVI.bernsteinBonus 3 1)",
        "QLearning.Q 3 0 r (QLearning.bonus 3 1)",
        "EpsilonGreedy.Q 3 0 r",
    ]
    terms = {}
    for Q, agent in zip(tables, [*OPTIMISTS, online.EpsilonGreedy()], strict=True):
        terms[f"fun j : Fin 3 => {Q} h j"] = agent.Q(task, history)
        terms[f"fun j : Fin 3 => {Q} (past h 7) j"] = agent.Q(task, history[:7])
    for steps in (2, 90):
        posterior = online.PSRL(models, prior).posterior(task, history[:steps])
        terms[f"PSRL.posterior 3 0 μ P (past g {steps})"] = posterior
    return bindings, terms


DOORS = exact([[[["1/4", "3/4"], ["2/3", "1/3"]]] * 2, [[["1/2", "1/2"], ["1/5", "4/5"]]] * 2])
DOOR_REWARDS, DOOR_PRIOR = exact([[0, 0], [1, 1]]), exact(["1/3", "2/3"])
MEAN_REGRETS = program(
    {
        "P": DOORS,
        "μ": DOOR_PRIOR,
        "r : Nat → Fin 2 → Fin 2 → Rat": f"fun _ => {literal(DOOR_REWARDS)}",
        "M : Episodic (Fin 2) Bool 2 Rat": (
            "⟨fun _ s a => P 1 s (if a then 1 else 0), fun j s _ => r j s 0⟩"
        ),
        "sampler": "PSRL.agent 2 0 μ P fun z j _ => if j = 0 then z else 0",
        "π": "greedyPolicy (EpsilonGreedy.Q 2 0 M.r)",
    },
    [
        # `PSRL.bayesRegret`, in the form that `meanRegret_eq` gives it, which runs far faster.
        "μ ⬝ᵥ fun θ => 2 * (PSRL.model 2 P r θ).Vopt 0 0 - "
        "procMean ((PSRL.model 2 P r θ).law 0 sampler) 4 (costSum 2 0 fun _ => r) []",
        "M.meanRegret 0 (EpsilonGreedy.agent 2 0 (1 / 2) π) 2",
    ],
)


@pytest.fixture(scope="module")
def answers(lean, tmp_path_factory):
    """For each seed the harness's values and Lean's, and last Lean's mean regrets."""
    prelude = "".join(f"import {module}\n" for module in MODULES) + PRELUDE.read_text()
    lean.build(*(line.split()[1] for line in prelude.splitlines() if line.startswith("import")))
    cases = [on_a_history(np.random.default_rng(seed)) for seed in SEEDS]
    programs = [*(program(*case) for case in cases), MEAN_REGRETS]
    path = tmp_path_factory.mktemp("lean") / "Online.lean"
    path.write_text("\n".join([prelude, "open Formal.Online", *programs]))
    *theirs, means = map(json.loads, output(lean.run_file(path)).splitlines())
    return [(terms, values) for (_, terms), values in zip(cases, theirs, strict=True)], means


@pytest.mark.parametrize("seed", SEEDS)
def test_the_agents_compute_what_lean_does(answers, seed):
    terms, values = answers[0][seed]
    for (term, ours), theirs in zip(terms.items(), values, strict=True):
        assert same(np.ravel(ours), theirs), term
        assert not same(np.ravel(ours) + Fraction(1, 10**30), theirs)


def test_the_histories_take_each_bonus_below_its_cap_before_the_last_step(answers):
    for index in (0, 2):
        tables = [list(terms.values())[index] for terms, _ in answers[0]]
        assert any((Q[1] < 2).any() for Q in tables) and all(Q[0, 1, 1] == 3 for Q in tables)


def test_simulated_regret_has_the_mean_that_lean_sums(answers):
    def totals(agent, z, seed):
        return agent.regrets(online.Task(DOORS[z], DOOR_REWARDS, 2), 2, 4000, seed).sum(axis=1)

    sampler = online.PSRL(DOORS, DOOR_PRIOR)
    mixed = totals(sampler, 0, 0) / 3 + totals(sampler, 1, 1) * 2 / 3
    samples = mixed, totals(online.EpsilonGreedy(0.5), 1, 2)
    for sample, (mean,) in zip(samples, answers[1], strict=True):
        assert abs(sample.mean() - Fraction(mean)) < 4 * sample.std() / math.sqrt(len(sample))


@pytest.mark.parametrize("agent", PLANNERS)
@pytest.mark.parametrize("layers", [1, 3])
def test_a_run_plays_the_greedy_policy_of_its_history(agent, layers):
    rng, H, episodes = np.random.default_rng(4), 3, 150
    moves, r = np.resize(rng.integers(0, 3, (layers, 3, 2)), (H, 3, 2)), rng.random((H, 3, 2))
    P = np.eye(3)[moves]
    task, history, expected = online.Task(P, r, H, start=1), [], []
    best = episodic.optimal_values(P, r).V[0, 1]
    for _ in range(episodes):
        policy, s, earned = agent.Q(task, history).argmax(axis=-1), 1, 0
        for j in range(H):
            history.append((s, a := policy[j, s], moves[j, s, a]))
            earned, s = earned + r[j, s, a], moves[j, s, a]
        expected.append(best - earned)
    assert len(set(expected)) > 1 or isinstance(agent, online.EpsilonGreedy)
    assert close(agent.regrets(task, episodes)[0], expected)


@pytest.mark.parametrize("kind", range(5))
def test_compiled_and_plain_loops_agree(monkeypatch, kind):
    rng = np.random.default_rng(1)
    models = rng.dirichlet(np.ones(3), (4, 3, 3))
    task = online.Task(models[0], rng.random((3, 3)), 3, start=[0.5, 0.5, 0])
    agent = [*OPTIMISTS[1:], online.EpsilonGreedy(), online.DirichletPSRL(), online.PSRL(models)]
    runs = []
    for compiled in (False, True):
        monkeypatch.setattr(Loop, "repays", lambda *_, answer=compiled: answer)
        runs.append(agent[kind].regrets(task, 200, 2))
    assert close(*runs) and runs[0].any()


@pytest.mark.parametrize("agent", OPTIMISTS[:2] + PLANNERS[3:])
def test_sums_through_the_list_equal_those_over_all_states(monkeypatch, agent):
    rng, tables = np.random.default_rng(3), []
    task = online.Task(rng.dirichlet(np.ones(3), (3, 2)), rng.random((3, 2)) / 2, 3)
    history = random_history(rng, task, 900)
    for cost in (0, math.inf):
        monkeypatch.setattr(planning, "_LISTED_COST", cost)
        tables.append(agent.Q(task, history))
    assert np.array_equal(*tables) and (tables[0][0] < 3).any()


@pytest.mark.parametrize("layers", [1, 3])
def test_the_planner_agrees_with_backward_induction_in_the_frequencies(layers):
    rng, H = np.random.default_rng(2), 3
    task = online.Task(laws(rng, layers, 4, 3, 4).repeat(H // layers, 0), laws(rng, H, 4, 3), H)
    history, counts = random_history(rng, task, 60), np.zeros((layers, 4, 3, 4), int)
    for step, (s, a, t) in enumerate(history):
        counts[step % layers, s, a, t] += 1
    counts = exact(counts + (counts.sum(axis=-1, keepdims=True) == 0))
    P = (counts / counts.sum(axis=-1, keepdims=True)).repeat(H // layers, 0)
    assert same(online.EpsilonGreedy().Q(task, history), episodic.optimal_values(P, task.r).Q)


@pytest.mark.parametrize("layers", [1, 4])
def test_no_row_that_psrl_leaves_undrawn_could_change_its_policy(layers):
    rng, H = np.random.default_rng(0), 4
    r = rng.random((H, 5, 4))
    sampler = dirichlet.blank(layers, r)
    left_out = 0
    for _ in range(20):
        dirichlet.plan(sampler, r, np.full(5, 0.2), rng)
        undrawn = sampler.scale == 0
        left_out += undrawn.sum()
        for state in range(5):  # One of these is the best that an undrawn row could do.
            P = sampler.weights * sampler.scale[..., None]
            P[undrawn] = np.eye(5)[state]
            best = episodic.optimal_values(P.repeat(H // layers, 0), r)
            assert close(sampler.V, best.V) and (sampler.policy == best.Q.argmax(axis=-1)).all()
    assert left_out


def test_psrl_draws_each_row_afresh_from_its_posterior():
    rng, r = np.random.default_rng(0), np.zeros((1, 3, 1))
    sampler, rows = dirichlet.blank(1, r), []
    dirichlet.observe(sampler, np.array([(0, 0, 1)] + [(0, 0, 2)] * 4))
    for _ in range(2000):
        dirichlet.plan(sampler, r, np.eye(3)[0], rng)
        rows.append(sampler.weights[0, 0, 0] * sampler.scale[0, 0, 0])
    for entries, shape in zip(np.transpose(rows), (1, 2, 5), strict=True):
        assert stats.kstest(entries, stats.beta(shape, 8 - shape).cdf).pvalue > 0.001
        assert stats.kstest(entries, stats.beta(shape + 1, 8 - shape).cdf).pvalue < 0.001


def test_epsilon_greedy_spreads_its_draws_over_all_actions():
    P, r = np.zeros((2, 3, 2)), [[0.5, 0.25, 0], [1, 1, 1]]
    P[0, :2, 0] = P[0, 2, 1] = P[1, :, 1] = 1
    task = online.Task(P, r, 4)
    kernels = episodic.repeat(P, 4)
    greedy = episodic.optimal_values(kernels, task.r).Q.argmax(axis=-1)
    value = episodic.values(kernels, task.r, 0.1 + 0.7 * np.eye(3)[greedy]).V[0, 0]
    assert close(online.EpsilonGreedy(0.3).regrets(task, 300)[0, -1], 3 - value)


def test_a_model_that_fell_far_behind_can_recover():
    models = np.array([[[[0.9, 0.1]]] * 2, [[[0.1, 0.9]]] * 2])
    task, agent = online.Task(models[0], [[0], [1]], 1), online.PSRL(models)
    history = [(0, 0, 0)] * 1000 + [(0, 0, 1)] * 1001  # 9^-1000 is far below the least float.
    assert close(agent.posterior(task, history[:1000]), [1, 0])
    assert close(agent.posterior(task, history), [0.1, 0.9])


def test_a_history_that_no_model_allows_gives_the_prior():
    agent = online.PSRL(exact([[[[1, 0]]] * 2] * 2), DOOR_PRIOR)
    task = online.Task([[[0, 1]]] * 2, [[0], [1]], 1)
    assert same(agent.posterior(task, [(0, 0, 1)]), DOOR_PRIOR)


def test_rewards_in_other_units_scale_the_regret_and_the_bound():
    rng = np.random.default_rng(0)
    P, r = rng.dirichlet(np.ones(2), (2, 2)), np.array([[0, 0.25], [1, 0.5]])
    task, scaled, agent = online.Task(P, r, 3), online.Task(P, 8 * r - 5, 3), online.UCBVI()
    assert close(agent.regrets(scaled, 50), 8 * agent.regrets(task, 50))
    assert close(agent.bound(scaled, 50), 8 * agent.bound(task, 50))
    assert close(scaled.optimal_value, 8 * task.optimal_value - 15)


def test_gymnasium_tables(unavailable):
    try:
        import gymnasium
    except ImportError:
        unavailable("Gymnasium is not installed")
    cliff = online.Task.from_gym(gymnasium.make("CliffWalking-v1"), 20)
    assert cliff.optimal_value == pytest.approx(-13)
    lake = online.Task.from_gym(gymnasium.make("FrozenLake-v1", is_slippery=False), 6)
    regrets = online.UCBVI(1.0).regrets(lake, 3000)[0]
    assert lake.optimal_value == 1 and regrets[0] == 1 and regrets[-500:].mean() < 0.1
    slippery = online.Task.from_gym(gymnasium.make("FrozenLake-v1"), 1)
    model = MDP(slippery.P[0], slippery.r[0], 0.9)
    printed = evaluate("mdp", "gym:FrozenLake-v1", "--set", "gamma=0.9")
    assert close(model.V(model.optimal_policy())[:-1], printed["V_optimal"])
    with pytest.raises(InputError, match="no table of transitions"):
        online.Task.from_gym(gymnasium.make("CartPole-v1"), 5)


def test_the_bounds_at_the_size_of_the_witness():
    task, K = online.Task(DOORS[0], DOOR_REWARDS, 3), 4_000_000
    agents = online.UCBVI("hoeffding", L=40), online.UCBVI(L=40), online.QLearning(L=40)
    root = math.sqrt(1.92e9)
    expected = [15 * root + 230_472, 4_089_600, 63 * root + 72]
    assert close([agent.bound(task, K) for agent in agents], expected)
    assert close(bounds.psrl(2, 2, 3, K, 40), 6_739_272)
    assert online.level(2, 2, 3, K, 0.1) == 23
    assert online.PSRL(DOORS).bound(task, K) == bounds.psrl(2, 2, 3, K, 37)


@pytest.mark.parametrize("module", [online, bounds])
def test_docstring_examples(module):
    result = doctest.testmod(module)
    assert result.attempted and not result.failed


TASK = online.Task(DOORS[0], DOOR_REWARDS, 2)


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: online.Task(DOORS[0] / 2, DOOR_REWARDS, 2), "sums to"),
        (lambda: online.Task(DOORS, DOOR_REWARDS, 3), "P has the leading axes"),
        (lambda: online.Task(DOORS[0], [0, 1], 2), "r has shape"),
        (lambda: online.Task(DOORS[0], [[0, math.nan]] * 2, 2), "finite"),
        (lambda: online.Task(DOORS[0], DOOR_REWARDS, 0), "horizon is 0"),
        (lambda: online.Task(DOORS[0], DOOR_REWARDS, 2, start=2), "no such state"),
        (lambda: online.Task(DOORS[0], DOOR_REWARDS, 2, start=[1, 1]), "sums to"),
        (lambda: online.UCBVI("chernoff"), "bonus is"),
        (lambda: online.UCBVI(-1), "bonus is"),
        (lambda: online.QLearning(delta=0), "delta is"),
        (lambda: online.EpsilonGreedy(1.5), "epsilon is"),
        (lambda: online.PSRL(DOORS, [1]), "prior has shape"),
        (lambda: online.PSRL(np.ones((2, 1, 1, 1))).regrets(TASK, 1), "models has shape"),
        (lambda: online.UCBVI().regrets(TASK, 2.5), "episodes is"),
        (lambda: online.UCBVI().Q(TASK, []), "give episodes, or L"),
        (lambda: online.UCBVI(L=1).Q(TASK, [(0, 2, 0)]), r"history\[0\]\[1\]"),
        (lambda: online.UCBVI(L=1).Q(TASK, [0, 1, 0]), "history has shape"),
        (lambda: online.UCBVI(L=1).bound(TASK, 10), "proved for L >= 9"),
        (lambda: online.UCBVI(4).bound(TASK, 10), "no bound is proved"),
        (lambda: online.DirichletPSRL().bound(TASK, 10), "no upper bound"),
        (lambda: online.UCBVI().bound(online.Task(DOORS, DOOR_REWARDS, 2), 9), "on the step"),
        (
            lambda: online.QLearning().bound(online.Task(DOORS, DOOR_REWARDS, 2, DOOR_PRIOR), 9),
            "one starting state",
        ),
        (lambda: online.lower_bound(3, 2, 3, 10), "at least 4 states"),
    ],
)
def test_refusals(call, message):
    with pytest.raises(InputError, match=message):
        call()
