"""Verdicts on the library's rates, each with one power changed for the better. None should hold."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any

from harness.commands.hunt import SECONDS
from harness.hunt import targets
from harness.hunt.hunt import Verdict, hunt

COPIES = Path(__file__).with_name("BetterPowers.lean")


def rows() -> Iterator[dict[str, Any]]:
    """For each verdict, the copies that get it from a hunt of the default length."""
    statements = [found.statement for found in targets.find([str(COPIES)])]
    verdicts = {x.name: hunt(x, seconds=SECONDS, simplify=False).verdict for x in statements}
    for verdict in Verdict:
        names = [name for name in verdicts if verdicts[name] is verdict]
        yield {"verdict": str(verdict), "count": len(names), "copies": ", ".join(names)}
