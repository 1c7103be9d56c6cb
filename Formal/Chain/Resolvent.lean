module

public import Formal.Chain.Stochastic
public import Formal.Foundation.Series
import Formal.Foundation.Neumann

/-!
# The resolvent of a discounted chain

For a stochastic matrix `P` and `0 ≤ γ < 1`, the series `∑ (γ P)ⁿ` converges to the two-sided
inverse `G` of `1 - γ P`. So `G *ᵥ r` is the one solution of `f = r + γ P f`.

## Main statements

* `IsDiscounted.hasSum`, `IsDiscounted.isInverse`: the series and the inverse.
* `IsDiscounted.resolvent_le`, `IsDiscounted.le_resolvent`: the comparison principle.
* `IsDiscounted.isStochastic_smul`: the rows of `(1 - γ) G` are distributions.
-/

@[expose] public section

namespace Formal

section OrderedField

variable {K : Type} [OrderedField K] {S : Type _} [Fintype S]

/-- `P` is a stochastic matrix and `γ` a discount factor. -/
structure IsDiscounted (P : Matrix S S K) (γ : K) : Prop where
  /-- The matrix is stochastic. -/
  stochastic : IsStochastic P
  /-- The discount is not negative. -/
  nonneg : 0 ≤ γ
  /-- The discount is below one. -/
  lt_one : γ < 1

/-- The resolvent `(1 - γ P)⁻¹`; zero if there is no inverse, which `IsDiscounted` rules out. -/
noncomputable def resolvent (P : Matrix S S K) (γ : K) : Matrix S S K := (1 - γ • P)⁻¹

end OrderedField

namespace IsDiscounted

variable {ℝ : Type} [RealField ℝ] {S : Type _} [Fintype S] {P P' : Matrix S S ℝ} {γ c : ℝ}
  {r f : S → ℝ} (h : IsDiscounted P γ)
include h

private theorem exists_hasSum : ∃ G : Matrix S S ℝ,
    (∀ s t, HasSum (fun n => γ ^ n * (P ^ n) s t) (G s t)) ∧ Matrix.IsInverse (1 - γ • P) G := by
  let G : Matrix S S ℝ := fun s t => ∑' n, γ ^ n * (P ^ n) s t
  have hG (s t : S) : HasSum (fun n => γ ^ n * (P ^ n) s t) (G s t) :=
    Summable.hasSum <| summable_of_abs_le_geometric (c := 1) h.nonneg h.lt_one fun n => by
      rw [abs_of_nonneg (by positivity), mul_comm]
      gcongr [((h.stochastic.pow n).row s).le_one t]
  refine ⟨G, hG, Matrix.isInverse_of_hasSum fun s t => ?_⟩
  simpa [Matrix.smul_pow] using hG s t

/-- The resolvent is a two-sided inverse. -/
theorem isInverse : Matrix.IsInverse (1 - γ • P) (resolvent P γ) := by
  obtain ⟨G, -, hG⟩ := h.exists_hasSum
  rwa [resolvent, hG.inv_eq]

/-- The Neumann series of the resolvent. -/
@[hunt_rule]
theorem hasSum (s t : S) : HasSum (fun n => γ ^ n * (P ^ n) s t) (resolvent P γ s t) := by
  obtain ⟨G, hsum, hG⟩ := h.exists_hasSum
  simpa only [resolvent, hG.inv_eq] using hsum s t

@[hunt_rule] theorem hasSum_mulVec (r : S → ℝ) (s : S) :
    HasSum (fun n => γ ^ n * (P ^ n *ᵥ r) s) ((resolvent P γ *ᵥ r) s) :=
  (hasSum_sum univ fun t => (h.hasSum s t).mul_right (r t)).congr fun n => by
    rw [mulVec_apply]; sum_ring

@[hunt_rule] theorem hasSum_vecMul (μ : S → ℝ) (t : S) :
    HasSum (fun n => γ ^ n * (μ ᵥ* P ^ n) t) ((μ ᵥ* resolvent P γ) t) :=
  (hasSum_sum univ fun s => (h.hasSum s t).mul_left (μ s)).congr fun n => by
    rw [vecMul_apply]; sum_ring

@[positivity] theorem resolvent_nonneg (s t : S) : 0 ≤ resolvent P γ s t :=
  (h.hasSum s t).nonneg (by positivity)

/-- `G *ᵥ r` solves the Bellman equation. -/
theorem bellman (r : S → ℝ) (s : S) :
    (resolvent P γ *ᵥ r) s = r s + γ * (P *ᵥ resolvent P γ *ᵥ r) s := by
  have := congrArg (fun A => (A *ᵥ r) s) h.isInverse.mul_eq_one
  simp [mul_mulVec, sub_mulVec, smul_mulVec] at this
  linarith

theorem resolvent_mulVec_sub (f : S → ℝ) : resolvent P γ *ᵥ (f - γ • P *ᵥ f) = f := by
  simpa [mul_mulVec, sub_mulVec, smul_mulVec] using congrArg (· *ᵥ f) h.isInverse.mul_eq_one'

/-- The comparison principle: a supersolution of the Bellman equation is above its solution. -/
theorem resolvent_le (hf : ∀ s, r s + γ * (P *ᵥ f) s ≤ f s) (s : S) :
    (resolvent P γ *ᵥ r) s ≤ f s := by
  rw [← h.resolvent_mulVec_sub f]
  exact mulVec_le_mulVec h.resolvent_nonneg (fun t => by simp; linarith [hf t]) s

/-- The comparison principle: a subsolution of the Bellman equation is below its solution. -/
theorem le_resolvent (hf : ∀ s, f s ≤ r s + γ * (P *ᵥ f) s) (s : S) :
    f s ≤ (resolvent P γ *ᵥ r) s := by
  rw [← h.resolvent_mulVec_sub f]
  exact mulVec_le_mulVec h.resolvent_nonneg (fun t => by simp; linarith [hf t]) s

/-- The Bellman equation has no other solution. -/
theorem resolvent_eq (hf : ∀ s, r s + γ * (P *ᵥ f) s = f s) : resolvent P γ *ᵥ r = f :=
  funext fun s => le_antisymm (h.resolvent_le (by simp [hf]) s) (h.le_resolvent (by simp [hf]) s)

theorem resolvent_const (c : ℝ) : resolvent P γ *ᵥ (fun _ => c) = fun _ => c / (1 - γ) :=
  h.resolvent_eq fun s => by rw [h.stochastic.mulVec_const]; field

theorem sum_resolvent (s : S) : ∑ t, resolvent P γ s t = 1 / (1 - γ) := by
  simpa [mulVec_apply] using congrFun (h.resolvent_const 1) s

theorem isStochastic_smul : IsStochastic ((1 - γ) • resolvent P γ) :=
  ⟨fun s => ⟨fun t => by simp only [smul_apply, smul_eq_mul]; positivity,
    by simp only [smul_apply, smul_eq_mul, ← mul_sum, h.sum_resolvent]; field⟩⟩

theorem resolvent_le_div (hr : ∀ s, r s ≤ c) (s : S) : (resolvent P γ *ᵥ r) s ≤ c / (1 - γ) := by
  simpa only [h.resolvent_const] using mulVec_le_mulVec h.resolvent_nonneg hr s

theorem abs_resolvent_le (hr : ∀ s, |r s| ≤ f s) (s : S) :
    |(resolvent P γ *ᵥ r) s| ≤ (resolvent P γ *ᵥ f) s :=
  le_trans (abs_sum_le_sum_abs _) <| sum_le_sum fun t =>
    abs_mul_le (le_of_eq (abs_of_nonneg (h.resolvent_nonneg s t))) (hr t)

theorem abs_resolvent_le_div (hr : ∀ s, |r s| ≤ c) (s : S) :
    |(resolvent P γ *ᵥ r) s| ≤ c / (1 - γ) := by
  simpa only [h.resolvent_const] using h.abs_resolvent_le hr s

theorem supNorm_resolvent_le (r : S → ℝ) : ‖resolvent P γ *ᵥ r‖ ≤ ‖r‖ / (1 - γ) :=
  supNorm_le (by positivity) (h.abs_resolvent_le_div (abs_le_supNorm r))

/-- The effect of a change of transitions. -/
theorem resolvent_sub (h' : IsDiscounted P' γ) (r : S → ℝ) :
    resolvent P' γ *ᵥ r - resolvent P γ *ᵥ r =
      resolvent P' γ *ᵥ (γ • (P' - P) *ᵥ resolvent P γ *ᵥ r) :=
  .symm <| h'.resolvent_eq fun s => by
    simp [mulVec_sub, sub_mulVec]
    linarith [h.bellman r s, h'.bellman r s]

end IsDiscounted

end Formal
