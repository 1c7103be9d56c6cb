"""Which results can be hunted, whether a hunt puts each to a real test, and how tight each is."""

import json
from typing import NamedTuple

from harness.hunt.statements.goals import Statement
from harness.lean.catalogue import SHIPPED, Result
from harness.lean.compiled import digest

#: What a short hunt said of each shipped result. `make catalogue` writes it.
TRIALS = SHIPPED.with_name("trials.json")


class Coverage(NamedTuple):
    """`hunted` is `yes`, `partly` or `no`. `not_hunted` has the reasons for what is left out."""

    hunted: str
    not_hunted: list[str]


class Trial(NamedTuple):
    """What a short hunt says of a result."""

    #: `held`, `inconclusive` or `refuted`, as in a hunt; `untried` if none is stored.
    verdict: str
    #: Why it is inconclusive.
    cause: str | None = None


def _key(result: Result) -> str:
    return digest([json.dumps([result["tree"][part] for part in ("root", "nodes")])])


def tested(results: list[Result]) -> dict[str, Trial]:
    """The stored trial of each result, by id. A new or changed statement is `untried`."""
    stored = json.loads(TRIALS.read_bytes())
    return {result["id"]: Trial(*stored.get(_key(result), ["untried"])) for result in results}


def _obstacles(statement: Statement) -> list[str | None]:
    return [goal.obstacle() for goal in statement.goals if goal.variables or not statement.constant]


def coverage(results: list[Result]) -> dict[str, Coverage]:
    """The coverage of each result, by id. Nothing is evaluated."""
    found = {}
    for result in results:
        obstacles = _obstacles(Statement.of(result["tree"]))
        hunted = "no" if all(obstacles) else "partly" if any(obstacles) else "yes"
        found[result["id"]] = Coverage(hunted, list(dict.fromkeys(filter(None, obstacles))))
    for result in results:
        explicit = [id_ for id_ in result["uses"] if id_ in found and found[id_].hunted != "no"]
        hunted, reasons = found[result["id"]]
        if hunted == "no" and explicit and reasons:
            reasons[-1] = (
                f"{reasons[-1].rstrip('.')}; it rests on {', '.join(explicit)}, which can be hunted"
            )
    return found


def tightness(result: Result, evaluations: int = 5_000, seed: int = 0) -> float | None:
    """The largest ratio of the sides in a real test of a short hunt, which repeats exactly.

    It is `None` for a result with no inequality that was put to a real test, and for a refutation.
    """
    from harness.hunt.hunt import hunt

    statement = Statement.of(result["tree"])
    if statement.negates or statement.constant:
        return None
    goals = tuple(goal for goal in statement.goals if goal.is_inequality)
    parts = hunt(Statement(statement.name, goals), evaluations=evaluations, seed=seed).parts
    return max((p.ratio for p in parts if p.evidence.real and p.ratio is not None), default=None)
