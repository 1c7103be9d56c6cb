module

public import Formal.Chain.Event
public import Formal.Chain.ExpMoment

/-!
# Exponential weights

`gibbs μ η q` reweights the distribution `μ` by `exp (η q)`. It is the step of mirror descent with
the entropy. Its mean of `q` is at least `logMeanExp μ (η q) / η`, which lies above the old mean and
within `log (1 / topMass μ q) / η` of the maximum.
-/

@[expose] public section

namespace Formal

variable {ℝ : Type} [RealField ℝ] {A : Type _} [Fintype A] {μ q : A → ℝ} {η : ℝ}

/-- The distribution proportional to `μ a * exp (η * q a)`. -/
noncomputable def gibbs (μ : A → ℝ) (η : ℝ) (q : A → ℝ) (a : A) : ℝ :=
  μ a * exp (η * q a) / μ ⬝ᵥ fun b => exp (η * q b)

/-- The mass that `μ` gives to the maximisers of `q`. -/
def topMass {K : Type} [OrderedField K] (μ q : A → K) : K := eventProb μ fun a => q a = ⨆ b, q b

/-- A point without mass never gains any. -/
theorem gibbs_eq_zero {a : A} (h : μ a = 0) : gibbs μ η q a = 0 := by simp [gibbs, h]

/-- A constant may be taken from `q`. -/
theorem gibbs_sub_const (c : ℝ) : gibbs μ η (fun a => q a - c) = gibbs μ η q := funext fun a => by
  simp only [gibbs, dotProduct, mul_sub, exp_sub, ← mul_div_assoc, ← sum_div, div_div,
    mul_div_cancel₀ _ (exp_ne_zero _)]

namespace IsDist
variable (h : IsDist μ)
include h

theorem isDist_gibbs (η : ℝ) (q : A → ℝ) : IsDist (gibbs μ η q) :=
  ⟨fun a => by unfold gibbs; positivity, by
    simp only [gibbs, ← sum_div]; exact div_self (ne_of_gt (h.dotProduct_pos fun _ => exp_pos _))⟩

theorem gibbs_pos {a : A} (ha : 0 < μ a) : 0 < gibbs μ η q a := by unfold gibbs; positivity

theorem log_gibbs {a : A} (ha : 0 < μ a) :
    log (gibbs μ η q a) = log (μ a) + η * q a - logMeanExp μ fun b => η * q b := by
  rw [gibbs, log_div (by positivity) (by positivity), log_mul ha (exp_pos _), log_exp, logMeanExp]

theorem logMeanExp_le_gibbs (η : ℝ) (q : A → ℝ) :
    logMeanExp μ (fun a => η * q a) ≤ η * gibbs μ η q ⬝ᵥ q := by
  have jensen := (h.isDist_gibbs η q).exp_dotProduct_le (-(η • q))
  have : gibbs μ η q ⬝ᵥ (fun a => exp ((-(η • q)) a)) = exp (-logMeanExp μ fun a => η * q a) := by
    rw [exp_neg, h.exp_logMeanExp, ← h.dotProduct_const (_)⁻¹]
    exact sum_congr fun a => by
      simp only [gibbs, neg_apply, smul_apply, smul_eq_mul, exp_neg]; field
  rw [this] at jensen
  simpa using jensen

theorem dotProduct_le_gibbs (hη : 0 < η) (q : A → ℝ) : μ ⬝ᵥ q ≤ gibbs μ η q ⬝ᵥ q :=
  le_of_mul_le_mul_left (dotProduct_smul η μ q ▸
    le_trans (h.le_logMeanExp (η • q)) (h.logMeanExp_le_gibbs η q)) hη

theorem topMass_pos (full : ∀ a, 0 < μ a) (q : A → ℝ) : 0 < topMass μ q :=
  have := h.nonempty
  (exists_eq_iSup q).elim fun a ha => lt_of_lt_of_le (full a) (h.le_eventProb ha)

theorem iSup_sub_le_gibbs (hη : 0 < η) (top : 0 < topMass μ q) :
    (⨆ a, q a) - log (1 / topMass μ q) / η ≤ gibbs μ η q ⬝ᵥ q := by
  have : topMass μ q * exp (η * ⨆ a, q a) ≤ μ ⬝ᵥ fun a => exp (η * q a) := by
    rw [topMass, eventProb, sum_mul]
    exact sum_le_sum fun a => by split <;> simp [*]; positivity
  have := le_trans (log_le_log (by positivity) this) (h.logMeanExp_le_gibbs η q)
  rw [log_mul top (exp_pos _), log_exp] at this
  refine le_of_mul_le_mul_left ?_ hη
  rw [mul_sub, mul_div_cancel₀ _ (ne_of_gt hη), one_div, log_inv top]
  linarith

end IsDist

/-- As `η` grows, the weights tend to `μ` conditioned on the maximisers of `q`. -/
theorem tendsto_gibbs {η : Nat → ℝ} (hη : ∀ c, Eventually fun n => c ≤ η n) (top : 0 < topMass μ q)
    (a : A) : Tendsto (fun n => gibbs μ (η n) q a)
      ((if q a = ⨆ b, q b then μ a else 0) / topMass μ q) := by
  have weight (a : A) : Tendsto (fun n => μ a * exp (η n * (q a - ⨆ b, q b)))
      (if q a = ⨆ b, q b then μ a else 0) := by
    obtain e | e := eq_or_lt_of_le (le_iSup q a)
    · simp [e, tendsto_const]
    · simpa [ne_of_lt e] using (tendsto_exp_mul_zero hη (by linarith)).const_mul (μ a)
  exact ((weight a).div (tendsto_sum univ weight) (ne_of_gt top)).congr fun n =>
    congrFun (gibbs_sub_const _) a

end Formal
