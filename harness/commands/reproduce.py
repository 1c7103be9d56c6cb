"""Run an experiment: print its table and save its plot."""

import argparse
import importlib
from pathlib import Path

from harness.errors import InputError

EXPERIMENTS = (
    "horizon",
    "riverswim",
    "regret",
    "bonus",
    "dq",
    "td",
    "plugin",
    "drl",
    "coverage",
    "generative",
    "offline",
    "linear",
    "policy",
)
_FORMATS = (".png", ".svg", ".pdf")


def configure(parser: argparse.ArgumentParser) -> None:
    """Add the command's options."""
    parser.add_argument("name", choices=EXPERIMENTS, metavar="NAME", help=", ".join(EXPERIMENTS))
    parser.add_argument("--seed", type=int, default=0, help="the seed (default 0)")
    parser.add_argument(
        "--plot", type=Path, metavar="FILE", help="a .png, .svg or .pdf file (default NAME.png)"
    )


def run(args: argparse.Namespace) -> int:
    """Run the experiment."""
    from harness import experiments
    from harness.io import output

    path = args.plot or Path(f"{args.name}.png")
    if path.suffix.lower() not in _FORMATS or not path.parent.is_dir():
        raise InputError(f"--plot is {path}; expected a .png, .svg or .pdf in a folder that exists")
    output.check_target(path)
    if args.seed < 0:
        raise InputError(f"--seed is {args.seed}; a seed cannot be negative")
    experiment = importlib.import_module(f"{experiments.__name__}.{args.name}")
    report = {"experiment": args.name, "seed": args.seed, "plot": str(path)}
    report |= experiment.run(args.seed)
    printed = output.as_json(report) if args.json else output.as_text(report)
    output.write(path, experiment.PLOT.render(report["rows"], path.suffix[1:].lower()))
    print(printed)
    return 0
