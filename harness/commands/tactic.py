"""Serve the Lean tactic `hunt`, which runs this command itself.

It writes the hunt's primitives as a line of JSON, reads a goal's tree, and writes the outcome.
"""

import argparse
import json
import sys
from contextlib import suppress
from dataclasses import replace

from harness.commands.hunt import SECONDS, budget, configure_budget
from harness.errors import InputError


def configure(parser: argparse.ArgumentParser) -> None:
    """Add the command's options."""
    configure_budget(parser, SECONDS)


def run(args: argparse.Namespace) -> int:
    """Hunt the one goal that Lean sends."""
    from harness.hunt import certificate, notions, report
    from harness.hunt.hunt import Verdict, hunt
    from harness.hunt.statements.goals import Statement

    limits = budget(args)
    print(json.dumps(notions.primitives()), flush=True)
    try:
        tree = json.loads(sys.stdin.buffer.readline())
    except ValueError:
        raise InputError("this command is run by the Lean tactic `hunt`") from None
    outcome = hunt(replace(Statement.of(tree), name="the goal", is_sorry=True), **limits)
    proof = None
    if outcome.verdict is Verdict.REFUTED and outcome.counterexample:
        with suppress(InputError):
            proof = certificate.proof(outcome.counterexample)
    print(json.dumps({"verdict": outcome.verdict, "text": report.text(outcome), "proof": proof}))
    return 0
