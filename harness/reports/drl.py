"""A target policy's value, estimated from a log."""

from typing import Any

import numpy as np

from harness import drl
from harness.arithmetic import Array
from harness.errors import InputError
from harness.estimation import behaviour
from harness.io import limits, logs
from harness.io.fields import Fields, entries, is_list, label
from harness.io.output import Report
from harness.reports import interval_options

KEYS = (
    *("transitions", "columns", "gamma", "pi_e", "pi_b", "init_e"),
    *("terminal_states", "reward_range", "level", "seed"),
)

_NOTES = [
    "rho is (1 - gamma) times the return, the expected discounted sum of rewards.",
    "Report interval. wald_interval is the one that Lean's drl.wald covers: in the limit, for "
    "independent rows and a known pi_b.",
]


def _by_state(fields: Fields, key: str) -> dict[str, Any]:
    """A policy's entry for each state. A list numbers the states."""
    if not isinstance(policy := fields[key], dict):
        policy = dict(enumerate(entries(key, policy)))
    named = {label(state): entry for state, entry in policy.items()}
    if not named or len(named) < len(policy):
        raise InputError(f"{key} must give each state once")
    return named


def _places(names: list[str]) -> dict[str, int]:
    return {name: i for i, name in enumerate(names)}


def _policy(
    fields: Fields, key: str, states: list[str], actions: list[str], terminal: list[str]
) -> Array:
    """A policy as a matrix. It may leave out the terminal states."""
    given, places = _by_state(fields, key), _places(actions)
    for state in sorted(set(states).symmetric_difference(given).difference(terminal)):
        raise InputError(f"only one of pi_e and pi_b has the state {state!r}")
    uniform = [f"1/{len(actions)}"] * len(actions)
    return np.array([fields.law(f"{key}[{s}]", given.get(s, uniform), places) for s in states])


def _read(fields: Fields, terminal: list[str]) -> logs.Log:
    """The log, with the states of `pi_e`, and the actions of the policies and of the log."""
    states = list(dict.fromkeys([*_by_state(fields, "pi_e"), *terminal]))
    most = fields.most_states if fields.exact else limits.LOG_STATES
    limits.at_most("the number of states in pi_e", len(states), most)
    rows = [
        row for key in ("pi_e", "pi_b") if key in fields for row in _by_state(fields, key).values()
    ]
    width = next((len(row) for row in rows if is_list(row)), None)
    log = logs.read(
        fields["transitions"],
        fields.get("columns"),
        states=states,
        actions=None if width is None else list(map(str, range(width))),
        exact=fields.exact,
    )
    if width is None:
        named = [label(a) for row in rows for a in (row if isinstance(row, dict) else [row])]
        actions = logs.in_order(named + log.actions)
        places = np.array([*map(_places(actions).get, log.actions)])
        log = log._replace(a=places[log.a], actions=actions)
    limits.at_most("states x actions", len(states) * len(log.actions), limits.ENTRIES)
    return log


def _behaviour(fields: Fields, log: logs.Log, terminal: list[str]) -> tuple[Array, str]:
    """The behaviour policy, and where the estimate takes it from."""
    if "pi_b" not in fields:
        counts = behaviour.count(log.s, log.a, (len(log.states), len(log.actions)))
        source = "counted from the log" if log.propensities is None else "the propensities"
        return behaviour.counted(fields.convert(counts)), source
    pi_b = _policy(fields, "pi_b", log.states, log.actions, terminal)
    if log.propensities is not None:
        stated, logged = pi_b[log.s, log.a].astype(float), log.propensities.astype(float)
        if (differs := np.abs(stated - logged) > behaviour.AGREEMENT).any():
            i = differs.argmax()
            raise InputError(
                f"pi_b contradicts the column of propensities in {differs.sum():,} rows: for state "
                f"{log.states[log.s[i]]} with action {log.actions[log.a[i]]} it says "
                f"{stated[i]:.3g}, and the column {logged[i]:.3g}; leave out pi_b to use the column"
            )
    return pi_b, "pi_b" if log.propensities is None else "the propensities"


def report(fields: Fields) -> Report:
    """Estimate a target policy's value."""
    terminal = list(map(label, entries("terminal_states", fields.get("terminal_states", []))))
    log, gamma, options = _read(fields, terminal), fields.scalar("gamma"), interval_options(fields)
    pi_e = _policy(fields, "pi_e", log.states, log.actions, terminal)
    pi_b, source = _behaviour(fields, log, terminal)
    places = _places(log.states)
    target = drl.Target(gamma, pi_e, pi_b, fields.law("init_e", fields["init_e"], places))
    result = target.estimate(
        drl.Transitions(*log.steps),
        seed=fields.seed(),
        groups=log.groups,
        propensities=log.propensities,
        terminal_states=[places[state] for state in terminal],
        may_end=log.may_end,
        name=lambda s, a: f"state {log.states[s]} with action {log.actions[a]}",
        **options,
    )
    ends = [log.states[s] for s in result.terminal_states]
    notes = _NOTES + log.notes
    if marked := [state for state in ends if state not in terminal]:
        notes.append(
            f"Taken as terminal: {', '.join(marked)}. The log stops there, but for a few "
            "self-loops that pay 0."
        )
    has_rows = np.bincount(log.s, minlength=len(log.states)) > 0
    return {
        "transitions": len(log.s),
        "rho": result.rho,
        "standard_error": result.standard_error,
        "interval": result.interval,
        "return": result.rho / (1 - gamma),
        "return_interval": [end / float(1 - gamma) for end in result.interval],
        "level": options["level"],
        "reward_range": result.reward_range,
        "unseen_occupancy": result.unseen_occupancy,
        "cross_fitted": result.cross_fitted,
        "variance": result.variance,
        "wald_interval": result.wald_interval,
        "behaviour": source,
        "grouped_by": log.grouped_by,
        "state_names": log.states,
        "action_names": log.actions,
        "terminal_states": ends,
        "v": [float(v) if known else None for v, known in zip(result.v, has_rows, strict=True)],
        "unused_columns": log.unused,
        "notes": notes,
    }
