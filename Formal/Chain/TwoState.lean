module

public import Formal.Chain.GroupInverse

/-!
# The chain on two states

Everything about `twoState a b` has a closed form, so it supplies worked examples, counterexamples
and lower bounds. Its second eigenvalue is `1 - a - b`.
-/

@[expose] public section

namespace Formal

variable {K : Type} [OrderedField K] {a b C lam : K}

/-- The chain that leaves state `0` with probability `a` and state `1` with probability `b`. -/
def twoState (a b : K) : Matrix (Fin 2) (Fin 2) K := ![![1 - a, a], ![b, 1 - b]]

/-- The stationary law of `twoState a b`; zero if `a + b = 0`. -/
def twoStateLaw (a b : K) : Fin 2 → K := ![b / (a + b), a / (a + b)]

theorem isStochastic_twoState (ha : 0 ≤ a) (ha1 : a ≤ 1) (hb : 0 ≤ b) (hb1 : b ≤ 1) :
    IsStochastic (twoState a b) := by
  simp [isStochastic_iff, isDist_iff, Fin.forall_fin_two, twoState, *]

theorem isPrimitive_twoState (ha : 0 < a) (ha1 : a < 1) (hb : 0 < b) (hb1 : b < 1) :
    IsPrimitive (twoState a b) := ⟨1, by simp [Fin.forall_fin_two, twoState, *]⟩

theorem isStationary_twoState (ha : 0 ≤ a) (hb : 0 ≤ b) (h : 0 < a + b) :
    IsStationary (twoState a b) (twoStateLaw a b) := by
  simp [isStationary_iff, isDist_iff, Fin.forall_fin_two, twoState, twoStateLaw]
  and_intros <;> first | positivity | field

theorem twoState_pow (h : 0 < a + b) (k : Nat) (s t : Fin 2) : (twoState a b ^ k) s t =
    twoStateLaw a b t + (1 - a - b) ^ k * ((if s = t then 1 else 0) - twoStateLaw a b t) := by
  induction k generalizing t with
  | zero => simp [Matrix.one_apply]
  | succ k ih =>
    rw [Matrix.pow_succ, Matrix.mul_apply, sum_fin_two, ih, ih]
    clear ih
    revert s t
    simp [Fin.forall_fin_two, twoState, twoStateLaw]
    and_intros <;> field

theorem tvDist_twoState_pow (ha : 0 ≤ a) (hb : 0 ≤ b) (h : 0 < a + b) (k : Nat) (s : Fin 2) :
    tvDist ((twoState a b ^ k) s) (twoStateLaw a b) = ![a, b] s / (a + b) * |1 - a - b| ^ k := by
  have ea : 1 - b / (a + b) = a / (a + b) := by field
  have eb : 1 - a / (a + b) = b / (a + b) := by field
  simp only [tvDist, twoState_pow h, add_sub_cancel_left, abs_mul, abs_pow]
  revert s
  simp [Fin.forall_fin_two, twoStateLaw, ea, eb, abs_div, abs_of_nonneg, le_of_lt h, ha, hb]
  constructor <;> ring

theorem mixes_twoState (ha : 0 ≤ a) (hb : 0 ≤ b) (h : 0 < a + b) (hC : max a b ≤ C * (a + b))
    (hlam : |1 - a - b| ≤ lam) (h0 : 0 < lam) (h1 : lam < 1) :
    Mixes (twoState a b) (twoStateLaw a b) C lam := by
  have hs : ∀ s, ![a, b] s / (a + b) ≤ C := by
    simpa [Fin.forall_fin_two, div_le_iff₀ h, max_le_iff] using hC
  have : 0 ≤ C := le_trans (div_nonneg ha (le_of_lt h)) (hs 0)
  exact ⟨h0, h1, fun s k => by rw [tvDist_twoState_pow ha hb h]; gcongr⟩

theorem groupInverse_twoState (h : 0 < a + b) : groupInverse (twoState a b) (twoStateLaw a b) =
    (1 / (a + b) ^ 2) • ![![a, -a], ![-b, b]] := by
  rw [groupInverse, Matrix.IsInverse.inv_eq
    (B := (1 / (a + b) ^ 2) • ![![a, -a], ![-b, b]] + rankOne (twoStateLaw a b))]
  · entrywise
  · constructor <;>
      simp [funext_iff, Fin.forall_fin_two, Matrix.mul_apply, Matrix.one_apply, twoState,
        twoStateLaw] <;>
      and_intros <;> field

end Formal
