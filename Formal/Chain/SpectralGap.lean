module

public import Formal.Chain.Event
public import Formal.Chain.Reversible
public import Formal.Foundation.Semidefinite
public import Formal.Foundation.Supremum

/-!
# The spectral gap

The gap is the least ratio of the Dirichlet form to the variance: the best constant of Poincaré's
inequality. For a reversible chain, one minus the gap is the largest eigenvalue on the functions of
mean zero (`IsReversible.exists_eigenvector`, `spectralGap_le_of_eigenvector`). An irreducible chain
has a positive gap.

## Implementation notes

The definition by the ratio needs no eigenvalues, and serves chains that are not reversible too. It
is not the absolute gap: the chain that alternates between two states has the gap `2`. A law on one
state admits no ratio, and the gap is then `0`; the hypothesis `∃ s, 0 < ρ s ∧ ρ s < 1` excludes
that.
-/

@[expose] public section

namespace Formal

open Matrix

section OrderedField
variable {K : Type} [OrderedField K] {S : Type _} [Fintype S] {P : Matrix S S K} {ρ : S → K}

/-- The symmetric matrix of the form `dirichletForm P ρ f - c * distVar ρ f`, for a stationary
`ρ`. -/
def poincareMatrix (P : Matrix S S K) (ρ : S → K) (c : K) : Matrix S S K := fun s t =>
  (if s = t then (1 - c) * ρ s else 0) - (ρ s * P s t + ρ t * P t s) / 2 + c * (ρ s * ρ t)

theorem poincareMatrix_mulVec (c : K) (f : S → K) (s : S) : (poincareMatrix P ρ c *ᵥ f) s =
    (1 - c) * ρ s * f s - (ρ s * (P *ᵥ f) s + ∑ t, ρ t * P t s * f t) / 2 + c * ρ s * ρ ⬝ᵥ f := by
  rw [← sum_ite_eq s fun t => (1 - c) * ρ s * f t]
  · simp only [mulVec_apply, dotProduct, poincareMatrix, ← ite_zero_mul]
    sum_ring
  · exact inferInstance

private theorem dotProduct_poincareMatrix (c : K) (f g : S → K) : f ⬝ᵥ poincareMatrix P ρ c *ᵥ g =
    (1 - c) * ∑ s, ρ s * (f s * g s) -
      (∑ s, ρ s * (f s * (P *ᵥ g) s) + ∑ s, ρ s * (g s * (P *ᵥ f) s)) / 2 +
      c * ρ ⬝ᵥ f * ρ ⬝ᵥ g := by
  have swap : ∑ s, ρ s * (g s * (P *ᵥ f) s) = ∑ s, f s * ∑ t, ρ t * P t s * g t := by
    simp only [mulVec_apply, mul_sum]
    exact sum_comm.trans (sum_congr fun _ => sum_congr fun _ => by ring)
  simp only [swap, dotProduct.eq_1 f, dotProduct.eq_1 ρ f, poincareMatrix_mulVec]
  simp only [mul_sum (l := univ) c, mul_sum (l := univ) (1 - c), sum_mul (ρ ⬝ᵥ g),
    ← sum_add_distrib, sum_div (2 : K), ← sum_sub_distrib]
  exact sum_congr fun _ => by ring

private theorem poincareMatrix_symm (c : K) (f g : S → K) :
    f ⬝ᵥ poincareMatrix P ρ c *ᵥ g = g ⬝ᵥ poincareMatrix P ρ c *ᵥ f := by
  simp only [dotProduct_poincareMatrix, mul_comm (f _) (g _)]
  ring

theorem quadratic_poincareMatrix (hP : IsStochastic P) (hρ : IsStationary P ρ) (c : K) (f : S → K) :
    f ⬝ᵥ poincareMatrix P ρ c *ᵥ f = dirichletForm P ρ f - c * distVar ρ f := by
  simp only [dotProduct_poincareMatrix, dirichletForm_eq hP hρ, distVar, sq]
  rw [dotProduct.eq_1 ρ fun s => f s * f s]
  ring

theorem distVar_indicator (B : S → Prop) [DecidablePred B] :
    distVar ρ (fun s => if B s then 1 else 0) = eventProb ρ B * (1 - eventProb ρ B) := by
  have square (s : S) : (if B s then 1 else 0 : K) ^ 2 = if B s then 1 else 0 := by split <;> simp
  simp only [distVar, square, ← eventProb_eq_dotProduct]
  ring

private theorem exists_distVar_pos (spread : ∃ s, 0 < ρ s ∧ ρ s < 1) : ∃ f, 0 < distVar ρ f :=
  spread.elim fun s ⟨pos, less⟩ => ⟨fun t => if t = s then 1 else 0, by
    simpa [distVar_indicator, eventProb] using mul_pos pos (sub_pos.2 less)⟩

end OrderedField

variable {ℝ : Type} [RealField ℝ] {S : Type _} [Fintype S] {P : Matrix S S ℝ} {ρ f : S → ℝ} {c : ℝ}

/-- The infimum of the Dirichlet form over the variance; `0` if no function has a positive
variance. -/
noncomputable def spectralGap (P : Matrix S S ℝ) (ρ : S → ℝ) : ℝ :=
  sInf fun c => ∃ f, 0 < distVar ρ f ∧ c = dirichletForm P ρ f / distVar ρ f

/-- **Poincaré's inequality.** -/
theorem spectralGap_mul_distVar_le (hP : IsStochastic P) (hρ : IsDist ρ) (f : S → ℝ) :
    spectralGap P ρ * distVar ρ f ≤ dirichletForm P ρ f := by
  obtain zero | pos := eq_or_lt_of_le (hρ.distVar_nonneg f)
  · simpa [← zero] using dirichletForm_nonneg hP hρ f
  · exact (le_div_iff₀ pos).1 <| sInf_le (c := 0)
      (fun _ ⟨g, pos, e⟩ => e ▸ div_nonneg (dirichletForm_nonneg hP hρ g) (le_of_lt pos))
        ⟨f, pos, rfl⟩

/-- The gap is the best constant of Poincaré's inequality. -/
theorem le_spectralGap_iff (hP : IsStochastic P) (hρ : IsDist ρ) (spread : ∃ s, 0 < ρ s ∧ ρ s < 1) :
    c ≤ spectralGap P ρ ↔ ∀ f, c * distVar ρ f ≤ dirichletForm P ρ f := by
  obtain ⟨g, pos⟩ := exists_distVar_pos spread
  exact ⟨fun h f => le_trans (mul_le_mul_of_nonneg_right h (hρ.distVar_nonneg f))
      (spectralGap_mul_distVar_le hP hρ f),
    fun h => le_sInf ⟨g, pos, rfl⟩ fun _ ⟨f, pos, e⟩ => e ▸ (le_div_iff₀ pos).2 (h f)⟩

theorem spectralGap_nonneg (hP : IsStochastic P) (hρ : IsDist ρ) (spread : ∃ s, 0 < ρ s ∧ ρ s < 1) :
    0 ≤ spectralGap P ρ :=
  (le_spectralGap_iff hP hρ spread).2 fun f => by simpa using dirichletForm_nonneg hP hρ f

/-- Finitely many comparisons decide a lower bound on the gap. -/
theorem le_spectralGap_iff_pivotsNonneg (hP : IsStochastic P) (hρ : IsStationary P ρ)
    (spread : ∃ s, 0 < ρ s ∧ ρ s < 1) :
    c ≤ spectralGap P ρ ↔ PivotsNonneg (onFin (poincareMatrix P ρ c)) := by
  simp only [le_spectralGap_iff hP hρ.toIsDist spread, ← nonneg_iff_pivotsNonneg,
    quadratic_poincareMatrix hP hρ, sub_nonneg]

/-- An eigenvalue whose eigenvector is not constant is at most one minus the gap. -/
theorem spectralGap_le_of_eigenvector (hP : IsStochastic P) (hρ : IsStationary P ρ)
    (eigen : P *ᵥ f = c • f) (pos : 0 < distVar ρ f) : spectralGap P ρ ≤ 1 - c := by
  have mean : c * ρ ⬝ᵥ f = ρ ⬝ᵥ f := by rw [← dotProduct_smul, ← eigen, hρ.dotProduct_mulVec]
  have cross : ∑ s, ρ s * (f s * (P *ᵥ f) s) = c * ρ ⬝ᵥ fun s => f s ^ 2 := by
    entrywise [eigen, dotProduct]
  refine le_of_mul_le_mul_right
    (le_trans (spectralGap_mul_distVar_le hP hρ.toIsDist f) (le_of_eq ?_)) pos
  rw [dirichletForm_eq hP hρ, cross, distVar]
  field [mean]

/-- The easy half of Cheeger's inequality: the flow out of a set bounds the gap. -/
theorem IsReversible.spectralGap_mul_le_flow (h : IsReversible P ρ) (hP : IsStochastic P)
    (hρ : IsDist ρ) (B : S → Prop) [DecidablePred B] :
    spectralGap P ρ * (eventProb ρ B * (1 - eventProb ρ B)) ≤
      ∑ s, ∑ t, if B s ∧ ¬B t then ρ s * P s t else 0 := by
  have both : ∑ s, ∑ t, ρ s * P s t * ((if B s then 1 else 0) - if B t then 1 else 0) ^ 2 =
      ∑ s, ∑ t, (if B s ∧ ¬B t then ρ s * P s t else 0) +
        ∑ s, ∑ t, if B t ∧ ¬B s then ρ t * P t s else 0 := by
    simp only [← sum_add_distrib]
    exact sum_congr fun s => sum_congr fun t => by by_cases B s <;> by_cases B t <;> simp [*, h s t]
  have poincare := spectralGap_mul_distVar_le hP hρ fun s => if B s then 1 else 0
  rw [sum_comm (f := fun s t => if B t ∧ ¬B s then ρ t * P t s else 0)] at both
  rw [distVar_indicator, dirichletForm, both] at poincare
  linarith

section Attained
variable (hP : IsStochastic P) (hρ : IsStationary P ρ) (spread : ∃ s, 0 < ρ s ∧ ρ s < 1)
include hP hρ

private theorem poincareMatrix_nonneg (f : S → ℝ) :
    0 ≤ f ⬝ᵥ poincareMatrix P ρ (spectralGap P ρ) *ᵥ f :=
  quadratic_poincareMatrix hP hρ _ f ▸ sub_nonneg.2 (spectralGap_mul_distVar_le hP hρ.toIsDist f)

include spread

/-- The ratio attains its infimum. Otherwise the form of Poincaré's inequality, plus the squared
mean, would be definite, and a larger constant would serve. -/
theorem exists_dirichletForm_eq (pos : ∀ s, 0 < ρ s) :
    ∃ f, ρ ⬝ᵥ f = 0 ∧ 0 < distVar ρ f ∧ dirichletForm P ρ f = spectralGap P ρ * distVar ρ f := by
  refine Classical.byContradiction fun none => ?_
  let A := poincareMatrix P ρ (spectralGap P ρ) + vecMulVec ρ ρ
  have form (f g : S → ℝ) :
      f ⬝ᵥ A *ᵥ g = f ⬝ᵥ poincareMatrix P ρ (spectralGap P ρ) *ᵥ g + ρ ⬝ᵥ g * ρ ⬝ᵥ f := by
    simp only [A, add_mulVec, vecMulVec_mulVec, dotProduct_add, dotProduct_smul,
      dotProduct_comm f ρ]
  have nonneg := poincareMatrix_nonneg hP hρ
  have definite (f : S → ℝ) (zero : f ⬝ᵥ A *ᵥ f = 0) : f = 0 := by
    rw [form] at zero
    have centred : ρ ⬝ᵥ f = 0 :=
      sq_eq_zero_iff.1 (le_antisymm (by linarith [nonneg f]) (sq_nonneg _))
    rw [centred, quadratic_poincareMatrix hP hρ] at zero
    have flat : distVar ρ f ≤ 0 := not_lt.1 fun varies => none ⟨f, centred, varies, by linarith⟩
    funext s
    simpa [ne_of_gt (pos s)] using eq_zero_of_sum_nonpos (f := fun s => ρ s * f s ^ 2)
      (fun s => mul_nonneg (hρ.nonneg s) (sq_nonneg _))
      (show (ρ ⬝ᵥ fun s => f s ^ 2) ≤ 0 by simpa [distVar, centred] using flat) s
  obtain ⟨C, hC, dominates⟩ := exists_le_mul_quadratic (A := A)
    (fun f g => by rw [form, form, poincareMatrix_symm, Formal.mul_comm])
    (fun f => form f f ▸ add_nonneg (nonneg f) (mul_self_nonneg _)) definite
  have larger : spectralGap P ρ + 1 / C ≤ spectralGap P ρ :=
    (le_spectralGap_iff hP hρ.toIsDist spread).2 fun f => by
      let g (s : S) := f s - ρ ⬝ᵥ f
      have centred : ρ ⬝ᵥ g = 0 := by simp [g, hρ.dotProduct_sub_const]
      have moment : (ρ ⬝ᵥ fun s => g s ^ 2) = distVar ρ f := by simp [g, hρ.dotProduct_sq_sub]
      have length : distVar ρ f ≤ g ⬝ᵥ g := moment ▸ sum_le_sum fun s =>
        sq (g s) ▸ mul_le_of_le_one_left (sq_nonneg _) (hρ.le_one s)
      have bound := le_trans length (dominates g)
      rw [form, quadratic_poincareMatrix hP hρ, dirichletForm_sub_const, distVar.eq_1 ρ g, moment,
        centred, Formal.mul_comm C, ← div_le_iff₀ hC] at bound
      linarith
  linarith [div_pos zero_lt_one hC]

theorem spectralGap_le_iff (pos : ∀ s, 0 < ρ s) :
    spectralGap P ρ ≤ c ↔ ∃ f, 0 < distVar ρ f ∧ dirichletForm P ρ f ≤ c * distVar ρ f := by
  obtain ⟨g, -, varies, attains⟩ := exists_dirichletForm_eq hP hρ spread pos
  exact ⟨fun h => ⟨g, varies, attains ▸ mul_le_mul_of_nonneg_right h (le_of_lt varies)⟩,
    fun ⟨f, varies, h⟩ =>
      le_of_mul_le_mul_right (le_trans (spectralGap_mul_distVar_le hP hρ.toIsDist f) h) varies⟩

/-- For a reversible chain, one minus the gap is an eigenvalue on the functions of mean zero. -/
theorem IsReversible.exists_eigenvector (h : IsReversible P ρ) (pos : ∀ s, 0 < ρ s) :
    ∃ f, ρ ⬝ᵥ f = 0 ∧ 0 < distVar ρ f ∧ P *ᵥ f = (1 - spectralGap P ρ) • f := by
  obtain ⟨f, centred, varies, attains⟩ := exists_dirichletForm_eq hP hρ spread pos
  refine ⟨f, centred, varies, funext fun s => ?_⟩
  have critical :=
    congrFun (mulVec_eq_zero_of_quadratic (poincareMatrix_symm _) (poincareMatrix_nonneg hP hρ)
      (x := f) (by rw [quadratic_poincareMatrix hP hρ, attains, sub_self])) s
  have reverse : ∑ t, ρ t * P t s * f t = ρ s * (P *ᵥ f) s := by
    simp only [h _ s, mulVec_apply]
    sum_ring
  rw [poincareMatrix_mulVec, centred, reverse, zero_apply] at critical
  rw [smul_apply, smul_eq_mul]
  exact le_antisymm (le_of_mul_le_mul_left (by linarith) (pos s))
    (le_of_mul_le_mul_left (by linarith) (pos s))

theorem IsIrreducible.spectralGap_pos (h : IsIrreducible P) : 0 < spectralGap P ρ := by
  refine not_le.1 fun small => ?_
  obtain ⟨f, varies, flat⟩ := (spectralGap_le_iff hP hρ spread (h.stationary_pos hP hρ)).1 small
  have constant := (h.dirichletForm_eq_zero_iff hP hρ).1
    (le_antisymm (by simpa using flat) (dirichletForm_nonneg hP hρ.toIsDist f))
  obtain ⟨s, -⟩ := spread
  rw [show f = fun _ => f s from funext (constant · s)] at varies
  simp [distVar, hρ.toIsDist.dotProduct_const] at varies

end Attained

end Formal
