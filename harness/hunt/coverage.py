"""Which results can be hunted, and how tight each is."""

from typing import NamedTuple

from harness.hunt.goals import Statement
from harness.hunt.hunt import hunt
from harness.lean.catalogue import Result


class Coverage(NamedTuple):
    """`hunted` is `yes`, `partly` or `no`. `not_hunted` has the reasons for what is left out."""

    hunted: str
    not_hunted: list[str]


def coverage(results: list[Result]) -> dict[str, Coverage]:
    """The coverage of each result, by id. Nothing is evaluated."""
    found = {}
    for result in results:
        obstacles = [goal.obstacle() for goal in Statement.of(result["tree"]).goals]
        hunted = "no" if all(obstacles) else "partly" if any(obstacles) else "yes"
        found[result["id"]] = Coverage(hunted, list(dict.fromkeys(filter(None, obstacles))))
    for result in results:
        explicit = [id_ for id_ in result["uses"] if found[id_].hunted != "no"]
        hunted, reasons = found[result["id"]]
        if hunted == "no" and explicit:
            reasons[-1] += f"; it rests on {', '.join(explicit)}, which can be hunted"
    return found


def tightness(result: Result, evaluations: int = 5_000, seed: int = 0) -> float | None:
    """The largest ratio of left side to right side in a short hunt that repeats exactly.

    It is `None` for a result with no inequality that can be hunted, and for a refutation.
    """
    statement = Statement.of(result["tree"])
    if statement.negates:
        return None
    goals = tuple(goal for goal in statement.goals if goal.is_inequality)
    return hunt(Statement(statement.name, goals), evaluations=evaluations, seed=seed).ratio
