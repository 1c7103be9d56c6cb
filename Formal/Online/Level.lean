module

public import Formal.Foundation.Estimates

/-!
# The logarithm of the regret bounds

Every bound on `K` episodes of `H` steps has a factor `L ≥ log (3 H S A T / δ)`, where `T = K H`.
It depends on `K`, so these are not anytime bounds.
-/

@[expose] public section

namespace Formal.Online

variable {ℝ : Type} [RealField ℝ]

/-- `L` is large enough for `K` episodes of `H` steps, with `S` states and `A` actions, to fail with
probability at most `δ`. -/
structure IsLevel (S A H K : Nat) (δ L : ℝ) : Prop where
  /-- There is a state. -/
  states : 0 < S
  /-- There is an action. -/
  actions : 0 < A
  /-- An episode has a step. -/
  horizon : 0 < H
  /-- There is an episode. -/
  episodes : 0 < K
  /-- The probability of failure is positive. -/
  δ_pos : 0 < δ
  /-- It is at most one. -/
  δ_le_one : δ ≤ 1
  /-- `L` is at least the logarithm. -/
  log_le : log (3 * H * S * A * (K * H) / δ) ≤ L

namespace IsLevel
variable {S A H K : Nat} {δ L : ℝ} (h : IsLevel S A H K δ L)
include h

/-- A union bound over the `S A` pairs and the `K H` counts, with `exp (-L)` for each, may be taken
`3 H` times and still total at most `δ`. -/
theorem budget : 3 * H * (S * A * (K * H) * exp (-L)) ≤ δ := by
  linarith [mul_exp_neg_le (by positivity) h.δ_pos h.log_le]

theorem one_le_pairs : (1 : ℝ) ≤ S * A := by
  simpa using cast_le_cast (K := ℝ) (Nat.mul_pos h.states h.actions)

theorem one_le_steps : (1 : ℝ) ≤ K * H := by
  simpa using cast_le_cast (K := ℝ) (Nat.mul_pos h.episodes h.horizon)

theorem steps_mul_exp_le : K * H * exp (-L) ≤ S * A * (K * H) * exp (-L) := by
  linarith [le_mul_of_one_le_left (b := K * H * exp (-L)) (by positivity) h.one_le_pairs]

theorem exp_le : exp (-L) ≤ S * A * (K * H) * exp (-L) :=
  le_trans (le_mul_of_one_le_left (exp_nonneg _) h.one_le_steps) h.steps_mul_exp_le

theorem one_add_logs_le : 1 + log (A : ℝ) + log ((K : ℝ) * H) ≤ L := by
  have three := one_le_log (le_refl (3 : ℝ))
  have := h.log_le
  rw [log_div (by positivity) h.δ_pos, log_mul (y := (K : ℝ) * H), log_mul (y := (A : ℝ)),
    log_mul (y := (S : ℝ)), log_mul (x := 3)] at this
  · linarith [log_nonpos h.δ_pos h.δ_le_one, log_nonneg (x := (H : ℝ)) (by linarith),
      log_nonneg (x := (S : ℝ)) (by linarith)]
  all_goals positivity

theorem one_add_log_le : 1 + log ((K : ℝ) * H) ≤ L := by
  linarith [h.one_add_logs_le, log_nonneg (x := (A : ℝ)) (by linarith)]

theorem one_le : 1 ≤ L := by linarith [h.one_add_log_le, log_nonneg h.one_le_steps]

theorem pos : 0 < L := by linarith [h.one_le]

theorem three_halves_le (hA : 2 ≤ A) : 3 / 2 ≤ L := by
  linarith [h.one_add_logs_le, log_nonneg h.one_le_steps, half_le_log_two (ℝ := ℝ),
    log_le_log (x := (2 : ℝ)) (y := A) (by simp) (by linarith)]

/-- The weight `lam` of the variances that balances `lam H² K` against `S A L² / lam`. -/
theorem exists_balance : ∃ lam : ℝ, 0 < lam ∧ lam * H ^ 2 * K = 2 * H * L * √((S : ℝ) * A * K) ∧
    L / lam * (S * A * L) = H * L * √((S : ℝ) * A * K) / 2 := by
  have := h.pos
  have root : 0 < √((S : ℝ) * A * K) := by positivity
  have square := sq_sqrt (show (0 : ℝ) ≤ S * A * K by positivity)
  generalize √((S : ℝ) * A * K) = R at *
  exact ⟨2 * L * R / (K * H), by positivity, by field, by field [square]⟩

end IsLevel

end Formal.Online
