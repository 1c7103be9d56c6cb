"""Drop each hypothesis of a statement in turn and hunt: which are needed, and how tight it is.

A hypothesis is needed if there is a counterexample without it. Finding none does not show that it
is idle. The exit status is 1 if the statement is false even with all its hypotheses.
"""

import argparse
from typing import Any

from harness.commands.hunt import budget, configure_budget, huntable, require_models

SECONDS = 1


def configure(parser: argparse.ArgumentParser) -> None:
    """Add the command's options."""
    configure_budget(parser, SECONDS)


def run(args: argparse.Namespace) -> int:
    """Hunt once with every hypothesis, and once without each."""
    from tqdm import tqdm

    from harness.hunt import report
    from harness.hunt.hunt import hunt
    from harness.io import output

    limits, statement = budget(args), huntable(args.target)
    whole = hunt(statement, **limits)
    require_models(whole, args.target)
    refuted, interrupted = whole.counterexample is not None, whole.interrupted
    rows, blocks = [], []
    droppable = {} if refuted or interrupted else statement.droppable()
    for name, text in tqdm(droppable.items(), leave=False, delay=1, disable=None):
        outcome = hunt(statement.without(name), **limits)
        if interrupted := outcome.interrupted:
            break
        facts = report.report(outcome)
        found = {key: facts[key] for key in ("ratio", "satisfied", "valueless", "model")}
        rows.append({"name": name, "hypothesis": text, "needed": facts["refuted"], **found})
        if outcome.counterexample:
            blocks.append(f"Without {name}:\n{report.case(outcome.counterexample, exact=True)}")
    if args.json:
        print(
            output.as_json(report.report(whole) | {"hypotheses": rows, "interrupted": interrupted})
        )
        return int(refuted)
    print(report.text(whole))
    if rows:
        table = [
            {"without": row["name"], "which is in": row["hypothesis"]}
            | {"found": _finding(row), "ratio": row["ratio"]}
            for row in rows
        ]
        print("", output.table(table), *(f"\n{block}" for block in blocks), sep="\n")
    return int(refuted)


def _finding(row: dict[str, Any]) -> str:
    if row["needed"]:
        return "needed"
    if row["valueless"]:
        return "not known: some models cannot be evaluated"
    return "no counterexample" if row["satisfied"] else "no model"
