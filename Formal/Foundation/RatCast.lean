module

public import Formal.Foundation.Product
public import Formal.Foundation.Real

/-!
# The rationals inside an ordered field

`(q : K)` embeds `Rat` in any ordered field, preserving the operations and the order. So a fact that
was computed at `Rat` holds in `K`; `push_cast` and `norm_cast` move the cast. In a complete field
the rationals are dense (`exists_rat_btwn`).
-/

@[expose] public section

namespace Formal

open Lean.Grind Field.NormNum

variable {K : Type} [OrderedField K] {ι : Type _} {p q : Rat}

/-- A rational number as an element of `K`: its numerator divided by its denominator. -/
@[coe] def ratCast (q : Rat) : K := ofRat q

scoped instance : CoeTail Rat K := ⟨ratCast⟩
scoped instance : CoeHTCT Rat K := ⟨ratCast⟩

theorem ratCast_def (q : Rat) : (q : K) = (q.num : K) / (q.den : K) := rfl

@[simp, norm_cast] theorem ratCast_natCast (n : Nat) : ((n : Rat) : K) = n := (natCast_eq n).symm
@[simp, norm_cast] theorem ratCast_intCast (n : Int) : ((n : Rat) : K) = n := (intCast_eq n).symm

@[simp, norm_cast, arith_norm]
theorem ratCast_ofNat (n : Nat) : ((no_index (OfNat.ofNat n) : Rat) : K) = OfNat.ofNat n :=
  (ofNat_eq n).symm

@[norm_cast] theorem ratCast_zero : ((0 : Rat) : K) = 0 := ratCast_ofNat 0
@[norm_cast] theorem ratCast_one : ((1 : Rat) : K) = 1 := ratCast_ofNat 1

@[simp, norm_cast, arith_norm]
theorem ratCast_add (p q : Rat) : ((p + q : Rat) : K) = p + q := ofRat_add p q

@[simp, norm_cast, arith_norm]
theorem ratCast_sub (p q : Rat) : ((p - q : Rat) : K) = p - q := ofRat_sub p q

@[simp, norm_cast, arith_norm]
theorem ratCast_neg (q : Rat) : ((-q : Rat) : K) = -q := ofRat_neg q

@[simp, norm_cast, arith_norm]
theorem ratCast_mul (p q : Rat) : ((p * q : Rat) : K) = p * q := ofRat_mul p q

@[simp, norm_cast, arith_norm]
theorem ratCast_inv (q : Rat) : ((q⁻¹ : Rat) : K) = (q : K)⁻¹ := ofRat_inv q

@[simp, norm_cast, arith_norm]
theorem ratCast_div (p q : Rat) : ((p / q : Rat) : K) = p / q := ofRat_div p q

@[simp, norm_cast, arith_norm]
theorem ratCast_pow (q : Rat) (n : Nat) : ((q ^ n : Rat) : K) = (q : K) ^ n := ofRat_npow q n

@[simp] theorem ratCast_nonneg : (0 : K) ≤ q ↔ 0 ≤ q := by
  rw [ratCast_def, le_div_iff₀ (cast_pos.2 q.den_pos), zero_mul, ← Rat.num_nonneg]
  exact ⟨fun h => OrderedRing.le_of_intCast_le_intCast (R := K) _ _ (by rwa [Ring.intCast_zero]),
    OrderedRing.nonneg_intCast_of_nonneg _⟩

@[simp, norm_cast] theorem ratCast_le : (p : K) ≤ q ↔ p ≤ q := by
  rw [← sub_nonneg, ← ratCast_sub, ratCast_nonneg, sub_nonneg]

@[simp, norm_cast] theorem ratCast_lt : (p : K) < q ↔ p < q := by simp only [← not_le, ratCast_le]

@[simp, norm_cast] theorem ratCast_inj : (p : K) = q ↔ p = q := by
  grind [ratCast_le (K := K) (p := p) (q := q), ratCast_le (K := K) (p := q) (q := p)]

@[simp] theorem ratCast_pos : (0 : K) < q ↔ 0 < q := by rw [← ratCast_zero, ratCast_lt]
@[simp] theorem ratCast_eq_zero : (q : K) = 0 ↔ q = 0 := by rw [← ratCast_zero, ratCast_inj]

@[simp, norm_cast] theorem ratCast_ite (c : Prop) [Decidable c] (p q : Rat) :
    ((if c then p else q : Rat) : K) = if c then (p : K) else q := apply_ite ..

@[simp, norm_cast] theorem ratCast_abs (q : Rat) : ((|q| : Rat) : K) = |(q : K)| := by
  simp [abs_def]

@[simp, norm_cast] theorem ratCast_max (p q : Rat) : ((max p q : Rat) : K) = max (p : K) q := by
  simp [max_def]

@[simp, norm_cast] theorem ratCast_min (p q : Rat) : ((min p q : Rat) : K) = min (p : K) q := by
  simp [min_def]

@[simp, norm_cast] theorem ratCast_sum (l : List ι) (f : ι → Rat) :
    ((∑ i ∈ l, f i : Rat) : K) = ∑ i ∈ l, (f i : K) := by induction l <;> simp [*]

@[simp, norm_cast] theorem ratCast_prod (l : List ι) (f : ι → Rat) :
    ((∏ i ∈ l, f i : Rat) : K) = ∏ i ∈ l, (f i : K) := by induction l <;> simp [*]

/-- Between two real numbers lies a fraction `(a - b) / n` of natural numbers. -/
theorem exists_nat_div_btwn {ℝ : Type} [RealField ℝ] {x y : ℝ} (h : x < y) :
    ∃ a b n : Nat, x < ((a : ℝ) - b) / n ∧ ((a : ℝ) - b) / n < y := by
  obtain ⟨n, hn⟩ := exists_nat_gt (1 / (y - x))
  have hpos : (0 : ℝ) < n := lt_of_le_of_lt (by positivity) hn
  rw [div_lt_iff₀ (by positivity)] at hn
  obtain ⟨b, hb⟩ := exists_nat_gt (-(x * n))
  obtain ⟨c, hc⟩ := exists_nat_gt (x * n + b)
  induction c with
  | zero => linarith
  | succ a ih =>
    refine (lt_or_ge (x * n + b) a).elim ih fun _ => ⟨a + 1, b, n, ?_⟩
    rw [lt_div_iff₀ hpos, div_lt_iff₀ hpos]
    constructor <;> linarith

/-- The rationals are dense. -/
theorem exists_rat_btwn {ℝ : Type} [RealField ℝ] {x y : ℝ} (h : x < y) :
    ∃ q : Rat, x < q ∧ (q : ℝ) < y := by
  obtain ⟨a, b, n, h⟩ := exists_nat_div_btwn h
  exact ⟨((a : Rat) - b) / n, by simpa using h⟩

end Formal
