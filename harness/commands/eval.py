"""Print a model's quantities, and each proved bound beside the true value.

SOURCE is a JSON, TOML or .npz file of keys; a matrix in a CSV, .npy, .mtx or sparse .npz file;
a log in a CSV file, for drl, dq or chain; or gym:NAME for an MDP.
"""

import argparse
import os

KINDS = ("chain", "mdp", "dq", "td", "ope", "drl")


def configure(parser: argparse.ArgumentParser) -> None:
    """Add the command's options."""
    parser.add_argument("kind", choices=KINDS, metavar="KIND", help=", ".join(KINDS))
    parser.add_argument("source", metavar="SOURCE", help="the model")
    parser.add_argument(
        "--set", action="append", default=[], metavar="KEY=VALUE", help="add or replace a key"
    )
    parser.add_argument("--exact", action="store_true", help="compute with rationals")
    parser.add_argument(
        "--normalise",
        "--normalize",
        action="store_true",
        help="divide each distribution that was rounded for print by its sum",
    )
    parser.add_argument(
        "--env", action="append", default=[], metavar="KEY=VALUE", help="an argument of gym:NAME"
    )


def run(args: argparse.Namespace) -> int:
    """Print the report."""
    # On a busy machine, waking threads costs more than a small model does.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    from harness import reports
    from harness.io import output, sources

    keys = sources.model(args.source, args.set, args.env, log=args.kind in ("dq", "drl"))
    report = reports.evaluate(args.kind, keys, exact=args.exact, normalise=args.normalise)
    print(output.as_json(report) if args.json else output.as_text(report))
    return 0
