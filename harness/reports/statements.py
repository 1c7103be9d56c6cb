"""The bounds and sample sizes of a report, from the statements in the shipped catalogue."""

import json
import math
import sys
from collections.abc import Callable, Iterator, Mapping
from functools import cache
from typing import Any, NamedTuple

from harness.arithmetic import Array, is_ball, minimum
from harness.io.output import Report
from harness.lean import catalogue
from harness.lean.tree import Tree
from harness.reports.terms import Terms

#: What holds of every model that a report has read: its laws were checked, or solved for.
_CHECKED = dict.fromkeys(("IsDist", "IsStochastic", "IsStationary", "MDP.IsKernel"), True)
#: A sample size is searched for to this many bits, which is all that floats and balls can tell.
_SIZE_BITS = sys.float_info.mant_dig


class _Hypothesis(NamedTuple):
    """A hypothesis, or a field of one, as in `h.fixed`. `text` is how Lean prints the whole."""

    name: str
    text: str
    node: int


class _Inequality(NamedTuple):
    """A conjunct of a conclusion as Lean prints it, with its larger side and its hypotheses."""

    text: str
    bound: int
    hypotheses: tuple[_Hypothesis, ...]


@cache
def _catalogue() -> bytes:
    return catalogue.SHIPPED.read_bytes()


@cache
def _tree(id_: str) -> Tree:
    """The statement of a proved result. Only its own line of the catalogue is parsed."""
    lines = _catalogue()
    at = lines.index(f'"id":"{id_}"'.encode())
    line = lines[lines.rindex(b"\n", 0, at) : lines.index(b"\n", at)]
    result: catalogue.Result = json.loads(line.removesuffix(b","))
    if not result["proved"]:
        raise LookupError(f"{id_} is not proved")
    return result["tree"]


def _inequalities(tree: Tree, i: int, assumed: tuple[_Hypothesis, ...]) -> Iterator[_Inequality]:
    """The conjuncts `a ≤ b` that the node `i` claims, under the hypotheses `assumed` so far."""
    op, children, *data = tree["nodes"][i]
    if op == "implies":
        assumed += (_Hypothesis(data[0]["name"], data[0]["type"], children[0]),)
    elif op == "field":
        assumed += (_Hypothesis(data[0], "", children[0]),)
    if op == "text" and (relation := tree["nodes"][children[0]])[0] == "LE.le":
        yield _Inequality(data[0]["text"], relation[1][1], assumed)
    elif op in ("and", "text", "forall", "implies", "field"):
        for child in children if op == "and" else children[-1:]:
            yield from _inequalities(tree, child, assumed)


def _ceiling(x: Any) -> int | float:
    """The least whole number, at least 1, that is certainly not below `x`; or infinity."""
    if isinstance(x, float) and not math.isfinite(x):
        return math.inf
    return max(1, int(x.upper().ceil().fmpq() if is_ball(x) else math.ceil(x)))


def _least(suffices: Callable[[int], bool], most: float) -> int | float:
    """The first whole number from 1 on that suffices, by bisection; infinite if past `most`."""
    low, high = 0, 1
    while not suffices(high):
        if high >= most:
            return math.inf
        low, high = high, int(min(2 * high * high, most))
    while high - low > max(1, high >> _SIZE_BITS):
        middle = math.isqrt(low * high) if high > 4 * low else (low + high) // 2
        low, high = (low, middle) if suffices(middle) else (middle, high)
    return high


class Bounds:
    """The table of bounds on one model, and the notes on those that do not apply.

    `known` is as for `Terms`, and may also settle a hypothesis by its name. `wording` says in the
    terms of a model file what a hypothesis asks. Each method takes the `id_` of a result, and
    values that are known for that result alone.
    """

    def __init__(
        self, exact: bool, known: Mapping[str, Any], wording: Mapping[str, str] | None = None
    ) -> None:
        self._exact, self._known, self._wording = exact, {**_CHECKED, **known}, wording or {}
        self.rows: list[dict[str, Any]] = []
        #: Each hypothesis that failed, with the results that need it.
        self._unmet: dict[str, list[str]] = {}

    def add(self, id_: str, left: str, quantity: str, true: Array | float, **known: Any) -> None:
        """Add the row for `quantity`, whose value is `true`, if the hypotheses hold.

        Lean prints the inequality starting with `left`. Of several such, the least bound is taken.
        """
        terms, bound = self._terms(id_, known), None
        for inequality in self._applying(id_, left, terms):
            value = terms.number(inequality.bound)
            bound = value if bound is None else minimum(bound, value)
        if bound is not None:
            self.rows.append({"id": id_, "quantity": quantity, "true": true, "bound": bound})

    def size_assumed(self, id_: str, **hypotheses: str) -> int | float | None:
        """The least sample size that a result assumes, or `None` if another hypothesis fails.

        Each keyword is a whole variable `x`, with the name of the hypothesis `… ≤ x`. They are
        given their least values in turn, and the last is the sample size.
        """
        (inequality,) = self._claims(id_, "")
        nodes, sizes = {h.name: h.node for h in inequality.hypotheses}, dict[str, Any]()
        for variable, name in hypotheses.items():
            threshold = _tree(id_)["nodes"][nodes[name]][1][0]
            size = sizes[variable] = _ceiling(self._terms(id_, sizes).number(threshold))
        terms = self._terms(id_, sizes)
        return size if self._applying(id_, "", terms, met=tuple(hypotheses.values())) else None

    def size_reaching(self, id_: str, variable: str, limit: Array) -> int | float | None:
        """The least `variable` that brings a decreasing bound down to `limit`, or `None` if a
        hypothesis fails."""
        (inequality,) = self._claims(id_, "")
        if not self._applying(id_, "", self._terms(id_, {variable: 1})):
            return None
        return _least(
            lambda size: self._terms(id_, {variable: size}).number(inequality.bound) <= limit,
            math.inf if self._exact else sys.float_info.max,
        )

    def notes(self) -> list[str]:
        """A sentence for each hypothesis that failed."""
        return [
            f"No bound applies from {', '.join(dict.fromkeys(ids))}: {hypothesis} fails."
            for hypothesis, ids in self._unmet.items()
        ]

    def report(self) -> Report:
        """The keys `bounds` and `notes`."""
        return {"bounds": self.rows, "notes": self.notes()}

    def _terms(self, id_: str, known: Mapping[str, Any]) -> Terms:
        return Terms(_tree(id_), {**self._known, **known}, self._exact)

    def _claims(self, id_: str, left: str) -> list[_Inequality]:
        stated = _inequalities(_tree(id_), _tree(id_)["root"], ())
        if not (claims := [claim for claim in stated if claim.text.startswith(left)]):
            raise LookupError(f"{id_} states no bound on {left}")
        return claims

    def _applying(
        self, id_: str, left: str, terms: Terms, met: tuple[str, ...] = ()
    ) -> list[_Inequality]:
        """The inequalities whose hypotheses hold. If there is none, the failures are noted."""
        claims = self._claims(id_, left)
        assumed = dict.fromkeys(h for claim in claims for h in claim.hypotheses)
        failures = {h: self._failures(_tree(id_), h, terms) for h in assumed if h.name not in met}
        applying = [claim for claim in claims if not any(map(failures.get, claim.hypotheses))]
        if not applying:
            for hypothesis in (part for parts in failures.values() for part in parts):
                self._unmet.setdefault(hypothesis, []).append(id_)
        return applying

    def _failures(self, tree: Tree, hypothesis: _Hypothesis, terms: Terms) -> list[str]:
        """The parts of a hypothesis that fail, in words."""
        name, text, node = hypothesis
        op, children, *data = tree["nodes"][node]
        if name not in self._known and op == "and" and data and not terms.is_supplied(node):
            fields = zip(data[0], children, strict=True)
            parts = (_Hypothesis(f"{name}.{field}", "", child) for field, child in fields)
            return [failure for part in parts for failure in self._failures(tree, part, terms)]
        holds = self._known[name] if name in self._known else terms.holds(node)
        return [] if holds else [self._wording.get(name, text or f"the hypothesis {name}")]
