module

import Formal.Main
import FormalMathlib.Exp
import FormalMathlib.Log
import FormalMathlib.MDP
import FormalMathlib.Norm
public import Mathlib.Analysis.Complex.Exponential
public import Mathlib.Analysis.Normed.Group.Constructions
public import Mathlib.Analysis.Normed.Group.Real
public import Mathlib.Analysis.SpecialFunctions.Log.Basic
public import Mathlib.Data.Matrix.Mul
public import Mathlib.Topology.Algebra.InfiniteSum.Real

/-!
# The headline theorems, in Mathlib's words

A reader who knows Mathlib needs this file alone. Its first part has the definitions, and its last
part the theorems. The part between them is private and can be skipped: it translates the
definitions into the library's, from whose theorems these are derived.

The library is imported privately, so Lean itself refuses a definition or a statement here that
mentions one of its constants.
-/

@[expose] public noncomputable section

universe u v

namespace FormalMathlib

open Finset Real
open Matrix

/-! ## Definitions -/

/-! ### Plug-in policy evaluation -/

/-- A discounted Markov decision process. -/
structure MDP (S A : Type*) where
  /-- `P s a s'` is the probability of moving from `s` to `s'` under the action `a`. -/
  P : S → A → S → ℝ
  /-- The rewards. -/
  r : S → A → ℝ
  /-- The discount. -/
  γ : ℝ

namespace MDP

variable {S A : Type*} [Fintype S] [DecidableEq S] (M : MDP S A)

/-- The standing assumptions. -/
structure IsStandard : Prop where
  /-- Each row of `P` is a distribution. -/
  kernel : ∀ s a, (∀ s', 0 ≤ M.P s a s') ∧ ∑ s', M.P s a s' = 1
  /-- The rewards are in `[0, 1]`. -/
  reward : ∀ s a, M.r s a ∈ Set.Icc 0 1
  /-- The discount is in `(0, 1)`. -/
  discount : M.γ ∈ Set.Ioo 0 1

/-- The value of a policy: the series of its expected discounted rewards from the state `s`. -/
def value (policy : S → A) (s : S) : ℝ :=
  ∑' t : ℕ, M.γ ^ t * ((of fun s => M.P s (policy s)) ^ t *ᵥ fun s => M.r s (policy s)) s

/-- The process whose transitions are the frequencies in `x`, which gives `N` next states for each
state and action. -/
def empirical {N : ℕ} (x : S → A → Fin N → S) : MDP S A :=
  { M with P := fun s a s' => #{i | x s a i = s'} / N }

/-- The probability, over independent draws of the data, that the value in the empirical process is
off by more than `ε` in some state. -/
def failureProb [Fintype A] [DecidableEq A] (policy : S → A) (N : ℕ) (ε : ℝ) : ℝ :=
  ∑ x : S → A → Fin N → S with ε < ‖(M.empirical x).value policy - M.value policy‖,
    ∏ s, ∏ a, ∏ i, M.P s a (x s a i)

end MDP

/-! ## Translation

Nothing here is public, and no statement below depends on it. -/

section Translation

open Bridge

namespace MDP

variable {S A : Type*} [Fintype S] {M : MDP S A}

private def toFormal (M : MDP S A) : Formal.MDP S A ℝ := ⟨M.P, M.r, M.γ⟩

private theorem IsStandard.toFormal (h : M.IsStandard) : M.toFormal.IsStandard where
  kernel := ⟨fun s a => ⟨(h.kernel s a).1, (sum_eq _).symm.trans (h.kernel s a).2⟩⟩
  nonneg := h.discount.1.le
  lt_one := h.discount.2
  pos := h.discount.1
  r_nonneg s a := (h.reward s a).1
  r_le_one s a := (h.reward s a).2

private theorem failureProb_eq [DecidableEq S] [Fintype A] [DecidableEq A] {N : ℕ}
    (h : M.IsStandard) (hN : 0 < N) (policy : S → A) (ε : ℝ) :
    M.failureProb policy N ε = Formal.PlugIn.failureProb M.toFormal policy N ε := by
  have truth : M.value policy = M.toFormal.V (Formal.MDP.deterministic policy) :=
    funext (value_eq h.toFormal.toIsValid h.toFormal.r_nonneg policy)
  have estimate (x : S → A → Fin N → S) : (M.empirical x).value policy =
      (M.toFormal.empirical x).V (Formal.MDP.deterministic policy) := by
    simp only [empirical, frequency_eq]
    exact funext (value_eq (h.toFormal.empirical hN x) h.toFormal.r_nonneg policy)
  simp only [failureProb, sum_filter, truth, estimate, Bridge.norm_eq, sum_eq, Bridge.prod_eq]
  unfold Formal.PlugIn.failureProb Formal.eventProb
  congr!

end MDP

end Translation

/-! ## Theorems -/

/-! ### Plug-in policy evaluation (Li, Wei, Chi and Chen, Theorem 3) -/

/-- There is one constant `c₀` such that, for every discounted MDP and every policy fixed in
advance, this many samples per pair make the value in the empirical MDP accurate to `ε`, except with
probability `δ`. -/
theorem plugin_theorem3 : ∃ c₀ : ℝ, 0 < c₀ ∧
    ∀ (S : Type u) (A : Type v) [Fintype S] [DecidableEq S] [Nonempty S] [Fintype A] [DecidableEq A]
      (M : MDP S A) (policy : S → A) (δ ε : ℝ) (N : ℕ),
      M.IsStandard → 0 < δ → δ < 1 → 0 < ε → ε ≤ 1 / (1 - M.γ) → 0 < N →
      c₀ * log (Fintype.card S * log (exp 1 / (1 - M.γ)) / δ) / ((1 - M.γ) ^ 3 * ε ^ 2) ≤ N →
      M.failureProb policy N ε ≤ δ := by
  open Bridge in
  obtain ⟨c₀, pos, bound⟩ := Formal.Main.plugin_theorem3.{u, v} («ℝ» := ℝ)
  refine ⟨c₀, pos, fun S A _ _ _ _ _ M policy δ ε N h δ_pos δ_lt ε_pos ε_le hN enough => ?_⟩
  simp only [log_eq, exp_eq, Bridge.card_eq] at enough
  rw [MDP.failureProb_eq h hN]
  exact bound S A M.toFormal policy δ ε N h.toFormal δ_pos δ_lt ε_pos ε_le hN enough

/-- The sharp form: a tail bound for every `N` and `ε`, with no iterated logarithm. -/
theorem plugin_sharp {S : Type u} {A : Type v} [Fintype S] [DecidableEq S] [Fintype A]
    [DecidableEq A] {M : MDP S A} {N : ℕ} {ε : ℝ} (h : M.IsStandard) (policy : S → A) (hN : 0 < N)
    (hε : 0 < ε) : M.failureProb policy N ε ≤
      2 * Fintype.card S * exp (-(2 * N * (1 - M.γ) ^ 3 * ε ^ 2 / M.γ ^ 2)) := by
  open Bridge in
  rw [MDP.failureProb_eq h hN, exp_eq, Bridge.card_eq]
  exact Formal.Main.plugin_sharp h.toFormal policy hN hε

end FormalMathlib
