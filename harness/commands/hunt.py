"""Hunt for a counterexample to a statement.

TARGET is a result's id, File.lean:name or file.py:name. A counterexample is shrunk to few states
and small fractions, and confirmed in exact arithmetic. The exit status is 1 if there is one, and 2
if the statement cannot be evaluated or no model met its hypotheses.
"""

import argparse
import math
import os
import sys
from fractions import Fraction
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any

from harness.errors import InputError

if TYPE_CHECKING:
    from harness.hunt.goals import Statement
    from harness.hunt.hunt import Outcome

SECONDS = 5


def configure_budget(parser: argparse.ArgumentParser, seconds: float) -> None:
    """Add the options that `hunt` and `probe` share."""
    parser.add_argument("target", metavar="TARGET", help="an id, File.lean:name or file.py:name")
    parser.add_argument("--seconds", type=float, help=f"the time of a hunt (default {seconds})")
    parser.add_argument(
        "--evaluations", type=int, help="try this many models instead; the hunt repeats exactly"
    )
    parser.add_argument("--seed", type=int, default=0, help="the random seed (default 0)")
    parser.set_defaults(usual_seconds=seconds)


def budget(args: argparse.Namespace) -> dict[str, Any]:
    """The shared options, as arguments of `harness.hunt.hunt.hunt`."""
    for name in ("seconds", "evaluations"):
        if (value := getattr(args, name)) is not None and not value > 0:
            raise InputError(f"--{name} must be positive")
    if args.seed < 0:
        raise InputError("--seed must not be negative")
    seconds = args.seconds or (math.inf if args.evaluations else args.usual_seconds)
    return {"seconds": seconds, "evaluations": args.evaluations or math.inf, "seed": args.seed}


def huntable(target: str) -> "Statement":
    """The statement of a target, if some part of it can be evaluated."""
    from harness.hunt import targets

    statement = targets.load(target)
    if reason := statement.obstacle():
        raise InputError(f"{target} cannot be evaluated: {reason}")
    return statement


def require_models(outcome: "Outcome", target: str) -> None:
    """A hunt that tested nothing is an error, never a pass."""
    if all(reasons := [part.obstacle for part in outcome.parts]):
        raise InputError(f"{target} cannot be evaluated: {reasons[0]}")
    if not any(part.satisfied or part.refuted for part in outcome.parts):
        raise InputError(f"no model met the hypotheses of {target}, so nothing was tested")


def configure(parser: argparse.ArgumentParser) -> None:
    """Add the command's options."""
    configure_budget(parser, SECONDS)
    parser.add_argument("--scale", default="1", help="multiply the right side by this number")
    parser.add_argument("--save", type=Path, metavar="FILE", help="write the model as JSON")
    parser.add_argument(
        "--certificate", type=Path, metavar="FILE", help="write a Lean proof that it is false"
    )
    parser.add_argument(
        "--workers", type=int, default=os.cpu_count() or 1, help="processes for a long hunt"
    )
    parser.add_argument("--dask", metavar="ADDRESS", help="run a long hunt on this Dask scheduler")


def _hunt(args: argparse.Namespace, scale: Fraction) -> "Outcome":
    from tqdm import tqdm

    from harness.hunt import workers
    from harness.hunt.hunt import Pool, hunt

    limits, pool = budget(args), None
    if args.workers < 1:
        raise InputError("--workers must be positive")
    if args.dask or args.workers > 1:
        opener: Pool = partial(workers.processes, args.workers)
        pool = partial(workers.cluster, args.dask) if args.dask else opener
    statement = huntable(args.target)
    with tqdm(total=args.evaluations, unit=" models", delay=1, leave=False, disable=None) as bar:

        def progress(evaluations: int, ratio: float) -> None:
            bar.set_postfix_str(f"largest ratio {ratio:.4g}" * (ratio > -1), refresh=False)
            bar.update(evaluations - bar.n)

        return hunt(statement, **limits, scale=scale, pool=pool, progress=progress)


def run(args: argparse.Namespace) -> int:
    """Hunt, and print the outcome."""
    from harness.hunt import certificate, report
    from harness.io import fields, output

    scale = fields.number("--scale", args.scale)
    certifier = args.certificate and certificate.Certifier.of(args.target, args.certificate)
    outcome = _hunt(args, scale)
    refuted = outcome.counterexample is not None
    require_models(outcome, args.target)
    print(output.as_json(report.report(outcome)) if args.json else report.text(outcome), flush=True)
    if args.save and outcome.witness:
        kind, model = report.saved(outcome.witness)
        output.write(args.save, output.as_json(model).encode() + b"\n")
        advice = f"; see formal-rl eval {kind} {args.save} --exact" if kind else ""
        print(f"Saved the model{advice}", file=sys.stderr)
    if certifier and outcome.counterexample:
        name = certifier.write(args.certificate, outcome.statement, outcome.counterexample, scale)
        print(f"Lean checked the theorem {name} in {args.certificate}", file=sys.stderr)
    if not refuted and outcome.untested and not outcome.interrupted:
        raise InputError(f"no model met the hypotheses of {outcome.untested[0].goal.text}")
    return int(refuted)
