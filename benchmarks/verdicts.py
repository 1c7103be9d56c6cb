"""Verdicts on statements that were written without sight of the hunt.

Each round in `unseen/` has 40 statements, model-labelled as true or false. A verdict is right if it
is `held` for a true one or `refuted` for a false one. No test or tuning may use the last round.
"""

import csv
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from harness.commands.hunt import SECONDS
from harness.hunt import targets
from harness.hunt.hunt import Verdict, hunt
from harness.hunt.statements.goals import Statement

ROUNDS = sorted(Path(__file__).with_name("unseen").glob("Round*.lean"))


def labelled(file: Path) -> list[tuple[Statement, bool]]:
    """The statements of a round, each with whether it is labelled true."""
    with file.with_suffix(".tsv").open(encoding="utf-8") as table:
        labels = {row["name"]: row["truth"] for row in csv.DictReader(table, delimiter="\t")}
    statements = [found.statement for found in targets.find([f"{file}:{name}" for name in labels])]
    return [(statement, labels[statement.name] == "true") for statement in statements]


def rows() -> Iterator[dict[str, Any]]:
    """For each round, the counts of right, inconclusive and wrong verdicts."""
    for file in ROUNDS:
        counts = {"right": 0, "inconclusive": 0, "wrong": 0}
        for statement, is_true in labelled(file):
            verdict = hunt(statement, seconds=SECONDS, simplify=False).verdict
            if verdict is Verdict.INCONCLUSIVE:
                counts["inconclusive"] += 1
            else:
                counts["right" if (verdict is Verdict.HELD) == is_true else "wrong"] += 1
        yield {"round": file.stem} | counts
