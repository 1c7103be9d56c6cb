"""What release 0.2.0 wrote still works.

`formal-rl hunt --certificate --save` of that release wrote the files in `tests/data/released/`.
They are never edited. A saved model's name holds the kind of `eval` that the release advised.
"""

import json
from pathlib import Path

import pytest

from harness.cli import main
from harness.hunt.certificate import check

RELEASED = Path(__file__).parent / "data" / "released"
#: For each saved model, values that release 0.2.0 printed.
PRINTED = {
    "Coupling.chain.json": {"stationary_laws": [["1/3", "2/3"]], "spread": "2/3"},
    "DQBias.dq.json": {"ATE": "1", "D": "0", "kappa": "2"},
    "DRLBias.ope.json": {"rho": "0", "w": ["1"]},
    "Expansion.dq.json": {"ATE": "1", "naive": "1/2", "D": "3/4", "D2": "7/8"},
    "GroupInverse.chain.json": {"group_inverse": [["1", "-1"], ["0", "0"]], "transient": [0]},
    "NormalRate.ope.json": {"rho": "1/2", "EB": "1/4"},
    "TDAverage.td.json": {"value_error_avg": "1", "mse_last": "0", "G": "2"},
    "TotalVariance.mdp.json": {"V": ["2", "2/3"], "variance": ["0", "4/9"]},
}


@pytest.mark.parametrize("file", sorted(RELEASED.glob("*.lean")), ids=lambda file: file.stem)
def test_a_released_certificate_checks(lean, file):
    assert check(lean, file.read_text("utf-8"), ["refutation"]) is None


def test_a_released_certificate_fails_on_another_model(lean):
    text = (RELEASED / "Reversed.lean").read_text("utf-8").replace("x := 1", "x := 0")
    assert "the conclusion holds" in check(lean, text, ["refutation"])


@pytest.mark.parametrize("file", sorted(RELEASED.glob("*.json")), ids=lambda file: file.stem)
def test_a_released_model_opens(file, capsys):
    assert main(["eval", file.suffixes[0][1:], str(file), "--exact", "--json"]) == 0
    assert PRINTED[file.name].items() <= json.loads(capsys.readouterr().out).items()
