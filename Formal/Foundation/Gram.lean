module

public import Formal.Foundation.Euclid
public import Formal.Foundation.Outer
import Formal.Foundation.Semidefinite

/-!
# The matrix of ridge regression

`ridgeGram s x l` is `s I` plus the outer products of a list of vectors. It is symmetric and at
least `s I`, and by the Sherman–Morrison formula it has an inverse. That inverse measures how little
the vectors say about a direction. No determinant or eigenvalue is used.
-/

@[expose] public section

namespace Formal

open Matrix

section OrderedField
variable {K : Type} [OrderedField K] {ι : Type _} [Fintype ι] {A : Matrix ι ι K} {s : K}

/-- `A` is symmetric, invertible and at least `s I`, with `s > 0`. -/
structure Matrix.IsCoercive (A : Matrix ι ι K) (s : K) : Prop where
  /-- The lower bound is positive. -/
  pos : 0 < s
  /-- The matrix is symmetric. -/
  symm : ∀ u v, u ⬝ᵥ A *ᵥ v = v ⬝ᵥ A *ᵥ u
  /-- The quadratic form is at least `s` times the squared length. -/
  le : ∀ v, s * v ⬝ᵥ v ≤ v ⬝ᵥ A *ᵥ v
  /-- The inverse exists. -/
  isInverse : IsInverse A A⁻¹

namespace Matrix.IsCoercive
variable (h : IsCoercive A s)
include h

theorem nonneg (v : ι → K) : 0 ≤ v ⬝ᵥ A *ᵥ v :=
  le_trans (mul_nonneg (le_of_lt h.pos) (dotProduct_self_nonneg v)) (h.le v)

theorem inv_symm (u v : ι → K) : u ⬝ᵥ A⁻¹ *ᵥ v = v ⬝ᵥ A⁻¹ *ᵥ u := by
  simpa only [h.isInverse.mulVec_cancel, dotProduct_comm (A⁻¹ *ᵥ _)] using
    h.symm (A⁻¹ *ᵥ v) (A⁻¹ *ᵥ u)

/-- Completing the square. -/
theorem complete_square (w v : ι → K) : 2 * w ⬝ᵥ v - w ⬝ᵥ A *ᵥ w =
    v ⬝ᵥ A⁻¹ *ᵥ v - (w - A⁻¹ *ᵥ v) ⬝ᵥ A *ᵥ (w - A⁻¹ *ᵥ v) := by
  simp only [mulVec_sub, sub_dotProduct, dotProduct_sub, h.symm (A⁻¹ *ᵥ v) w,
    h.isInverse.mulVec_cancel, dotProduct_comm (A⁻¹ *ᵥ v) v]
  ring

theorem le_inv (w v : ι → K) : 2 * w ⬝ᵥ v - w ⬝ᵥ A *ᵥ w ≤ v ⬝ᵥ A⁻¹ *ᵥ v := by
  linarith [h.complete_square w v, h.nonneg (w - A⁻¹ *ᵥ v)]

theorem inv_nonneg (v : ι → K) : 0 ≤ v ⬝ᵥ A⁻¹ *ᵥ v := by simpa using h.le_inv 0 v

theorem mul_sq_le_inv (v : ι → K) : s * (A⁻¹ *ᵥ v) ⬝ᵥ A⁻¹ *ᵥ v ≤ v ⬝ᵥ A⁻¹ *ᵥ v := by
  simpa only [h.isInverse.mulVec_cancel, dotProduct_comm _ v] using h.le (A⁻¹ *ᵥ v)

theorem inv_le (v : ι → K) : v ⬝ᵥ A⁻¹ *ᵥ v ≤ v ⬝ᵥ v / s := by
  have square := dotProduct_self_nonneg (v - s • A⁻¹ *ᵥ v)
  simp only [sub_dotProduct, dotProduct_sub, smul_dotProduct, dotProduct_smul,
    dotProduct_comm (A⁻¹ *ᵥ v) v] at square
  rw [le_div_iff₀ h.pos]
  linarith [mul_le_mul_of_nonneg_left (h.mul_sq_le_inv v) (le_of_lt h.pos)]

/-- The Cauchy–Schwarz inequality for the inverse. -/
theorem sq_inv_le (u v : ι → K) : (u ⬝ᵥ A⁻¹ *ᵥ v) ^ 2 ≤ (u ⬝ᵥ A⁻¹ *ᵥ u) * v ⬝ᵥ A⁻¹ *ᵥ v :=
  sq_dotProduct_mulVec_le h.inv_symm h.inv_nonneg u v

theorem inv_apply_self (i : ι) : 0 ≤ A⁻¹ i i ∧ A⁻¹ i i ≤ 1 / s := by
  simpa [one_apply] using
    And.intro (h.inv_nonneg ((1 : Matrix ι ι K) i)) (h.inv_le ((1 : Matrix ι ι K) i))

theorem abs_inv_apply_le (i j : ι) : |A⁻¹ i j| ≤ 1 / s := by
  have pos := h.pos
  refine abs_le_of_sq_le_sq ?_ (by positivity)
  calc A⁻¹ i j ^ 2 ≤ A⁻¹ i i * A⁻¹ j j := by
        simpa using h.sq_inv_le ((1 : Matrix ι ι K) i) ((1 : Matrix ι ι K) j)
    _ ≤ (1 / s) ^ 2 := by
        rw [sq]
        exact mul_le_mul (h.inv_apply_self i).2 (h.inv_apply_self j).2 (h.inv_apply_self j).1
          (by positivity)

theorem isInverse_add (x : ι → K) : IsInverse (A + vecMulVec x x)
    (A⁻¹ - (1 + x ⬝ᵥ A⁻¹ *ᵥ x)⁻¹ • vecMulVec (A⁻¹ *ᵥ x) (A⁻¹ *ᵥ x)) := by
  have symmetric : x ᵥ* A⁻¹ = A⁻¹ *ᵥ x := funext fun i => by
    simpa [dotProduct_mulVec, dotProduct_comm (x ᵥ* _)] using
      (dotProduct_mulVec ..).symm.trans
        ((h.inv_symm x ((1 : Matrix ι ι K) i)).trans (one_dotProduct ..))
  simpa only [symmetric] using
    h.isInverse.add_vecMulVec (x := x) (y := x) (ne_of_gt (by linarith [h.inv_nonneg x]))

theorem add_vecMulVec (x : ι → K) : IsCoercive (A + vecMulVec x x) s where
  pos := h.pos
  symm u v := by
    simp only [add_mulVec, vecMulVec_mulVec, dotProduct_add, dotProduct_smul, h.symm u v,
      dotProduct_comm x]
    ring
  le v := by
    simp only [add_mulVec, vecMulVec_mulVec, dotProduct_add, dotProduct_smul, dotProduct_comm x]
    linarith [h.le v, mul_self_nonneg (v ⬝ᵥ x)]
  isInverse := (h.isInverse_add x).inv_eq.symm ▸ h.isInverse_add x

end Matrix.IsCoercive

variable {κ : Type _}

/-- `s I` plus the outer products of the vectors `x i`, for `i` in the list `l`. -/
def ridgeGram (s : K) (x : κ → ι → K) (l : List κ) : Matrix ι ι K :=
  fun a b => s * (1 : Matrix ι ι K) a b + ∑ i ∈ l, x i a * x i b

/-- The sum of `c i • x i`, for `i` in the list `l`. -/
def linearCombo (c : κ → K) (x : κ → ι → K) (l : List κ) (a : ι) : K := ∑ i ∈ l, c i * x i a

variable (x : κ → ι → K) (l : List κ)

theorem ridgeGram_nil : ridgeGram s x [] = s • 1 := by entrywise [ridgeGram]

theorem ridgeGram_cons (i : κ) :
    ridgeGram s x (i :: l) = ridgeGram s x l + vecMulVec (x i) (x i) := by
  entrywise [ridgeGram, vecMulVec]

theorem dotProduct_linearCombo (v : ι → K) (c : κ → K) :
    v ⬝ᵥ linearCombo c x l = ∑ i ∈ l, c i * v ⬝ᵥ x i := by
  simp only [dotProduct, linearCombo, mul_sum, mul_left_comm (v _)]
  exact sum_comm

theorem ridgeGram_mulVec (v : ι → K) :
    ridgeGram s x l *ᵥ v = s • v + linearCombo (fun i => v ⬝ᵥ x i) x l := by
  induction l with
  | nil => rw [ridgeGram_nil, smul_mulVec, one_mulVec]; entrywise [linearCombo]
  | cons i l ih =>
    rw [ridgeGram_cons, add_mulVec, ih, vecMulVec_mulVec, dotProduct_comm]
    entrywise [linearCombo]

theorem dotProduct_ridgeGram (v : ι → K) :
    v ⬝ᵥ ridgeGram s x l *ᵥ v = s * v ⬝ᵥ v + ∑ i ∈ l, (v ⬝ᵥ x i) ^ 2 := by
  simp only [ridgeGram_mulVec, dotProduct_add, dotProduct_smul, dotProduct_linearCombo, sq]

theorem isCoercive_ridgeGram (hs : 0 < s) : IsCoercive (ridgeGram s x l) s := by
  induction l with
  | nil =>
    have inverse : IsInverse (s • 1 : Matrix ι ι K) (s⁻¹ • 1) := by
      apply isInverse_of_mulVec <;> intro v <;> funext i <;> simp [smul_mulVec] <;> field
    rw [ridgeGram_nil]
    exact ⟨hs, fun u v => by simp [smul_mulVec, dotProduct_comm u], by simp [smul_mulVec],
      inverse.inv_eq.symm ▸ inverse⟩
  | cons i l ih => exact ridgeGram_cons x l i ▸ ih.add_vecMulVec (x i)

end OrderedField

/-! ### The norm of the inverse -/

variable {ℝ : Type} [RealField ℝ] {ι : Type _} [Fintype ι] {A : Matrix ι ι ℝ}

theorem dotProduct_self_le_one {v : ι → ℝ} (h : ‖v‖₂ ≤ 1) : v ⬝ᵥ v ≤ 1 :=
  twoNorm_sq v ▸ pow_le_one₀ (twoNorm_nonneg v) h

theorem abs_le_twoNorm (v : ι → ℝ) (i : ι) : |v i| ≤ ‖v‖₂ :=
  le_sqrt_of_sq_le (by rw [sq_abs, sq]; exact single_le_sum (fun i => mul_self_nonneg (v i)) i)

theorem abs_dotProduct_le_card {x v : ι → ℝ} {g : ℝ} (hx : ‖x‖₂ ≤ 1) (hv : ∀ a, |v a| ≤ g) :
    |x ⬝ᵥ v| ≤ card ι * g :=
  le_trans (abs_sum_le_sum_abs _) <| le_trans
    (sum_le_sum fun a => abs_mul_le (le_trans (abs_le_twoNorm x a) hx) (hv a)) (by simp)

theorem twoNorm_le_of_abs_le {v : ι → ℝ} {c : ℝ} (hc : 0 ≤ c) (h : ∀ i, |v i| ≤ c) :
    ‖v‖₂ ≤ √(card ι : ℝ) * c := by
  refine sqrt_le_of_le_sq (by positivity) ?_
  rw [mul_pow, sq_sqrt (cast_nonneg _)]
  exact le_trans (sum_le_sum fun i => sq (v i) ▸ sq_le_sq_of_abs_le (h i)) (by simp)

theorem twoNorm_linearCombo_le {κ : Type _} {c : κ → ℝ} {x : κ → ι → ℝ} {l : List κ} {b : ℝ}
    (hc : ∀ i ∈ l, |c i| ≤ b) (hx : ∀ i, ‖x i‖₂ ≤ 1) : ‖linearCombo c x l‖₂ ≤ l.length * b := by
  induction l with
  | nil => simp [show linearCombo c x [] = 0 from rfl]
  | cons i l ih =>
    rw [List.forall_mem_cons] at hc
    rw [show linearCombo c x (i :: l) = c i • x i + linearCombo c x l from rfl, List.length_cons,
      cast_add, cast_one]
    linarith [twoNorm_add_le (c i • x i) (linearCombo c x l), twoNorm_smul (c i) (x i), ih hc.2,
      mul_le_of_le_one_right (abs_nonneg (c i)) (hx i)]

/-- `√(vᵀ A⁻¹ v)`, and `0` if `A` is singular or the form is negative. -/
noncomputable def Matrix.invNorm (A : Matrix ι ι ℝ) (v : ι → ℝ) : ℝ := √(v ⬝ᵥ A⁻¹ *ᵥ v)

@[positivity] theorem Matrix.invNorm_nonneg (A : Matrix ι ι ℝ) (v : ι → ℝ) : 0 ≤ invNorm A v :=
  sqrt_nonneg _

namespace Matrix.IsCoercive

theorem invNorm_sq {s : ℝ} (h : IsCoercive A s) (v : ι → ℝ) : invNorm A v ^ 2 = v ⬝ᵥ A⁻¹ *ᵥ v :=
  sq_sqrt (h.inv_nonneg v)

theorem abs_inv_le {s : ℝ} (h : IsCoercive A s) (u v : ι → ℝ) :
    |u ⬝ᵥ A⁻¹ *ᵥ v| ≤ invNorm A u * invNorm A v :=
  abs_le_of_sq_le_sq (by simpa only [mul_pow, h.invNorm_sq] using h.sq_inv_le u v) (by positivity)

theorem invNorm_add_le {s : ℝ} (h : IsCoercive A s) (u v : ι → ℝ) :
    invNorm A (u + v) ≤ invNorm A u + invNorm A v := by
  refine sqrt_le_of_le_sq (by positivity) ?_
  simp only [mulVec_add, add_dotProduct, dotProduct_add, h.inv_symm v u]
  linarith [h.invNorm_sq u, h.invNorm_sq v, abs_le.1 (h.abs_inv_le u v)]

theorem invNorm_le (h : IsCoercive A 1) (v : ι → ℝ) : invNorm A v ≤ ‖v‖₂ :=
  sqrt_le_sqrt (by simpa using h.inv_le v)

theorem twoNorm_inv_le (h : IsCoercive A 1) (v : ι → ℝ) : ‖A⁻¹ *ᵥ v‖₂ ≤ ‖v‖₂ :=
  le_trans (sqrt_le_sqrt (by simpa using h.mul_sq_le_inv v)) (h.invNorm_le v)

end Matrix.IsCoercive

end Formal
