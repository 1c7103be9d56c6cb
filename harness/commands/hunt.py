"""Hunt for a counterexample to statements.

A TARGET is a result's id; a Lean file or a folder, for every `sorry` in it; File.lean:name or
File.lean:LINE; or file.py:name. A counterexample is shrunk to few states and small fractions, and
confirmed in exact arithmetic. The exit status is 1 if a statement is refuted, else 2 if a hunt is
inconclusive, and 0 if all held.
"""

import argparse
import math
import sys
from dataclasses import replace
from fractions import Fraction
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any

from harness.cores import cores
from harness.errors import InputError

if TYPE_CHECKING:
    from harness.hunt.outcome import Outcome
    from harness.hunt.targets import Found

SECONDS = 5
#: The exit status after Ctrl-C, as a shell reports it.
INTERRUPTED = 130


def configure_budget(parser: argparse.ArgumentParser, seconds: float) -> None:
    """Add the options that `hunt` and `probe` share."""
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


def exit_status(outcome: "Outcome") -> int:
    """That of one hunt. Why it is inconclusive goes to a log of errors too, if there is one."""
    if outcome.cause and not (sys.stdout.isatty() and sys.stderr.isatty()):
        print(f"formal-rl: {outcome.statement.name}: {outcome.cause}", file=sys.stderr)
    return INTERRUPTED if outcome.interrupted and outcome.cause else outcome.verdict.exit_status


def configure(parser: argparse.ArgumentParser) -> None:
    """Add the command's options."""
    parser.add_argument(
        "targets",
        nargs="+",
        metavar="TARGET",
        help="an id, a Lean file or folder, File.lean:name, File.lean:LINE or file.py:name",
    )
    configure_budget(parser, SECONDS)
    parser.add_argument("--scale", default="1", help="multiply the right side by this number")
    parser.add_argument(
        "--best-constant",
        action="store_true",
        help="also find the best factor for the right side, and whether it keeps growing",
    )
    parser.add_argument("--save", type=Path, metavar="FILE", help="write the model as JSON")
    parser.add_argument(
        "--certificate", type=Path, metavar="FILE", help="write a Lean proof that it is false"
    )
    parser.add_argument("--workers", type=int, default=cores(), help="processes for a long hunt")
    parser.add_argument("--dask", metavar="ADDRESS", help="run a long hunt on this Dask scheduler")


def _hunt(args: argparse.Namespace, found: "Found", scale: Fraction) -> "Outcome":
    from tqdm import tqdm

    from harness.hunt import workers
    from harness.hunt.hunt import Pool, best_constant, hunt

    limits, pool = budget(args), None
    if args.dask or args.workers > 1:
        opener: Pool = partial(workers.processes, args.workers)
        pool = partial(workers.cluster, args.dask) if args.dask else opener
    options: dict[str, Any] = {"unit": " models", "delay": 1, "leave": False, "disable": None}
    with tqdm(desc=found.statement.name, total=args.evaluations, **options) as bar:

        def progress(evaluations: int, ratio: float) -> None:
            bar.set_postfix_str(f"largest ratio {ratio:.4g}" * (ratio > -1), refresh=False)
            bar.update(evaluations - bar.n)

        outcome = hunt(found.statement, **limits, scale=scale, pool=pool, progress=progress)
    if args.best_constant and not (outcome.constant or outcome.interrupted):
        return replace(outcome, constant=best_constant(found.statement, **limits))
    return outcome


def _one(args: argparse.Namespace, found: "Found", scale: Fraction, as_list: bool) -> int:
    from harness.hunt import certificate, report
    from harness.io import output

    certifier = args.certificate and certificate.Certifier.of(found)
    outcome = _hunt(args, found, scale)
    facts = report.report(outcome) | {"file": found.file and str(found.file)}
    print(
        _as_json([facts])
        if as_list and args.json
        else output.as_json(facts)
        if args.json
        else report.text(outcome),
        flush=True,
    )
    if args.save and outcome.witness:
        from harness.reports.saved import saved

        kind, model = saved(outcome.witness)
        output.write(args.save, output.as_json(model).encode() + b"\n")
        advice = f"; see formal-rl eval {kind} {args.save} --exact" if kind else ""
        print(f"Saved the model{advice}", file=sys.stderr)
    if certifier and outcome.counterexample:
        name = certifier.write(args.certificate, outcome.statement, outcome.counterexample, scale)
        print(f"Lean checked the theorem {name} in {args.certificate}", file=sys.stderr)
    return exit_status(outcome)


def _as_json(reports: list[dict[str, Any]]) -> str:
    from harness.io import output

    return "[" + ", ".join(map(output.as_json, reports)) + "]"


def _several(args: argparse.Namespace, found: list["Found"], scale: Fraction) -> int:
    """Hunt each statement, show those that did not hold, and end with a table of all."""
    from harness.hunt import report
    from harness.hunt.outcome import Outcome
    from harness.hunt.verdict import Verdict
    from harness.io import output

    outcomes: list[Outcome] = []
    for item in found:
        is_stopped = bool(outcomes) and outcomes[-1].interrupted
        outcomes.append(
            Outcome(item.statement, [], True) if is_stopped else _hunt(args, item, scale)
        )
        is_news = outcomes[-1].verdict is not Verdict.HELD or outcomes[-1].constant
        if is_news and not (args.json or is_stopped):
            print(
                f"{_place(item)}: " * bool(item.file) + report.text(outcomes[-1]),
                end="\n\n",
                flush=True,
            )
    pairs, verdicts = list(zip(found, outcomes, strict=True)), [o.verdict for o in outcomes]
    if args.json:
        print(_as_json([report.report(o) | {"file": f.file and str(f.file)} for f, o in pairs]))
    elif found:
        rows = [
            {"statement": f.statement.name, "at": _place(f), "verdict": str(o.verdict)}
            for f, o in pairs
        ]
        counts = ", ".join(f"{verdicts.count(verdict)} {verdict}" for verdict in Verdict)
        print(f"{output.table(rows)}\n\n{counts}.")
    else:
        print(f"There is no `sorry` in {', '.join(args.targets)}, so there is nothing to hunt.")
    verdict = Verdict.of_all(verdicts)
    return (
        INTERRUPTED
        if verdict is not Verdict.REFUTED and any(o.interrupted for o in outcomes)
        else verdict.exit_status
    )


def _place(found: "Found") -> str:
    line = f":{found.statement.line}" if found.statement.line else ""
    return f"{found.file}{line}" if found.file else found.module or ""


def _check_outputs(args: argparse.Namespace) -> None:
    """Refuse at once to replace an input, or one output by the other."""
    from harness.hunt.targets import Target
    from harness.io import output

    paths = [target.path for target in map(Target.of, args.targets) if target.path]
    inputs = [
        file for path in paths for file in (path.rglob("*.lean") if path.is_dir() else [path])
    ]
    for path in filter(None, (args.save, args.certificate)):
        output.check_target(path, inputs)
    if args.save and args.certificate and args.save.resolve() == args.certificate.resolve():
        raise InputError("--save and --certificate need two different files")
    if args.save and args.save.suffix in (".lean", ".py") and args.save.exists():
        raise InputError(f"--save writes JSON, which would replace the source in {args.save}")


def run(args: argparse.Namespace) -> int:
    """Hunt, and print the outcome."""
    from harness.hunt import targets
    from harness.io import fields

    scale = fields.number("--scale", args.scale)
    budget(args)
    if args.workers < 1:
        raise InputError("--workers must be positive")
    _check_outputs(args)
    if args.certificate and any(".py:" in target for target in args.targets):
        raise InputError("a certificate needs a statement in Lean, and this one is not")
    found = targets.find(args.targets)
    as_list = len(args.targets) > 1 or targets.Target.of(args.targets[0]).name is None
    if len(found) == 1 and (not as_list or args.save or args.certificate):
        return _one(args, found[0], scale, as_list)
    if args.save or args.certificate:
        raise InputError(f"--save and --certificate take one statement, and here are {len(found)}")
    return _several(args, found, scale)
