"""`harness.policy` and `harness.linear` give what Lean's definitions do, on seeded data.

The definitions use `exp`, `log` and `√`, so they cannot be run. Instead the tactic `evaluate`
proves that each lies within `TOLERANCE` of the harness's float, and fails to for a shifted value.
"""

from fractions import Fraction

import numpy as np
import pytest
from models import discount, laws, numbers
from test_against_lean import literal

from harness import exact, linear, policy
from harness.arithmetic import floats
from harness.lean.project import output
from harness.mdp import MDP

TOLERANCE, SHIFT = "1 / 10 ^ 9", 1e-8
MODULES = (
    "Formal.Linear.Observed",
    "Formal.Linear.SelfNormalised",
    "Formal.Meta.Certificate",
    "Formal.Policy.Gradient",
    "Formal.Policy.NaturalGradient",
)
PRELUDE = """
open Formal Formal.Meta.Certificate Formal.Policy Formal.Linear

variable {ℝ : Type} [RealField ℝ]

theorem softmaxPolicy_log {π : Matrix (Fin 2) (Fin 2) ℝ} (h : IsStochastic π)
    (pos : ∀ s a, 0 < π s a) : softmaxPolicy (fun i => log (π i.1 i.2)) = π :=
  funext fun s => by
    simpa [softmaxPolicy] using (h.row s).boltzmann_mul_log (pos s) (zero_lt_one (K := ℝ))
"""


def real(x):
    return literal(exact(x)).replace("Rat", "ℝ")


def agreement(term, value, prepare="skip"):
    """Examples that compile if the table `term` is close to `value`, and not to a shifted one."""
    indices = [f"i{axis}" for axis in range(np.ndim(value))]
    sizes = zip(indices, np.shape(value), strict=True)
    binders, at = "".join(f"∀ {i} : Fin {size}, " for i, size in sizes), " ".join(["", *indices])

    def close(table):
        return f"{binders}|({term}){at} - {real(table)}{at}| < ({TOLERANCE} : ℝ)"

    return (
        f"example : {close(floats(value))} := by {prepare}; evaluate\n"
        f"example : ¬{close(floats(value) + SHIFT)} := by {prepare}; evaluate\n"
    )


def policy_examples(rng):
    m = MDP(laws(rng, 2, 2, 2, zeros=0.2), numbers(rng, 2, 2), discount(rng))
    pi, start, tau = laws(rng, 2, 2), laws(rng, 2), Fraction(1, 2)
    eta, best = (1 - m.gamma) / tau / 3, policy.soft_optimum(m, tau)
    M = f"(⟨{real(m.P)}, {real(m.r)}, {real(m.gamma)}⟩ : MDP (Fin 2) (Fin 2) ℝ)"
    table = f"({real(pi)} : Matrix (Fin 2) (Fin 2) ℝ)"
    yield agreement(f"softQ {M} {real(tau)} {table}", policy.soft_Q(m, pi, tau))
    yield agreement(f"MDP.advantage {M} {table}", policy.advantage(m, pi))
    yield agreement(f"softBellman {M} {real(tau)} {real(best.V)}", best.V)
    stepped = policy.npg(m, floats(pi), tau, eta, 1)
    yield agreement(f"npg {M} {real(tau)} {real(eta)} {table} 1", stepped)
    yield agreement(
        f"fun s a => policyGradient {M} {real(start)} (fun i => log ({table} i.1 i.2)) (s, a)",
        policy.gradient(m, np.log(floats(pi)), start),
        "simp only [policyGradient]; "
        f"rw [softmaxPolicy_log (π := {table}) (by evaluate) (by evaluate)]",
    )


def linear_examples(rng):
    phi, r, beta = laws(rng, 2, 2, 2), abs(numbers(rng, 2, 2, 2)), Fraction(1, 2)
    states, actions = rng.integers(0, 2, (3, 3)) * [0, 1, 1], rng.integers(0, 2, (3, 2))
    data = linear.Episodes(states, actions, r[[0, 1], states[:, :2], actions])
    steps = zip(actions.ravel(), states[:, 1:].ravel(), strict=True)
    history = ", ".join(reversed([f"⟨(), {action}, {after}⟩" for action, after in steps]))
    records = f"(observed 2 (fun j => {real(r)} (Fin.ofNat 2 j)) 0 [{history}])"
    Q = linear.lsvi(floats(phi), beta, data).Q
    yield agreement(f"fun j : Fin 2 => lsviQ {real(phi)} {real(beta)} 2 {records} j", Q)
    x, outcomes = numbers(rng, 3, 2), rng.integers(0, 2, 3)
    vector = f"(fun k => {real(x)} (Fin.ofNat 3 k))"
    square = f"Matrix.invNorm (ridgeGram 1 {vector} (List.range k)) ({vector} k) ^ 2"
    yield agreement(f"fun k : Fin 3 => {square}", linear.potentials(x))
    coin = f"(fun _ => {real(['1/4', '3/4'])}) (fun _ => {real([0, 1])})"
    noise = f"{coin} (fun h => {vector} h.length) (pathEntries {outcomes[::-1].tolist()})"
    yield agreement(f"normalisedNoise {noise}", linear.normalised_noise(x, outcomes - 0.75))


@pytest.mark.parametrize("examples", [policy_examples, linear_examples])
def test_the_harness_computes_what_lean_defines(lean, tmp_path, examples):
    lean.build(*MODULES)
    cases = [case for seed in range(2) for case in examples(np.random.default_rng(seed))]
    path = tmp_path / "Agreement.lean"
    path.write_text("".join(f"import {name}\n" for name in MODULES) + "\n".join([PRELUDE, *cases]))
    assert output(lean.run_file(path)) == ""
