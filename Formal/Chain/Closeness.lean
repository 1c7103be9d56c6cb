module

public import Formal.Chain.Concentration
public import Formal.Chain.Mean
public import Formal.Foundation.SqrtBounds

/-!
# Four ways in which an estimate is close to a distribution

`ν` estimates `μ` from `n` draws, and `ℓ = L / n`. Three conditions concern one function `f` with
values in `[0, H]`. The fourth, `UniformClose`, concerns all functions at once, so it applies to
those that were computed from the draws. This file has the conditions, the probability that
independent draws break the first three, and what follows from the fourth.
-/

@[expose] public section

namespace Formal

variable {ℝ : Type} [RealField ℝ] {S : Type _} [Fintype S] {μ ν f : S → ℝ} {H ℓ L c η : ℝ} {N : Nat}

/-- The mean of `f` is estimated as Hoeffding's inequality promises. -/
def HoeffdingClose (H : ℝ) (f : S → ℝ) (ℓ : ℝ) (μ ν : S → ℝ) : Prop :=
  |ν ⬝ᵥ f - μ ⬝ᵥ f| ≤ H * √(2 * ℓ) / 2

/-- The mean of `f` is estimated as Bernstein's inequality promises. -/
def BernsteinClose (H : ℝ) (f : S → ℝ) (ℓ : ℝ) (μ ν : S → ℝ) : Prop :=
  |ν ⬝ᵥ f - μ ⬝ᵥ f| ≤ √(2 * ℓ) * √(distVar μ f) + H * ℓ / 3

/-- The variance of `f` is not much above its estimate about the true mean. -/
def VarianceClose (H : ℝ) (f : S → ℝ) (ℓ : ℝ) (μ ν : S → ℝ) : Prop :=
  distVar μ f - ν ⬝ᵥ (fun s => (f s - μ ⬝ᵥ f) ^ 2) ≤ H * √(2 * ℓ) * √(distVar μ f) + H ^ 2 * ℓ / 3

/-- Chernoff's bound holds for every function, with `card S` times the usual slack. -/
def UniformClose (ℓ : ℝ) (μ ν : S → ℝ) : Prop := ∀ g, ν ⬝ᵥ g ≤ logMeanExp μ g + card S * ℓ

namespace IsDist
variable (hμ : IsDist μ)
include hμ

/-! ### Variances -/

theorem distVar_eq (f : S → ℝ) : distVar μ f = μ ⬝ᵥ fun s => (f s - μ ⬝ᵥ f) ^ 2 := by
  simp [hμ.dotProduct_sq_sub]

theorem distVar_le_mean_sq (f : S → ℝ) (c : ℝ) : distVar μ f ≤ μ ⬝ᵥ fun s => (f s - c) ^ 2 := by
  linarith [hμ.dotProduct_sq_sub f c, sq_nonneg (μ ⬝ᵥ f - c)]

theorem distVar_le_mul_mean (hf : ∀ s, 0 ≤ f s ∧ f s ≤ H) : distVar μ f ≤ H * μ ⬝ᵥ f := by
  rw [← mean_const_mul]
  exact le_trans (hμ.distVar_le_mean_sq f 0) (hμ.mean_mono fun s _ => by
    linarith [mul_le_mul_of_nonneg_left (hf s).2 (hf s).1])

theorem abs_sub_mean_le {a : ℝ} (hf : ∀ s, a ≤ f s ∧ f s ≤ a + H) (s : S) : |f s - μ ⬝ᵥ f| ≤ H :=
  abs_le.2 (by constructor <;> linarith [hf s, hμ.mean_mem hf])

theorem sq_sub_mean_mem (hf : ∀ s, 0 ≤ f s ∧ f s ≤ H) (s : S) :
    0 ≤ (f s - μ ⬝ᵥ f) ^ 2 ∧ (f s - μ ⬝ᵥ f) ^ 2 ≤ H ^ 2 :=
  ⟨sq_nonneg _, sq_le_sq_of_abs_le (hμ.abs_sub_mean_le (a := 0) (by simpa using hf) s)⟩

/-- The standard deviation is subadditive. -/
theorem sqrt_distVar_le_add {f g k : S → ℝ} (e : ∀ s, k s = f s + g s) :
    √(distVar μ k) ≤ √(distVar μ f) + √(distVar μ g) := by
  obtain rfl : k = fun s => f s + g s := funext e
  let cov := μ ⬝ᵥ fun s => (f s - μ ⬝ᵥ f) * (g s - μ ⬝ᵥ g)
  have cauchy : cov ≤ √(distVar μ f) * √(distVar μ g) := by
    rw [← sqrt_mul (hμ.distVar_nonneg f), hμ.distVar_eq, hμ.distVar_eq]
    exact le_sqrt_of_sq_le (sq_sum_mul_mul_le hμ.nonneg ..)
  have expand : distVar μ (fun s => f s + g s) = distVar μ f + distVar μ g + 2 * cov := by
    simp only [hμ.distVar_eq, cov]
    rw [← mean_const_mul, ← mean_add, ← mean_add, mean_add μ f g]
    exact mean_congr fun _ _ => by ring
  exact sqrt_le_of_le_sq (by positivity)
    (by linarith [sq_sqrt (hμ.distVar_nonneg f), sq_sqrt (hμ.distVar_nonneg g)])

/-! ### Independent draws -/

open Classical

variable (hN : 0 < N) (hL : 0 < L) (hf : ∀ s, 0 ≤ f s ∧ f s ≤ H)
include hN hL hf

theorem eventProb_not_hoeffdingClose (hH : 0 < H) : eventProb (iidDist μ N)
    (fun x => ¬HoeffdingClose H f (L / N) μ (empiricalDist x)) ≤ 2 * exp (-L) := by
  have tail := hμ.hoeffding_abs_of_mem hN (f := f) (c := 0) (ε := √(2 * (L / N)) / 2) hH
    (by simpa only [zero_add] using hf) (by positivity)
  rw [show (N : ℝ) * (2 * (√(2 * (L / N)) / 2) ^ 2) = L by
    rw [div_pow, sq_sqrt (by positivity)]; field] at tail
  exact (hμ.iid N).eventProb_le_of_imp tail fun x far => by linarith [not_le.1 far]

theorem eventProb_not_bernsteinClose : eventProb (iidDist μ N)
    (fun x => ¬BernsteinClose H f (L / N) μ (empiricalDist x)) ≤ 2 * exp (-L) := by
  have tail := hμ.bernstein_abs hN (hμ.abs_sub_mean_le (a := 0) (by simpa using hf)) (t := L / N)
    (by positivity)
  rw [mul_div_cancel₀ _ (by positivity), sqrt_mul (by positivity)] at tail
  exact (hμ.iid N).eventProb_le_of_imp tail fun _ => not_le.1

theorem eventProb_not_varianceClose : eventProb (iidDist μ N)
    (fun x => ¬VarianceClose H f (L / N) μ (empiricalDist x)) ≤ exp (-L) := by
  have hH : 0 ≤ H := hμ.nonempty.elim fun s => by linarith [hf s]
  have hq := hμ.sq_sub_mean_mem hf
  have tail := hμ.bernstein hN (f := fun s => -(f s - μ ⬝ᵥ f) ^ 2) (t := L / N)
    (hμ.abs_sub_mean_le (a := -H ^ 2) (H := H ^ 2) fun s => by constructor <;> linarith [hq s])
    (by positivity)
  have spread : √(distVar μ fun s => -(f s - μ ⬝ᵥ f) ^ 2) ≤ H * √(distVar μ f) := by
    refine sqrt_le_of_le_sq (by positivity) ?_
    rw [mul_pow, sq_sqrt (hμ.distVar_nonneg f), hμ.distVar_eq f]
    exact le_trans (le_of_eq (distVar_neg ..)) (hμ.distVar_le_mul_mean hq)
  rw [mul_div_cancel₀ _ (by positivity), sqrt_mul (by positivity)] at tail
  refine (hμ.iid N).eventProb_le_of_imp tail fun x far => ?_
  rw [mean_neg, mean_neg]
  linarith [not_le.1 far, hμ.distVar_eq f,
    mul_le_mul_of_nonneg_left spread (sqrt_nonneg (2 * (L / N)))]

end IsDist

/-! ### Functions that depend on the draws -/

namespace UniformClose
variable (close : UniformClose ℓ μ ν) (hμ : IsDist μ)
include close hμ

/-- The error on any function is a small multiple of its variance, plus a term in `ℓ`. -/
theorem mean_sub_le (hν : IsDist ν) (hf : ∀ s, |f s - μ ⬝ᵥ f| ≤ c) (hη : 0 < η)
    (small : η * c < 3) :
    ν ⬝ᵥ f - μ ⬝ᵥ f ≤ η / (2 * (1 - η * c / 3)) * distVar μ f + card S * ℓ / η := by
  have chernoff := close fun s => η * (f s - μ ⬝ᵥ f)
  rw [mean_const_mul, hν.dotProduct_sub_const] at chernoff
  refine le_of_mul_le_mul_left ?_ hη
  rw [mul_add, mul_div_cancel₀ _ (ne_of_gt hη)]
  linarith [hμ.logMeanExp_le_bernstein hf (le_of_lt hη) small]

theorem abs_mean_sub_le (hν : IsDist ν) (hf : ∀ s, |f s - μ ⬝ᵥ f| ≤ c) (hη : 0 < η)
    (small : η * c < 3) :
    |ν ⬝ᵥ f - μ ⬝ᵥ f| ≤ η / (2 * (1 - η * c / 3)) * distVar μ f + card S * ℓ / η := by
  have below := close.mean_sub_le hμ hν (f := fun s => -f s)
    (fun s => by rw [mean_neg, ← abs_neg]; exact le_trans (le_of_eq (by congr 1; ring)) (hf s))
    hη small
  rw [distVar_neg, mean_neg, mean_neg] at below
  exact abs_le.2 ⟨by linarith, close.mean_sub_le hμ hν hf hη small⟩

private theorem scaled (θ k : ℝ) (hc : 0 < c) (hf : ∀ s, 0 ≤ f s ∧ f s ≤ c)
    (chord : ∀ y : ℝ, 0 ≤ y → y ≤ 1 → exp (θ * y) ≤ 1 + θ * y + k * y) :
    θ * ν ⬝ᵥ f ≤ (θ + k) * μ ⬝ᵥ f + c * (card S * ℓ) := by
  have moment := hμ.logMeanExp_le (θ := θ) (c := k) (f := fun s => f s / c) (g := fun s => f s / c)
    fun s => chord _ (div_nonneg (hf s).1 (le_of_lt hc)) ((div_le_one hc).2 (hf s).2)
  have chernoff := close fun s => θ * (f s / c)
  rw [mean_const_mul] at chernoff
  rw [mean_div] at moment chernoff
  have : (θ * ν ⬝ᵥ f - (θ + k) * μ ⬝ᵥ f) / c ≤ card S * ℓ := by linarith
  linarith [(div_le_iff₀ hc).1 this]

/-- A function that is not negative has at most about twice its true mean. -/
theorem mean_le (hc : 0 < c) (hf : ∀ s, 0 ≤ f s ∧ f s ≤ c) :
    ν ⬝ᵥ f ≤ 2 * μ ⬝ᵥ f + c * (card S * ℓ) := by
  linarith [close.scaled hμ 1 1 hc hf fun y h0 h1 => by
    rw [one_mul]
    linarith [exp_le_one_add_add_sq (abs_le.2 ⟨by linarith, h1⟩), mul_le_of_le_one_left h0 h1]]

/-- A function that is not negative has at least about half its true mean. -/
theorem le_mean (hc : 0 < c) (hf : ∀ s, 0 ≤ f s ∧ f s ≤ c) :
    μ ⬝ᵥ f ≤ 2 * ν ⬝ᵥ f + 2 * c * (card S * ℓ) := by
  linarith [close.scaled hμ (-1) (1 / 2) hc hf fun y h0 h1 => by
    rw [neg_mul, one_mul]
    refine le_of_mul_le_mul_left (c := exp y) ?_ (exp_pos y)
    linarith [exp_mul_exp_neg y, mul_le_of_le_one_left h0 h1,
      mul_le_mul_of_nonneg_right (add_one_le_exp y) (show 0 ≤ 1 - y / 2 by linarith)]]

variable (hν : IsDist ν) (hH : 0 < H) (hf : ∀ s, 0 ≤ f s ∧ f s ≤ H)
include hν hH hf

theorem distVar_le : distVar ν f ≤ 2 * distVar μ f + H ^ 2 * (card S * ℓ) := by
  linarith [close.mean_le hμ (pow_pos hH 2) (hμ.sq_sub_mean_mem hf), hμ.distVar_eq f,
    hν.distVar_le_mean_sq f (μ ⬝ᵥ f)]

theorem le_distVar : distVar μ f ≤ 2 * distVar ν f + 2 * H ^ 2 * (card S * ℓ) := by
  linarith [close.le_mean hμ (pow_pos hH 2) (hν.sq_sub_mean_mem hf), hν.distVar_eq f,
    hμ.distVar_le_mean_sq f (ν ⬝ᵥ f)]

end UniformClose

end Formal
