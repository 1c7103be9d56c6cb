"""Which results can be hunted, and whether a hunt puts each to a real test."""

import json
from collections.abc import Collection, Iterator
from concurrent.futures import as_completed
from pathlib import Path
from typing import NamedTuple

from harness.cores import cores
from harness.hunt import workers
from harness.hunt.statements.goals import Statement
from harness.lean.catalogue import SHIPPED, Result, write_rows
from harness.lean.compiled import digest, store

#: What a short hunt said of each shipped result. `make catalogue` writes it.
TRIALS = SHIPPED.with_name("trials.json")
#: The evaluations of that hunt: for each goal, and for a claim that the result says is false.
_EVALUATIONS, _TO_REFUTE = 20_000, 1_000_000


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


UNTRIED = Trial("untried")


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


def remembered_coverage(results: list[Result], file: Path) -> dict[str, Coverage]:
    """`coverage`, kept in `file` until a result or the package's code changes."""
    code = sorted(Path(__file__).parents[1].rglob("*.py"))
    key = digest([json.dumps(results), *(source.read_text(encoding="utf-8") for source in code)])
    saved = json.loads(file.read_bytes()) if file.exists() else {}
    if key not in saved:
        store(file, saved := {key: coverage(results)})
    return {id_: Coverage(*fields) for id_, fields in saved[key].items()}


def _statement_hash(result: Result) -> str:
    """A hash of what a result says. It stays the same if the result only moves in its file."""
    return digest([json.dumps([result["tree"]["root"], result["tree"]["nodes"]], sort_keys=True)])


def tested(results: list[Result]) -> dict[str, Trial]:
    """The stored trial of each result, by id. A new or changed statement is `untried`."""
    stored = {(row["id"], row["statement"]): row for row in json.loads(TRIALS.read_bytes())}
    rows = {r["id"]: stored.get((r["id"], _statement_hash(r))) for r in results}
    return {
        id_: Trial(row["verdict"], row["cause"]) if row else UNTRIED for id_, row in rows.items()
    }


def trial(result: Result) -> Trial:
    """Hunt a result briefly. The seed and the number of evaluations are fixed, so this repeats."""
    from harness.hunt.hunt import hunt

    statement = Statement.of(result["tree"])
    evaluations = _TO_REFUTE if statement.negates else _EVALUATIONS * max(len(statement.goals), 1)
    outcome = hunt(statement, evaluations=evaluations, seed=0, simplify=False)
    if outcome.interrupted:
        raise KeyboardInterrupt
    # A result that says that some claim fails is borne out by a counterexample to that claim.
    if statement.negates and outcome.counterexample:
        return Trial("held")
    return Trial(str(outcome.verdict), outcome.cause)


def update_trials(
    results: list[Result], retry: Collection[str] = ()
) -> Iterator[tuple[str, Trial]]:
    """Hunt the untried results, and those with an id in `retry`, and yield each new trial.

    Each is stored as it ends, so an interrupted run loses little. Trials of other results go.
    A hunt that crashes does not stop the others: its error is raised at the end.
    """
    trials = tested(results)
    due = [r for r in results if trials[r["id"]] == UNTRIED or r["id"] in retry]
    _store(results, trials)
    crashes: dict[str, BaseException] = {}
    with workers.processes(cores()) as (pool, _):
        ids = {pool.submit(trial, result): result["id"] for result in due}
        for future in as_completed(ids):
            id_, error = ids[future], future.exception()
            trials[id_] = UNTRIED if error else future.result()
            _store(results, trials)
            if error:
                crashes[id_] = error
            else:
                yield id_, trials[id_]
    if crashes:
        raise BaseExceptionGroup(f"the hunt crashed on {', '.join(crashes)}", [*crashes.values()])


def _store(results: list[Result], trials: dict[str, Trial]) -> None:
    rows = [
        {"id": r["id"], "statement": _statement_hash(r)} | trials[r["id"]]._asdict()
        for r in results
        if trials[r["id"]] != UNTRIED
    ]
    write_rows(TRIALS, rows)
