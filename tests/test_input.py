"""Files as people save them give the right answer; a bad one gets a message that names why."""

import json
import tomllib

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from models import EXAMPLES, evaluate, refusal, saved

from harness import InputError, reports
from harness.io import output

TABLES = {
    "plain": b"0.75,0.25\n0.5,0.5",
    "excel": b"\xef\xbb\xbf0.75,0.25,,\r\n0.5,0.5,,\r\n,,,\r\n",
    "decimal commas": b"sep=;\n0,75;0,25\n0,5;0,5\n",
    "quoted commas": b'"0,75","0,25"\n"0,5","0,5"\n',
    "unicode text": "0.75\t0.25\r\n0.5\t0.5\r\n".encode("utf-16"),
    "labels": "from/to,été,hiver\nété,75%,25%\nhiver,1/2,1/2\n".encode("cp1252"),
    "labels in another order": b",b,a\na,0.25,0.75\nb,0.5,0.5\n",
    "labels last, and totals": b"a,b,total,from\n0.75,0.25,1,a\n0.5,0.5,1,b\n",
    "pandas": b",0,1\n0,0.75,0.25\n1,0.5,0.5\n",
    "pandas without index": b"0,1\n0.75,0.25\n0.5,0.5\n",
    "title and notes": b"My chain,\n\na,b\n0.75,0.25\n0.5,0.5\nSource: me\n",
    "savetxt": b"# P\n7.5e-01 2.5e-01\n5.0e-01 5.0e-01\n",
}


@pytest.mark.parametrize("name", TABLES)
def test_csv_matrices(tmp_path, name):
    (path := tmp_path / "P.CSV").write_bytes(TABLES[name])
    assert evaluate("chain", path, "--exact")["stationary_laws"] == [["2/3", "1/3"]]


def test_npz_and_json_match_toml(tmp_path):
    keys = tomllib.loads((EXAMPLES / "mdp.toml").read_text()) | {"P": [[[0.5, 0.5]], [[0, 1]]]}
    np.savez(tmp_path / "m.npz", **keys)
    (tmp_path / "m.json").write_text(json.dumps(keys | {"format": 1}), encoding="utf-8-sig")
    for options in ([], ["--exact"]):
        expected = evaluate("mdp", EXAMPLES / "mdp.toml", *options)
        assert evaluate("mdp", tmp_path / "m.npz", *options) == expected
        assert evaluate("mdp", tmp_path / "m.json", *options) == expected


def test_transitions_are_read_by_their_header(tmp_path):
    rows = [line.split(",") for line in (EXAMPLES / "transitions.csv").read_text().split()[1:]]
    lines = [f"{i};{t};{r},0;{s};{a}" for i, (s, a, r, t) in enumerate(rows)]
    (path := tmp_path / "log.csv").write_text("\n".join(["id;Next State;Reward;s;a", *lines]))
    model = "drl", EXAMPLES / "drl.toml"
    expected = evaluate(*model) | {"unused_columns": ["id"]}
    assert evaluate(*model, "--set", f"transitions={path}") == expected
    np.savetxt(path, np.array(rows, dtype=int)[:, ::-1], header="s_next r a s")
    assert evaluate(*model, "--set", f"transitions={path}") == evaluate(*model)
    path.write_text("s,a,r,s_next\n0,0,1,0\n#DIV/0!,0,0,1\n")
    assert "[1][0] is '#DIV/0!'" in refusal("eval", *model, "--set", f"transitions={path}")
    path.write_text("s,a,r,s_next\n0,0,1,0\n1,0,0,2\n")
    assert "transitions[1][3] is 2" in refusal("eval", *model, "--set", f"transitions={path}")


class Trap:
    def __init__(self, path):
        self.path = path

    def __reduce__(self):
        return open, (self.path, "w")


def test_nothing_is_unpickled(tmp_path):
    np.savez(tmp_path / "m.npz", P=np.array([Trap(str(tmp_path / "sprung"))]))
    assert "cannot read" in refusal("eval", "chain", tmp_path / "m.npz")
    assert not (tmp_path / "sprung").exists()


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("m.json", '{"P": [[1.5, -0.5], [0, 1]]}', "P[0][1] is -0.5"),
        ("m.json", '{"P": [[NaN, 1], [0, 1]]}', "P[0][0] is 'NaN'"),
        ("m.json", '{"P": [[true, 0], [0, 1]]}', "P[0][0] is True"),
        ("m.json", '{"P": [["1/0", 1], [0, 1]]}', "P[0][0] is '1/0'"),
        ("m.json", '{"P": [[1, 1e-400], [0, 1]]}', "P[0][1] is '1e-400'"),
        ("m.json", '{"P": [[1e999999999]]}', "P[0][0] is '1e999999999'"),
        ("m.json", '{"P": [[1, 0], [1]]}', "P[1] has 1 entries; expected 2"),
        ("m.json", '{"P": [{"2": 1}, {"0": 1}]}', "an index of P[0] is 2"),
        ("m.json", '{"P": []}', "expected a list, not empty"),
        ("m.json", '{"p": [[1]]}', "unknown key 'p'; did you mean 'P'?"),
        ("m.json", '{"P": [[1]], "P": [[1]]}', "'P' is given twice"),
        ("m.json", '{"P": [[1]], "format": 2}', "this release reads up to 1"),
        ("m.json", "{}", "'P' is missing"),
        ("m.json", "[[1]]", "named keys"),
        ("m.json", '{"P": [[1]', "line 1"),
        pytest.param("m.json", "[" * 100_000, "cannot read", id="deep"),
        ("m.toml", "P = [[1/2]]", "line 1"),
        ("m.npz", "text", "not a whole .npz"),
        ("m.csv", "", "no numbers"),
        ("m.csv", "0.5,\n0.5,0.5", "P[0][1] is ''"),
        ("m.csv", "0.333,0.333,0.333\n1,0,0\n1,0,0", 'fractions such as "1/3"'),
        ("m.csv", ",a,b\na,1,0\nb,1,0\nTotal,2,0", "4 rows and 3 columns"),
        ("m.xlsx", "", "expected a .json"),
    ],
)
def test_bad_files(tmp_path, name, content, message):
    (tmp_path / name).write_text(content)
    assert message in refusal("eval", "chain", tmp_path / name)


@pytest.mark.parametrize(
    ("kind", "setting", "message"),
    [
        ("mdp", "gamma=1", "gamma is 1;"),
        ("mdp", "gama=0.5", "did you mean 'gamma'"),
        ("mdp", "policy=[0,1]", "policy[1] is 1"),
        ("mdp", "N=2.5", "N is 2.5"),
        ("mdp", "eps", "KEY=VALUE"),
        ("td", "T=1e12", "T is 1e12"),
        ("td", "phi=[0,0]", "linearly dependent"),
        ("td", "alpha=0", "alpha is 0"),
        ("dq", "r0=[1/3,1]", "quote fractions"),
        ("ope", "init_b=[1,1]", "init_b sums to 2"),
        ("drl", "pi_b=[[1,0],[1,0]]", "pi_b never takes that action"),
    ],
)
def test_bad_settings(kind, setting, message):
    assert message in refusal("eval", kind, EXAMPLES / f"{kind}.toml", "--set", setting)


def test_limits(tmp_path):
    assert "limit of 2,000" in refusal("eval", "chain", saved(tmp_path, P=[[1]] * 2001))
    assert "limit of 128" in refusal("eval", "chain", saved(tmp_path, P=[{0: 1}] * 129), "--exact")
    long = "--set", "T=1e7", "--set", "runs=1e6"
    assert "past the limit" in refusal("eval", "td", EXAMPLES / "td.toml", *long)


LEAVES = st.sampled_from([0, 1, -1, 2, "1/2", "1e50", "1e-300", "x", "", None, True, {}])


@pytest.mark.parametrize("kind", ["mdp", "dq", "td", "ope", "drl"])
@settings(max_examples=150, derandomize=True, deadline=None, database=None)
@given(data=st.data())
def test_any_one_change_gives_a_report_or_an_input_error(kind, data):
    holder = keys = tomllib.loads((EXAMPLES / f"{kind}.toml").read_text())
    if kind == "drl":
        keys["transitions"] = [[s, a, s, a] for s in (0, 1) for a in (0, 1)]
        keys |= {"terminal_states": [], "reward_range": [0, 1], "columns": {}, "level": 0.9}
    place = data.draw(st.sampled_from(sorted(keys)))
    while isinstance(holder[place], list) and holder[place] and data.draw(st.booleans()):
        holder, place = holder[place], data.draw(st.integers(0, len(holder[place]) - 1))
    holder[place] = data.draw(LEAVES | st.recursive(LEAVES, lambda x: st.lists(x, max_size=2)))
    try:
        printed = output.as_json(reports.evaluate(kind, keys, exact=data.draw(st.booleans())))
    except InputError:
        return
    assert "nan" not in printed.lower() and "Infinity" not in printed
