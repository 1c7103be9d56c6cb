"""`formal-rl eval`: worked examples, hard inputs, and every printed bound on random models."""

import json
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
from models import EXAMPLES, close, command, discount, evaluate, laws, numbers, refusal, saved

HARD = json.loads((Path(__file__).parent / "data/hard_inputs.json").read_text())

WORKED = {
    "dq": {
        "ATE": "2/3",
        "naive": "3/7",
        "D": "33/49",
        "kappa": "8/7",
        "V": ["-36/49", "48/49"],
        "Q": [["-93/98", "-51/98"], ["47/98", "145/98"]],
    },
    "mdp": {"V": ["5/4", "0"], "variance": ["25/64", "0"], "failure_probability": "1/4"},
    "td": {
        "theta_star": ["12/19"],
        "omega": "3/4",
        "mse_last": "2846418425/20440940544",
        "value_error_avg": "1203293983/6813646848",
    },
    "ope": {
        "rho": "7/32",
        "EB": "393/4096",
        "w": ["15/8", "9/16"],
        "q": [["23/32", "11/32"], ["7/32", "27/32"]],
        "bias": "7/96",
        "variance": "8801/36864",
    },
}


def case(name):
    return HARD[name]["input"], HARD[name]["expected"]


@pytest.mark.parametrize("kind", WORKED)
def test_worked_examples(kind):
    source = EXAMPLES / f"{kind}.toml"
    precise, rounded = evaluate(kind, source, "--exact"), evaluate(kind, source)
    text = command("eval", kind, source, "--exact")[1]
    for key, value in WORKED[kind].items():
        assert precise[key] == value and close(rounded[key], value)
        assert np.ravel(value)[0] in text


def test_the_marketplace_misleads_the_naive_estimate():
    source = EXAMPLES / "marketplace.json"
    made = subprocess.check_output([sys.executable, source.with_suffix(".py")], text=True)
    assert made == source.read_text()
    result = evaluate("dq", source)
    assert result["naive"] > 1.5 * result["ATE"] and abs(result["D"] / result["ATE"] - 1) < 0.001


def test_drl_on_a_file_of_transitions():
    result = evaluate("drl", EXAMPLES / "drl.toml")
    assert result["interval"][0] < 7 / 32 < result["interval"][1] < 1 / 3
    assert result["wald_interval"][0] < 7 / 32 < result["wald_interval"][1] < 0.3
    assert close(evaluate("drl", EXAMPLES / "drl.toml", "--exact")["rho"], result["rho"])


def random_models(rng):
    gamma, n = discount(rng), 3
    kernel, r = laws(rng, n, 2, n), numbers(rng, n, 2, low=0)
    yield "chain", {"P": laws(rng, n, n)}
    yield "dq", {"P0": kernel[:, 0], "P1": kernel[:, 1], "r0": r[:, 0], "r1": r[:, 1]}
    mdp = {"P": kernel, "r": 3 * r - 1, "gamma": gamma, "policy": [0, 1, 0]}
    yield "mdp", mdp | {"N": 2, "eps": "0.3", "delta": "0.1"}
    for alpha in ("1/4", "decaying", "1/sqrt(T)"):
        td = {"P": kernel[:, 0], "reward": numbers(rng, n, n) / 99, "gamma": gamma, "R": 1, "T": 3}
        yield "td", td | {"phi": [[0.6, 0.8], [1, 0], [0, -0.5]], "alpha": alpha}
    data = {"pi_e": [1, 0, 1], "pi_b": laws(rng, n, 2), "init_e": [1, 0, 0], "init_b": laws(rng, n)}
    guess = {"w_hat": numbers(rng, n, low=0), "q_hat": numbers(rng, n, 2, low=0)}
    yield "ope", {"P": kernel, "r": r, "gamma": gamma} | data | guess


@pytest.mark.parametrize("seed", range(6))
def test_printed_bounds_hold_and_floats_match_exact_numbers(tmp_path, seed):
    def number(x):
        return x.strip("[]").split(" +/-")[0]

    for kind, keys in random_models(np.random.default_rng(seed)):
        source = saved(tmp_path, **keys)
        rounded, precise = evaluate(kind, source)["bounds"], evaluate(kind, source, "--exact")
        assert rounded
        for row, exact_row in zip(rounded, precise["bounds"], strict=True):
            assert row["true"] <= row["bound"] + 1e-12, row
            assert close(number(exact_row["true"]), row["true"])
            # The two runs round their mixing constants differently.
            assert close(number(exact_row["bound"]), row["bound"], 0.1)


def test_large_jobs_are_simulated_and_say_so():
    long = evaluate("td", EXAMPLES / "td.toml", "--set", "T=100", "--set", "alpha=decaying")
    assert "simulated" in long["method"] and 0 < long["mse_last_standard_error"] < long["mse_last"]
    many = evaluate("mdp", EXAMPLES / "mdp.toml", "--set", "N=1e6", "--set", "eps=0.0003125")
    assert "simulated" in many["method"]  # That `eps` is one standard deviation.
    assert abs(many["failure_probability"] - 0.3173) < 4 * many["standard_error"]


def test_no_bound_is_printed_where_a_hypothesis_fails():
    result = evaluate("td", EXAMPLES / "td.toml", "--set", "R=0.5")
    assert result["bounds"] == [] and "|theta_star| <= R" in result["notes"][0]


def test_rounding_in_row_sums(tmp_path):
    given, expected = case("row-sums-rounding")
    source = saved(tmp_path, P=given["P"])
    assert close(evaluate("chain", source)["stationary_laws"], [expected["P"]["stationary"]], 1e-14)
    assert evaluate("chain", source, "--exact")["stationary_laws"] == [expected["P"]["stationary"]]
    source = saved(tmp_path, P=given["P_invalid"])
    assert "row 1 of P sums to 1.1," in refusal("eval", "chain", source)
    assert "row 1 of P sums to 11/10," in refusal("eval", "chain", source, "--exact")


def test_several_closed_classes(tmp_path):
    given, expected = case("two-closed-classes")
    result = evaluate("chain", saved(tmp_path, **given), "--exact")
    assert result["closed_classes"] == expected["closed_classes"]
    assert result["transient"] == expected["transient"]
    assert result["stationary_laws"] == expected["extreme_stationary_laws"]
    assert result["limit"][0] == expected["limit_from_state_0"] and result["C"] is None
    arms = {"P0": given["P"], "P1": [[0.25] * 4] * 4, "r0": [0, 0, 0, 1], "r1": [1] * 4}
    source = saved(tmp_path, **arms)
    assert "choose a stationary law as rho0" in refusal("eval", "dq", source)
    assert "not stationary" in refusal("eval", "dq", source, "--set", "rho0=[1,0,0,0]")
    assert evaluate("dq", source, "--set", "rho0=[0,0,0,1]")["ATE"] == 0


def test_a_periodic_chain(tmp_path):
    given, expected = case("period-three")
    result = evaluate("chain", saved(tmp_path, **given), "--exact")
    assert (result["period"], result["lambda"], result["bounds"]) == (3, None, [])
    assert result["stationary_laws"] == [expected["stationary"]]
    assert result["group_inverse"] == expected["group_inverse"]
    assert result["group_inverse_norm"] == expected["group_inverse_max_row_sum"]


def test_a_nearly_decomposable_chain(tmp_path):
    given, expected = case("nearly-decomposable")
    source = saved(tmp_path, **given)
    rounded, precise = evaluate("chain", source), evaluate("chain", source, "--exact")
    assert precise["stationary_laws"] == [expected["stationary"]]
    assert close(rounded["stationary_laws"], [expected["stationary"]], 1e-15)
    assert close(rounded["group_inverse"], precise["group_inverse"], 1e-12)
    other = [["1/4", "3/4", 0, 0], *given["P"][1:]]
    source = saved(tmp_path, P0=given["P"], P1=other, r0=[0, 1, 2, 3], r1=[0, 1, 2, 3])
    assert "use --exact" in refusal("eval", "dq", source)
    assert evaluate("dq", source, "--exact")["bounds"]


@pytest.mark.parametrize("nines", [12, 20])
@pytest.mark.parametrize(("kind", "key"), [("mdp", "V"), ("td", "theta_star"), ("ope", "q")])
def test_a_discount_near_one(tmp_path, kind, key, nines):
    """One state that pays 1 is worth `1/(1-γ)`."""
    keys = {"P": [[[1]]], "r": [[1]]}
    if kind == "td":
        keys = {"P": [[1]], "reward": [[1]], "phi": [1], "R": 1, "T": 2, "alpha": "decaying"}
    elif kind == "ope":
        keys |= {"pi_e": [0], "pi_b": [0], "init_e": [1], "init_b": [1]}
    result = evaluate(kind, saved(tmp_path, **keys, gamma="0." + "9" * nines))
    assert np.ravel(result[key]).tolist() == [10.0**nines]


def test_a_discount_near_one_in_a_model_too_large_to_recompute(tmp_path):
    source = saved(tmp_path, P=[[{0: 1}]] * 33, r=[[1]] * 33, gamma="0." + "9" * 9)
    result = evaluate("mdp", source)
    assert "keep about 6 digits" in result["notes"][0] and close(result["V"][0], 1e9, 1e-6)
    for nines in (10, 400):
        assert "use --exact" in refusal("eval", "mdp", source, "--set", f"gamma=0.{'9' * nines}")


def test_a_column_stochastic_matrix(tmp_path):
    message = refusal("eval", "chain", saved(tmp_path, P=case("column-stochastic")[0]["M"]))
    assert "row 0 of P sums to 0.95" in message and "transpose" in message


def test_repeated_and_terminal_outcomes(tmp_path):
    given, expected = case("repeated-outcomes-and-termination")
    assert evaluate("mdp", saved(tmp_path, **given), "--exact")["V"] == expected["value"]
    assert close(evaluate("mdp", saved(tmp_path, **given))["V"], expected["value"])


def test_overlap(tmp_path):
    given, expected = case("zero-behaviour-probability")
    keys = {"P": np.swapaxes(given["P"], 0, 1), "r": given["r"], "gamma": given["gamma"]}
    keys |= {"pi_b": given["behaviour"], "init_e": [1, 0], "init_b": given["data_state_law"]}
    result = evaluate("ope", saved(tmp_path, **keys, pi_e=given["target_uncovered"]), "--exact")
    assert (result["overlap"], result["uncovered"], result["EB"]) == (False, [[1, 1]], None)
    assert result["rho"] == expected["target_uncovered"]["normalized_value_from_model"]
    result = evaluate("ope", saved(tmp_path, **keys, pi_e=given["target_covered"]), "--exact")
    assert result["w"] == expected["target_covered"]["state_ratio"] and result["rho"] == "3/17"


def test_gymnasium_tables():
    lake = ("mdp", "gym:FrozenLake-v1", "--set", "gamma=0.99")
    assert close(evaluate(*lake, "--exact")["V_optimal"], evaluate(*lake)["V_optimal"])
    cliff = evaluate("mdp", "gym:CliffWalking-v1", "--set", "gamma=0.9")
    assert close(cliff["V_optimal"][36], -(1 - 0.9**13) / 0.1)  # 13 steps, and then nothing.
    assert "no table" in refusal("eval", "mdp", "gym:CartPole-v1")
    assert "gym:Nowhere" in refusal("eval", "mdp", "gym:Nowhere")


@pytest.mark.parametrize(
    "arguments",
    [
        ["--help"],
        ["eval", "td", EXAMPLES / "td.toml"],
        ["eval", "dq", EXAMPLES / "marketplace.json"],
    ],
)
def test_small_commands_import_nothing_heavy(arguments):
    code = "import sys; from harness.cli import main; sys.exit(main())"
    run = [sys.executable, "-X", "importtime", "-c", code, *arguments]
    log = subprocess.run(run, capture_output=True, text=True, check=True).stderr
    loaded = {line.rpartition("|")[2].strip() for line in log.splitlines()}
    assert not loaded & {"numba", "scipy", "matplotlib", "flint"}
    assert ("numpy" in loaded) == ("eval" in arguments)
