"""Double reinforcement learning (Kallus and Uehara, arXiv:1909.05850v6), on finite spaces.

The estimand `ρ` is the normalized discounted value of the target policy `pi_e` from `init_e`. An
observation `(s, a, r, s')` has `s ~ init_b` and `a ~ pi_b`; then `r` and `s'` are independent. `w`
is the target's discounted visitation over `init_b`, `η = pi_e/pi_b`, and the estimating function is

    ψ(w, q) = (1-γ) init_e·v + w(s) η(s, a) (r + γ v(s') - q(s, a)),  with v(s) = pi_e(s)·q(s).
"""

import math
from collections.abc import Callable, Sequence
from functools import cached_property
from typing import NamedTuple, TypeAlias

import numpy as np

from harness.arithmetic import (
    Array,
    Numbers,
    common,
    divide,
    dot,
    expand,
    floats,
    is_exact,
    largest,
    like,
    maximum,
    sqrt,
    totals,
)
from harness.errors import InputError
from harness.estimation import behaviour, intervals, value
from harness.estimation.behaviour import Namer
from harness.estimation.outcomes import END, Outcomes, checked, group_numbers, summarise, with_end
from harness.mdp import MDP
from harness.numerics import checks
from harness.simulation import Seed, choose

#: The greatest discounted chance of coming to a pair without rows. The interval gains this share
#: of the whole range of values.
_MOST_UNSEEN = 0.1


class Transitions(NamedTuple):
    """Observations, as four arrays of one length. States and actions are numbered from 0.

    After a terminal step `s_next` is `outcomes.END`, which is -1.
    """

    s: Array
    a: Array
    r: Array
    s_next: Array

    def take(self, index: Array) -> "Transitions":
        """Some of the observations."""
        return Transitions(*(np.asarray(column)[index] for column in self))


#: Fits `w` (n) or `q` (n, m) to the observations of one fold.
Learner: TypeAlias = Callable[[Transitions], Array]


class Result(NamedTuple):
    """An estimate of `ρ`.

    `interval` is the one to report. `wald_interval` is that of `drl.wald`: the `cross_fitted` mean
    of `ψ`, give or take `z √(variance/n)`. It holds in the limit, and only for independent rows.
    `unseen_occupancy` is the target's share of time on pairs without rows, and `v` (n) holds the
    states' values in the empirical model.
    """

    rho: Array
    variance: Array
    standard_error: float
    interval: tuple[float, float]
    cross_fitted: Array
    wald_interval: tuple[float, float]
    reward_range: tuple[float, float]
    unseen_occupancy: float
    terminal_states: list[int]
    v: Array


def _folds(size: int, groups: Array | None, seed: Seed | None) -> tuple[Array, Array]:
    """The rows of two folds. Each takes half of the rows, or all the rows of half of the groups."""
    units = size if groups is None else int(groups.max()) + 1
    order = np.arange(units) if seed is None else np.random.default_rng(seed).permutation(units)
    first = np.zeros(units, bool)
    first[order[: units // 2]] = True
    first = first if groups is None else first[groups]
    return np.flatnonzero(first), np.flatnonzero(~first)


class _Sample(NamedTuple):
    """Checked observations, with each one's group and propensity if those are known."""

    data: Transitions
    groups: Array | None
    propensities: Array | None

    def ending_at(self, terminal: Array) -> "_Sample":
        """The sample in which a step into a `terminal` state (n) ends, and none starts from one."""
        if not terminal.any():
            return self
        data, live = self.data, ~terminal[self.data.s]
        if (data.r[~live] != 0).any() or live.sum() < 2:
            raise InputError("the log earns rewards in terminal_states, or hardly leaves them")
        data = data._replace(s_next=np.where(with_end(terminal)[data.s_next], END, data.s_next))
        groups = None if self.groups is None else group_numbers(self.groups[live], live.sum())
        propensities = None if self.propensities is None else self.propensities[live]
        return _Sample(data.take(live), groups, propensities)


class Target:
    """What the estimator knows: `gamma`, the policies (…, n, m), and `init_e` (…, n)."""

    def __init__(self, gamma: Numbers, pi_e: Numbers, pi_b: Numbers, init_e: Numbers) -> None:
        self.gamma, self.pi_e, self.pi_b, self.init_e = common(gamma, pi_e, pi_b, init_e)
        checks.discount(self.gamma)
        if self.pi_e.ndim < 2:
            raise InputError(f"pi_e has shape {self.pi_e.shape}; expected states x actions")
        n, m = self.states, self.actions = self.pi_e.shape[-2:]
        for key, shape in (("pi_e", (n, m)), ("pi_b", (n, m)), ("init_e", (n,))):
            checks.shape(key, getattr(self, key), *shape)
            checks.distributions(key, getattr(self, key))
        #: The action ratio, and 0 for an action that the behaviour policy never takes.
        self.eta = divide(self.pi_e, self.pi_b)

    def psi(
        self,
        w: Numbers,
        q: Numbers,
        s: Array,
        a: Array,
        r: Numbers,
        s_next: Array,
        propensities: Array | None = None,
    ) -> Array:
        """The estimating function at arrays of observations, which have equally many axes.

        `propensities`, the probabilities of the observed actions, take the place of `pi_b`.
        """
        w, q, r, gamma, pi_e, eta, init_e = common(
            w, q, r, self.gamma, self.pi_e, self.eta, self.init_e
        )
        v, axes = dot(pi_e, q), np.ndim(s)
        ratio = eta[..., s, a] if propensities is None else pi_e[..., s, a] / propensities
        residual = r + expand(gamma, axes) * with_end(v)[..., s_next] - q[..., s, a]
        return expand((1 - gamma) * dot(init_e, v), axes) + w[..., s] * ratio * residual

    def _fold_scores(
        self, w: Array, q: Array, held_out: Transitions, propensities: Array | None = None
    ) -> Array:
        w, q = common(w, q)
        for key, fitted, shape in (("w", w, self.init_e.shape), ("q", q, self.pi_e.shape)):
            checks.shape(f"the learned {key}", fitted, *shape)
            checks.finite(f"the learned {key}", fitted)
        return self.psi(w, q, *held_out, propensities)

    def cross_fit(self, data: Transitions, learn_w: Learner, learn_q: Learner) -> Array:
        """`ψ` at each observation, with `w` and `q` fitted on the half that does not hold it."""
        first, second = map(data.take, _folds(len(data.s), None, None))
        return np.concatenate(
            [
                self._fold_scores(learn_w(training), learn_q(training), held_out)
                for held_out, training in ((first, second), (second, first))
            ]
        )

    def _tabular(
        self, question: value.Question, rows: Outcomes, training: Array
    ) -> tuple[Array, Array]:
        """`w` and `q` from the `training` rows, and the log's rows of the pairs that they lack."""
        used = np.bincount(rows.pair[training], minlength=self.pi_e.size)[rows.pair] == 0
        used[training] = True
        fold = rows.take(used)
        fit = value.Tabular(question, fold if is_exact(fold.weight) else summarise(fold))
        frequencies = np.bincount(fold.pair // self.actions, minlength=self.states)
        return divide(fit.d * len(fold.pair), like(frequencies, fit.d)), fit.q

    def _rows(self, data: Transitions, propensities: Array | None) -> Outcomes:
        """The data as outcomes. Within a pair, a row weighs the inverse of its propensity."""
        pair, r = data.s * self.actions + data.a, common(data.r, self.gamma)[0]
        if propensities is None:
            return Outcomes(pair, r, data.s_next, like(np.ones(len(r)), r))
        inverse, size = 1 / propensities, self.pi_e.size
        mean = divide(totals(pair, inverse, size), like(np.bincount(pair, minlength=size), inverse))
        return Outcomes(pair, r, data.s_next, inverse / mean[pair])

    def _checked(
        self, data: Transitions, groups: Array | None, propensities: Array | None, name: Namer
    ) -> _Sample:
        data = Transitions(*checked(data, self.states, self.actions))
        if propensities is None:
            for i in np.flatnonzero((self.pi_b == 0)[data.s, data.a])[:1]:
                pair = name(data.s[i], data.a[i])
                raise InputError(f"the log has {pair}, but pi_b never takes that action there")
        else:
            propensities = common(propensities, data.r[:1], self.gamma)[0]
            checks.shape("propensities", propensities, len(data.s))
            valid = (propensities > 0) & (propensities <= 1)
            checks.require("propensities", propensities, valid, "expected 0 < propensity <= 1")
        return _Sample(data, group_numbers(groups, len(data.s)), propensities)

    def _require_agreement(self, sample: _Sample, name: Namer) -> None:
        """Refuse a behaviour policy that the logged actions contradict."""
        s, a, *_ = sample.data
        counts = behaviour.count(s, a, (self.states, self.actions))
        if sample.propensities is None:
            behaviour.check_policy("pi_b", floats(self.pi_b), counts, name, behaviour.AGREEMENT)
        else:
            behaviour.check_propensities(s, a, floats(sample.propensities), counts, name)

    def _scores(
        self,
        question: value.Question,
        sample: _Sample,
        learn_w: Learner | None,
        learn_q: Learner | None,
        seed: Seed | None,
    ) -> Array:
        """`cross_fit` on shuffled folds of whole groups, with the tabular learners as defaults."""
        data, groups, propensities = sample
        rows, scores = self._rows(data, propensities), []
        first, second = _folds(len(data.s), groups, seed)
        for held_out, training in ((first, second), (second, first)):
            if learn_w is None or learn_q is None:
                w, q = self._tabular(question, rows, training)
            w = learn_w(data.take(training)) if learn_w else w
            q = learn_q(data.take(training)) if learn_q else q
            known = None if propensities is None else propensities[held_out]
            scores.append(self._fold_scores(w, q, data.take(held_out), known))
        return np.concatenate(scores)

    def _require_overlap(self, fit: value.Tabular, tabular: bool, name: Namer) -> None:
        """Refuse if the target often comes to pairs about which the learners can know nothing."""
        reach = fit.unseen_reach if tabular else fit.unseen_reach * (self.pi_b == 0)
        if reach.sum() > _MOST_UNSEEN:
            s, a = map(int, np.unravel_index(reach.argmax(), reach.shape))
            hint = "; if episodes end in that state, list it in terminal_states"
            raise InputError(
                f"the value is not identified: with a discounted chance of {reach.sum():.3g}, pi_e "
                f"comes to pairs without transitions, most often {name(s, a)}"
                + hint
                * (not fit.visits.reshape(reach.shape)[s].any())
            )

    def estimate(
        self,
        data: Transitions,
        learn_w: Learner | None = None,
        learn_q: Learner | None = None,
        *,
        level: float = 0.95,
        seed: Seed | None = 0,
        groups: Array | None = None,
        propensities: Array | None = None,
        reward_range: tuple[float, float] | None = None,
        terminal_states: Sequence[int] = (),
        may_end: bool = False,
        name: Namer = behaviour.numbered,
    ) -> Result:
        """Estimate `ρ` from independent rows, a trajectory or episodes.

        Without learners, `rho` is the value in the empirical model of all rows, which is also the
        mean of `ψ` at that model's `w` and `q`. With one, it is the cross-fitted mean of `ψ`.

        `seed` shuffles the folds; `None` keeps the rows' order, as in the theorem. `groups` labels
        each row's user or episode: a group stays in one fold, and its rows may be dependent.
        `propensities` are as for `psi`. `reward_range` is the logged one unless it is given.
        `may_end` says that a step could be terminal even if none is. `name` words a pair.
        """
        checks.require("level", level, 0 < level < 1, "expected 0 < level < 1")
        sample = self._checked(data, groups, propensities, name)
        terminal = value.absorbing_states(self._rows(sample.data, None), self.pi_e)
        terminal[list(terminal_states)] = True
        sample = sample.ending_at(terminal)
        rows = self._rows(sample.data, sample.propensities)
        may_end = may_end or bool(terminal.any() or (rows.following == END).any())
        gamma, pi_e, init_e, _ = common(self.gamma, self.pi_e, self.init_e, rows.reward[:1])
        question = value.Question(gamma, pi_e, init_e, terminal)

        rounded = rows._replace(reward=floats(rows.reward), weight=floats(rows.weight))
        limits = intervals.reward_limits(rounded.reward, reward_range, may_end)
        groupings = [] if sample.groups is None else [sample.groups]
        answer = value.evaluate(question.in_floats(), rounded, limits, may_end, groupings, level)
        tabular = learn_w is None and learn_q is None
        self._require_overlap(answer.fit, tabular, name)
        self._require_agreement(sample, name)

        scores = self._scores(question, sample, learn_w, learn_q, seed)
        mean = scores.sum() / len(scores)
        variance = dot(scores - mean, scores - mean) / len(scores)
        wald_error = math.sqrt(float(variance) / len(scores))
        radius = intervals.normal_quantile(level) * wald_error

        if not tabular:
            rho, error = mean, max(wald_error, answer.standard_error)
        elif is_exact(rows.reward):
            rho, error = value.Tabular(question, rows).value, answer.standard_error
        else:
            rho, error = np.clip(answer.fit.value, *limits), answer.standard_error
        inside = float(np.clip(float(rho), *limits))
        return Result(
            rho,
            variance,
            error,
            (min(answer.interval[0], inside), max(answer.interval[1], inside)),
            mean,
            (float(mean) - radius, float(mean) + radius),
            limits,
            float(1 - gamma) * float(answer.fit.unseen_reach.sum()),
            np.flatnonzero(terminal).tolist(),
            answer.fit.v[:END],
        )


class Model(Target):
    """A target, with the kernel `P` (…, n, m, n), the rewards, and the data's state law `init_b`.

    `r` (…, n, m) is a sure reward. With `r_prob`, both are (…, n, m, k): values and probabilities.
    """

    def __init__(
        self,
        P: Numbers,
        r: Numbers,
        gamma: Numbers,
        pi_e: Numbers,
        pi_b: Numbers,
        init_e: Numbers,
        init_b: Numbers,
        r_prob: Numbers | None = None,
    ) -> None:
        if r_prob is None:
            r, r_prob = expand(r), [1]
        P, r, r_prob, self.init_b, *known = common(P, r, r_prob, init_b, gamma, pi_e, pi_b, init_e)
        super().__init__(*known)
        checks.distributions("r_prob", r_prob)
        checks.shape("init_b", self.init_b, self.states)
        checks.distributions("init_b", self.init_b)
        self.r, self.r_prob = np.broadcast_arrays(r, r_prob)
        self.mdp = MDP(P, dot(r, r_prob), self.gamma)
        self.q = self.mdp.Q(self.pi_e)
        self.v = dot(self.pi_e, self.q)
        self.d = self.mdp.visitation(self.pi_e, self.init_e)
        #: The law of `(s, a)` in the data.
        self.pairs = expand(self.init_b) * self.pi_b
        #: The pairs that the target visits and the data never do.
        self.uncovered = ~(expand(self.d) * self.pi_e == 0) & (self.pairs == 0)
        self.rho = dot(self.d, dot(self.pi_e, self.mdp.r))

    @cached_property
    def w(self) -> Array:
        """The state ratio, and 0 where neither side has mass. Refused without overlap."""
        checks.require("pi_e", self.pi_e, ~self.uncovered, "the data never visit this pair")
        return divide(self.d, self.init_b)

    def _psi_table(self, w: Array, q: Array) -> Array:
        """`ψ` at the mean reward, for each `(s, a, s')`."""
        s, a, s_next = np.ix_(*map(range, (self.states, self.actions, self.states)))
        return self.psi(w, q, s, a, expand(self.mdp.r), s_next)

    def _mean(self, table: Array) -> Array:
        return dot(self.pairs, dot(self.mdp.P, table)).sum(axis=-1)

    def _variance(self, table: Array, w: Array) -> Array:
        """The variance of `table + w η (r - mean reward)`."""
        centred, noise = table - expand(self._mean(table), 3), self.r - expand(self.mdp.r)
        from_reward = (expand(w) * self.eta) ** 2 * dot(self.r_prob, noise * noise)
        return self._mean(centred * centred + expand(from_reward))

    @property
    def EB(self) -> Array:
        """The efficiency bound: the variance of `ψ` at the true `w` and `q`."""
        return self._variance(self._psi_table(self.w, self.q), self.w)

    def bias(self, w: Array, q: Array) -> Array:
        """`E ψ(w, q) - ρ`."""
        return self._mean(self._psi_table(w, q)) - self.rho

    def variance(self, w: Array, q: Array) -> Array:
        """The variance of `ψ(w, q)` less `ψ` at the true `w` and `q`."""
        return self._variance(self._psi_table(w, q) - self._psi_table(self.w, self.q), w - self.w)

    def squared_errors(self, w: Array, q: Array) -> tuple[Array, Array]:
        """The mean squared errors of `w` and of `q` under the data's law."""
        return dot(self.init_b, (w - self.w) ** 2), dot(self.pairs, (q - self.q) ** 2).sum(axis=-1)

    @property
    def next_law(self) -> Array:
        """The law of `s'` in the data."""
        return (expand(self.pairs) * self.mdp.P).sum(axis=(-3, -2))

    def constants(self) -> tuple[Array, Array, Array]:
        """The least `C_w`, `C_S'` and `C_η`, over the states that the data visit."""
        eta = np.where(self.pairs == 0, self.pairs, self.eta)
        return largest(self.w), largest(divide(self.next_law, self.init_b)), largest(largest(eta))

    def bounds(self, w: Array, q: Array, r_max: Numbers, *, sharp: bool) -> tuple[Array, Array]:
        """Bounds on `|bias|` and on `variance`: `drl.bias` and `drl.variance`, or `drl.bias_sharp`.

        They need rewards in `[0, r_max]`, `0 ≤ w`, `0 ≤ q ≤ r_max/(1-γ)`, and finite constants.
        """
        C_w, C_s, C_eta = self.constants()
        roots = sqrt(C_s * C_eta), sqrt(C_eta) if sharp else C_eta
        e_w, e_q = self.squared_errors(w, q)
        root, factor, product, e_w, e_q, C_w, C_eta, gamma, r_max = common(
            *roots, sqrt(e_w * e_q), e_w, e_q, maximum(C_w, largest(w)), C_eta, self.gamma, r_max
        )
        kappa = 1 + gamma * root
        a, b = factor * r_max / (1 - gamma), C_w * C_eta * kappa
        return factor * kappa * product, 2 * a**2 * e_w + 2 * b**2 * e_q

    def sample(self, n: int, seed: Seed = 0) -> Transitions:
        """Independent observations from one model."""
        rng = np.random.default_rng(seed)
        s = choose(self.init_b[None], np.zeros(n, int), rng)
        a = choose(self.pi_b, s, rng)
        k, s_next = (
            choose(law.reshape(-1, law.shape[-1]), s * self.actions + a, rng)
            for law in (self.r_prob, self.mdp.P)
        )
        return Transitions(s, a, self.r[s, a, k], s_next)
