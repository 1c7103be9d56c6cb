"""Drop each hypothesis of a statement in turn and hunt: which are needed, and how tight it is.

A hypothesis is needed if there is a counterexample without it. Finding none does not show that it
is idle. The exit status is that of `hunt` on the whole statement.
"""

import argparse
from dataclasses import replace
from typing import Any

from harness.commands.hunt import budget, configure_budget, exit_status

SECONDS = 1


def configure(parser: argparse.ArgumentParser) -> None:
    """Add the command's options."""
    parser.add_argument(
        "target", metavar="TARGET", help="an id, File.lean:name, File.lean:LINE or file.py:name"
    )
    configure_budget(parser, SECONDS)


def run(args: argparse.Namespace) -> int:
    """Hunt once with every hypothesis, and once without each."""
    from tqdm import tqdm

    from harness.hunt import report, targets
    from harness.hunt.hunt import hunt
    from harness.io import output

    limits, statement = budget(args), targets.load(args.target)
    whole = hunt(statement, **limits)
    rows, blocks = [], []
    is_over = whole.counterexample or whole.interrupted or statement.constant
    droppable = {} if is_over else statement.droppable()
    for name, text in tqdm(droppable.items(), leave=False, delay=1, disable=None):
        outcome = hunt(statement.without(name), **limits)
        if outcome.interrupted:
            whole = replace(whole, interrupted=True)
            break
        facts = report.report(outcome)
        keys = ("verdict", "cause", "ratio", "satisfied", "valueless", "model")
        row = {"name": name, "hypothesis": text, "needed": outcome.counterexample is not None}
        rows.append(row | {key: facts[key] for key in keys})
        if outcome.counterexample:
            blocks.append(f"Without {name}:\n{report.case(outcome.counterexample, exact=True)}")
        elif outcome.cause:
            blocks.append(f"Without {name} the hunt is inconclusive: {outcome.cause}")
    if args.json:
        print(output.as_json(report.report(whole) | {"hypotheses": rows}))
        return exit_status(whole)
    print(report.text(whole))
    if rows:
        table = [
            {"without": row["name"], "which is in": row["hypothesis"]}
            | {"found": _finding(row), "ratio": row["ratio"]}
            for row in rows
        ]
        print("", output.table(table), *(f"\n{block}" for block in blocks), sep="\n")
    return exit_status(whole)


def _finding(row: dict[str, Any]) -> str:
    return "needed" if row["needed"] else "not known" if row["cause"] else "no counterexample"
