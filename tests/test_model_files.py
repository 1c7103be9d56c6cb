"""Labels, rounded rows, array files, Gymnasium's environments, and digits that rounding spoils."""

from pathlib import Path

import numpy as np
import pytest
from models import close, command, evaluate, refusal, saved
from scipy import io, sparse

TABLES = Path(__file__).parent / "data/tables"


@pytest.mark.parametrize("name", ["no-corner-cell.txt", "label-case.csv"])
def test_labels_are_matched(name):
    result = evaluate("chain", TABLES / name, "--exact")
    assert (result["state_names"], result["stationary_laws"]) == (["a", "b"], [["5/6", "1/6"]])


@pytest.mark.parametrize(
    "content",
    [
        "     b    a\na  0.1  0.9\nb  0.5  0.5\n",
        "     [,2] [,1]\n[1,] 0.1 0.9\n[2,] 0.5 0.5\n",
        '"2","1"\n"1",0.1,0.9\n"2",0.5,0.5\n',
        ",to b,to a\nfrom a,0.1,0.9\nfrom b,0.5,0.5\n",
        ",a,A\nA,0.1,0.9\na,0.5,0.5\n",
        "state,t,s\ns,0.1,0.9\nt,0.5,0.5\n",
        ",a,b\n0,0.9,0.1\n1,0.5,0.5\n",
        "s,r\n0.9,0.1\n0.5,0.5\n",
    ],
)
def test_labels_as_programs_print_them(tmp_path, content):
    (path := tmp_path / "P.txt").write_text(content)
    assert evaluate("chain", path, "--exact")["stationary_laws"] == [["5/6", "1/6"]]


def test_labels_that_do_not_match_are_named(tmp_path):
    message = refusal("eval", "chain", TABLES / "labels-differ.csv")
    assert "'ad' has a row but no column; 'paid' has a column but no row" in message
    assert "'paid' has a column but no row" in refusal(
        "eval", "chain", TABLES / "state-seen-last.csv"
    )
    for content in (",1,2\n0,0,1\n1,1,0", ",a,a\na,0,1\na,1,0", ",1,a\na,0,1\nb,1,0"):
        (path := tmp_path / "P.csv").write_text(content)
        assert "labels" in refusal("eval", "chain", path)


def test_rounded_rows_are_normalised_on_request(tmp_path):
    message = refusal("eval", "chain", TABLES / "rounded.csv")
    assert "look rounded" in message and "--normalise" in message
    for options in ([], ["--exact"]):
        result = evaluate("chain", TABLES / "rounded.csv", "--normalise", *options)
        assert close(result["stationary_laws"], [[0, 0, 0, 1]]) and "divided" in result["notes"][-1]
    thirds = saved(tmp_path, P=[[0.33] * 3] * 3)
    assert close(evaluate("chain", thirds, "--normalise")["stationary_laws"], [[1 / 3] * 3])
    assert "sums to 0.9" in refusal("eval", "chain", saved(tmp_path, P=[[0.9]]), "--normalise")


@pytest.mark.parametrize("opening", ["", "state\n", "Pages visited\n\n"])
def test_a_chain_is_counted_from_a_path(tmp_path, opening):
    (path := tmp_path / "path.csv").write_text(opening + (TABLES / "sequence.csv").read_text())
    result = evaluate("chain", path, "--exact")
    assert result["state_names"] == ["ad", "home", "cart", "paid"]
    assert close(result["P"], [[0, 1, 0, 0], [0, 0.5, 0.5, 0], [0, 0.75, 0, 0.25], [0, 0, 0, 1]])
    assert "never leaves 'paid'" in result["notes"][0]


def test_rounding_puts_no_true_value_above_its_bound(tmp_path):
    rows = evaluate("dq", TABLES / "dq-equal-arms.json")["bounds"]
    rng = np.random.default_rng(0)
    for n in (3, 40):  # One that is computed again exactly, and one that is too large for that.
        P, r = rng.dirichlet(np.ones(n), n), rng.random(n)
        rows += evaluate("dq", saved(tmp_path, P0=P, P1=P, r0=r, r1=r + 0.2))["bounds"]
        flat = saved(tmp_path, P=P[:, None], r=[[0.7]] * n, gamma=0.9, policy=[0] * n)
        rows += (result := evaluate("mdp", flat))["bounds"]
        assert not any(result["variance"])
    assert len(rows) == 17 and all(row["true"] == 0 <= row["bound"] for row in rows)


def test_rounding_prints_no_wrong_digits(tmp_path):
    assert "D       3.44181e-08\n" in command("eval", "dq", TABLES / "dq-digits.json")[1]
    r = [[0.1 + 3e-13], [-0.1]] * 20
    P = [[{2: 0.5, 3: 0.5}]] * 2 + [[{s: 1}] for s in range(2, 40)]
    result = evaluate("mdp", saved(tmp_path, P=P, r=[[0]] * 2 + r[2:], gamma=0.5))
    assert f"{result['V'][0]:.6g}" == "1.5e-13" and "left out" in result["notes"][-1]


def test_array_files(tmp_path):
    P = np.array([[0.9, 0.1], [0.5, 0.5]])
    np.save(tmp_path / "P.npy", P)
    io.mmwrite(tmp_path / "dense.mtx", P)
    io.mmwrite(tmp_path / "P.mtx", sparse.coo_array(P))
    sparse.save_npz(tmp_path / "P.npz", sparse.csc_array(P))
    np.save(tmp_path / "r.npy", [1, 0])
    for name in ("P.npy", "dense.mtx", "P.mtx", "P.npz"):
        assert evaluate("chain", tmp_path / name, "--exact")["stationary_laws"] == [["5/6", "1/6"]]
        assert evaluate("dq", saved(tmp_path, P0=name, P1=name, r0=[0, 0], r1="r.npy"))["D"] > 0.8
        (broken := tmp_path / f"cut{name}").write_bytes((tmp_path / name).read_bytes()[:-12])
        assert refusal("eval", "chain", broken)
    result = evaluate("mdp", saved(tmp_path, P="P.npz", r="r.npy", gamma=0.5), "--exact")
    assert result["V"] == ["15/8", "5/8"]
    np.save(tmp_path / "P.npy", np.array([{}]))
    assert "cannot read" in refusal("eval", "chain", tmp_path / "P.npy")


def test_gymnasium_terminal_states_initial_law_time_limit_and_arguments():
    cliff = evaluate("mdp", "gym:CliffWalking-v1", "--set", "gamma=0.9")
    assert cliff["V"][47] == cliff["V_optimal"][47] == 0 and cliff["J"] == cliff["V"][36]
    lake = "mdp", "gym:FrozenLake-v1", "--set", "gamma=0.9"
    result = evaluate(*lake, "--env", "is_slippery=False", "--env", "map_name=8x8")
    assert close(result["J_optimal"], 0.9**13) and "after 100 steps" in result["notes"][0]
    assert "slipery" in refusal("eval", *lake, "--env", "slipery=false")
