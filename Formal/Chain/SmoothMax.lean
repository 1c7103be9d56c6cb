module

public import Formal.Chain.Entropy

/-!
# The smooth maximum

At the temperature `τ > 0`, `smoothMax τ q = τ log ∑ exp (q / τ)` is the most that a distribution
can earn from its mean of `q` plus `τ` times its entropy. The distribution that earns it is
`boltzmann τ q`, the softmax of `q / τ`.
-/

@[expose] public section

namespace Formal

variable {ℝ : Type} [RealField ℝ] {A : Type _} [Fintype A] {p q q' : A → ℝ} {τ c : ℝ}

/-- The smooth maximum of `q` at the temperature `τ`; `0` if there is no index. -/
noncomputable def smoothMax (τ : ℝ) (q : A → ℝ) : ℝ := τ * log (∑ a, exp (q a / τ))

/-- The distribution proportional to `exp (q a / τ)`. -/
noncomputable def boltzmann (τ : ℝ) (q : A → ℝ) (a : A) : ℝ := exp (q a / τ) / ∑ b, exp (q b / τ)

/-- A constant may be added to `q`. -/
theorem boltzmann_add_const (τ c : ℝ) (q : A → ℝ) :
    boltzmann τ (fun a => q a + c) = boltzmann τ q :=
  funext fun a => by
    simp only [boltzmann, add_div, exp_add, ← sum_mul]
    rw [mul_comm (∑ _, _), ← div_div, mul_div_cancel_right₀ _ (exp_ne_zero _)]

/-- A distribution of full support is the Boltzmann distribution of its logarithm. -/
theorem IsDist.boltzmann_mul_log (hp : IsDist p) (pos : ∀ a, 0 < p a) (hτ : 0 < τ) :
    boltzmann τ (fun a => τ * log (p a)) = p :=
  funext fun a => by simp [boltzmann, ne_of_gt hτ, exp_log (pos _), hp.sum_eq_one]

variable [hA : Nonempty A]

private theorem sum_exp_pos (q : A → ℝ) : 0 < ∑ a, exp (q a) :=
  hA.elim fun a => lt_of_lt_of_le (exp_pos _) (single_le_sum (fun a => exp_nonneg (q a)) a)

@[positivity] theorem boltzmann_pos (τ : ℝ) (q : A → ℝ) (a : A) : 0 < boltzmann τ q a :=
  div_pos (exp_pos _) (sum_exp_pos _)

theorem isDist_boltzmann (τ : ℝ) (q : A → ℝ) : IsDist (boltzmann τ q) :=
  ⟨fun a => le_of_lt (boltzmann_pos τ q a), by
    simp only [boltzmann, ← sum_div]; exact div_self (ne_of_gt (sum_exp_pos _))⟩

theorem mul_log_boltzmann (hτ : 0 < τ) (q : A → ℝ) (a : A) :
    τ * log (boltzmann τ q a) = q a - smoothMax τ q := by
  rw [boltzmann, log_div (exp_pos _) (sum_exp_pos _), log_exp, smoothMax]
  field

/-- What `p` earns from its mean and its entropy falls short of the smooth maximum by its divergence
from the Boltzmann distribution. -/
theorem IsDist.dotProduct_add_entropy (hp : IsDist p) (hτ : 0 < τ) (q : A → ℝ) :
    p ⬝ᵥ q + τ * shannonEntropy p = smoothMax τ q - τ * klDiv p (boltzmann τ q) := by
  have cross : τ * p ⬝ᵥ (fun a => log (boltzmann τ q a)) = p ⬝ᵥ q - smoothMax τ q := by
    rw [← hp.dotProduct_sub_const, ← dotProduct_smul]
    exact congrArg _ (funext (mul_log_boltzmann hτ q))
  rw [hp.klDiv_eq (isDist_boltzmann τ q) fun a h => absurd h (ne_of_gt (boltzmann_pos τ q a))]
  linarith

theorem IsDist.dotProduct_add_entropy_le (hp : IsDist p) (hτ : 0 < τ) (q : A → ℝ) :
    p ⬝ᵥ q + τ * shannonEntropy p ≤ smoothMax τ q := by
  have := hp.klDiv_nonneg (isDist_boltzmann τ q) fun a h =>
    absurd h (ne_of_gt (boltzmann_pos τ q a))
  linarith [hp.dotProduct_add_entropy hτ q, mul_nonneg (le_of_lt hτ) this]

theorem smoothMax_eq (hτ : 0 < τ) (q : A → ℝ) :
    smoothMax τ q = boltzmann τ q ⬝ᵥ q + τ * shannonEntropy (boltzmann τ q) := by
  simp [(isDist_boltzmann τ q).dotProduct_add_entropy hτ q]

/-- The smooth maximum is monotone and commutes with constants. -/
theorem smoothMax_le_add (hτ : 0 < τ) (h : ∀ a, q a ≤ q' a + c) :
    smoothMax τ q ≤ smoothMax τ q' + c := by
  have hp := isDist_boltzmann τ q
  have mean : boltzmann τ q ⬝ᵥ (q - q') ≤ c := hp.dotProduct_le fun a => by grind [h a]
  linarith [smoothMax_eq hτ q, hp.dotProduct_add_entropy_le hτ q',
    dotProduct_sub (boltzmann τ q) q q']

theorem smoothMax_mono (hτ : 0 < τ) (h : ∀ a, q a ≤ q' a) : smoothMax τ q ≤ smoothMax τ q' := by
  simpa using smoothMax_le_add (c := 0) hτ (by simpa using h)

theorem le_smoothMax (hτ : 0 < τ) (q : A → ℝ) (a : A) : q a ≤ smoothMax τ q := by
  have := log_nonpos (boltzmann_pos τ q a) ((isDist_boltzmann τ q).le_one a)
  nlinarith [mul_log_boltzmann hτ q a]

theorem smoothMax_le (hτ : 0 < τ) (h : ∀ a, q a ≤ c) :
    smoothMax τ q ≤ c + τ * log (card A : ℝ) := by
  have hp := isDist_boltzmann τ q
  rw [smoothMax_eq hτ]
  gcongr [hp.dotProduct_le h, hp.shannonEntropy_le_log_card]

/-- Moving `ξ` towards `q` raises what its Boltzmann distribution earns: the mean of `q`, plus `τ`
times the entropy. -/
theorem boltzmann_improves {w : ℝ} (hτ : 0 < τ) (h0 : 0 < w) (h1 : w ≤ 1) (ξ q : A → ℝ) :
    boltzmann τ ξ ⬝ᵥ q + τ * shannonEntropy (boltzmann τ ξ) ≤
      boltzmann τ ((1 - w) • ξ + w • q) ⬝ᵥ q +
        τ * shannonEntropy (boltzmann τ ((1 - w) • ξ + w • q)) := by
  have new := (isDist_boltzmann τ ξ).dotProduct_add_entropy_le hτ ((1 - w) • ξ + w • q)
  have old := (isDist_boltzmann τ ((1 - w) • ξ + w • q)).dotProduct_add_entropy_le hτ ξ
  simp only [smoothMax_eq hτ, dotProduct_add, dotProduct_smul] at new old
  refine le_of_mul_le_mul_left ?_ h0
  linarith [mul_le_mul_of_nonneg_left old (sub_nonneg.2 h1)]

end Formal
