module

public meta import Hunt.Attr

/-!
# Rational bounds on a number

`a.Contains x` says that `x` lies between the rationals `a.lo` and `a.hi`. Each lemma passes from
bounds on the arguments of an operation to bounds `c` on its value. The caller chooses `c`, and so
the rounding; what `c` has to satisfy is a `Bool` on rationals, which the kernel evaluates.

## Implementation notes

Every lemma takes all the instances of an ordered field, needed or not, so that the evaluator
applies them all in one way.
-/

@[expose] public section

set_option linter.unusedSectionVars false

namespace Hunt.Certificate

open Lean.Grind Field.NormNum

attribute [local instance] Semiring.natCast Ring.intCast

/-- A closed interval with rational ends. It is empty if `hi < lo`. -/
structure Interval where
  /-- The lower end. -/
  lo : Rat
  /-- The upper end. -/
  hi : Rat
  deriving Inhabited

/-- The interval of one number. -/
def Interval.point (q : Rat) : Interval := ⟨q, q⟩

/-- Whether `q` lies in `c`. -/
def Interval.has (c : Interval) (q : Rat) : Bool := c.lo ≤ q && q ≤ c.hi

/-- `x` lies in `a`. -/
def Interval.Contains {K : Type} [Field K] [LE K] (a : Interval) (x : K) : Prop :=
  ofRat a.lo ≤ x ∧ x ≤ ofRat a.hi

/-- A rational number is its own cast. -/
theorem eq_ofRat (q : Rat) : q = ofRat q := (Rat.mkRat_self q).symm.trans (Rat.mkRat_eq_div ..)

variable {K : Type} [Field K] [LE K] [LT K] [Std.IsLinearOrder K] [Std.LawfulOrderLT K]
  [OrderedRing K] {x y : K} {a b c : Interval} {p q r : Rat}

/-! ### The cast of the rationals -/

theorem ofRat_zero : (ofRat 0 : K) = 0 := (ofNat_eq 0).symm

theorem ofRat_nonneg : (0 : K) ≤ ofRat q ↔ 0 ≤ q := by
  have den : (0 : K) < q.den := OrderedRing.pos_natCast_of_pos _ q.den_pos
  rw [ofRat, Field.div_eq_mul_inv, Field.IsOrdered.le_mul_inv_iff_mul_le _ _ den, Semiring.zero_mul,
    ← Rat.num_nonneg]
  exact ⟨fun h => OrderedRing.le_of_intCast_le_intCast (R := K) _ _ (by rwa [Ring.intCast_zero]),
    OrderedRing.nonneg_intCast_of_nonneg _⟩

theorem ofRat_le : (ofRat p : K) ≤ ofRat q ↔ p ≤ q := by
  rw [← OrderedAdd.sub_nonneg_iff, ← ofRat_sub, ofRat_nonneg, OrderedAdd.sub_nonneg_iff]

theorem ofRat_lt : (ofRat p : K) < ofRat q ↔ p < q := by
  rw [← Std.not_le, ofRat_le, Rat.not_le]

/-! ### Operations in terms of others -/

theorem sub_eq (x y : K) : x - y = x + -y := by grind
theorem div_eq (x y : K) : x / y = x * y⁻¹ := Field.div_eq_mul_inv x y
theorem inv_eq_neg (x : K) : x⁻¹ = -(-x)⁻¹ := by grind
theorem pow_zero_eq (x : K) : x ^ 0 = 1 := Semiring.pow_zero x
theorem pow_succ_eq (x : K) (n : Nat) : x ^ (n + 1) = x ^ n * x := Semiring.pow_succ x n
theorem zpow_ofNat_eq (x : K) (n : Nat) : x ^ Int.ofNat n = x ^ n := Field.zpow_natCast x n
theorem lt_iff (x y : K) : x < y ↔ ¬y ≤ x := by grind
theorem eq_iff (x y : K) : x = y ↔ x ≤ y ∧ y ≤ x := by grind

theorem pow_even_eq (x : K) (n : Nat) : x ^ (2 * n) = x ^ n * x ^ n := by
  rw [← Semiring.pow_add, Nat.two_mul]

theorem zpow_negSucc_eq (x : K) (n : Nat) : x ^ Int.negSucc n = (x ^ (n + 1))⁻¹ := by
  rw [← Field.zpow_natCast, ← Field.zpow_neg]
  rfl

theorem natCast_add_eq (m n : Nat) : ((m + n : Nat) : K) = m + n := Semiring.natCast_add m n

/-! ### Comparisons with variables -/

theorem le_self_of_field (x : K) : x ≤ x := Std.le_refl x
theorem le_of_le_of_same {z : K} (h : x ≤ y) (same : y = z) : x ≤ z := same ▸ h

theorem le_add_square {c z : K} (h : x ≤ y) (hc : 0 ≤ c) : x ≤ y + c * z ^ 2 := by
  have := OrderedRing.mul_nonneg hc (OrderedRing.sq_nonneg (a := z))
  generalize c * z ^ 2 = square at this
  grind

/-- A bound on the cast of a natural number fails from some point on. -/
@[certificate_rule]
theorem not_cast_add_le {k n : Nat} (h : x < n) : ¬((k + n : Nat) : K) ≤ x := by
  have := OrderedRing.natCast_le_natCast_of_le (R := K) n (k + n) (by omega)
  grind

namespace Interval

/-! ### Exact values -/

theorem contains_point : (point q).Contains x ↔ x = ofRat q := by grind [Contains, point]

theorem contains_of_has (h : c.has q) : c.Contains (ofRat q : K) := by
  simpa [has, Contains, ofRat_le] using h

theorem contains_ofRat (h : p == q) : (point q).Contains (ofRat p : K) := by
  simp_all [contains_point]

theorem contains_ofNat (n : Nat) (h : (n : Rat) == q) : (point q).Contains (OfNat.ofNat n : K) :=
  ofNat_eq (α := K) n ▸ contains_ofRat h

theorem contains_natCast (n : Nat) (h : (n : Rat) == q) : (point q).Contains (n : K) :=
  cast (congrArg _ (natCast_eq n).symm) (contains_ofRat h)

theorem contains_intCast (n : Int) (h : (n : Rat) == q) : (point q).Contains (n : K) :=
  cast (congrArg _ (intCast_eq n).symm) (contains_ofRat h)

theorem contains_zero_mul (hx : (point 0).Contains x) : (point 0).Contains (x * y) := by
  simp_all [contains_point, ofRat_zero, Semiring.zero_mul]

theorem contains_mul_zero (hy : (point 0).Contains y) : (point 0).Contains (x * y) := by
  simp_all [contains_point, ofRat_zero, Semiring.mul_zero]

theorem contains_add_point (hx : (point p).Contains x) (hy : (point q).Contains y)
    (h : p + q == r) : (point r).Contains (x + y) := by simp_all [contains_point, ← ofRat_add]

theorem contains_sub_point (hx : (point p).Contains x) (hy : (point q).Contains y)
    (h : p - q == r) : (point r).Contains (x - y) := by simp_all [contains_point, ← ofRat_sub]

theorem contains_mul_point (hx : (point p).Contains x) (hy : (point q).Contains y)
    (h : p * q == r) : (point r).Contains (x * y) := by simp_all [contains_point, ← ofRat_mul]

theorem contains_div_point (hx : (point p).Contains x) (hy : (point q).Contains y)
    (h : p / q == r) : (point r).Contains (x / y) := by simp_all [contains_point, ← ofRat_div]

theorem contains_inv_point (hx : (point p).Contains x) (h : p⁻¹ == r) : (point r).Contains x⁻¹ := by
  simp_all [contains_point, ← ofRat_inv]

theorem contains_pow_point (n : Nat) (hx : (point p).Contains x) (h : p ^ n == r) :
    (point r).Contains (x ^ n) := by simp_all [contains_point, ← ofRat_npow]

theorem eq_of_contains (hx : (point p).Contains x) (hy : (point p).Contains y) : x = y := by
  simp_all [contains_point]

/-! ### Bounds -/

namespace Contains

theorem congr (h : x = y) (hy : a.Contains y) : a.Contains x := h ▸ hy

theorem add (hx : a.Contains x) (hy : b.Contains y)
    (h : c.lo ≤ a.lo + b.lo && a.hi + b.hi ≤ c.hi) : c.Contains (x + y) := by
  simp only [Bool.and_eq_true, decide_eq_true_eq, ← ofRat_le (K := K), ofRat_add] at h
  grind [Contains]

theorem neg (hx : a.Contains x) (h : c.lo == -a.hi && c.hi == -a.lo) : c.Contains (-x) := by
  simp only [Bool.and_eq_true, beq_iff_eq] at h
  simp only [Contains, h, ofRat_neg] at hx ⊢
  grind

private theorem mul_left (hy : b.Contains y) (h : c.Contains (x * ofRat b.lo))
    (h' : c.Contains (x * ofRat b.hi)) : c.Contains (x * y) := by
  rcases Std.le_total (a := (0 : K)) (b := x) with sign | sign
  · exact ⟨Std.le_trans h.1 (OrderedRing.mul_le_mul_of_nonneg_left hy.1 sign),
      Std.le_trans (OrderedRing.mul_le_mul_of_nonneg_left hy.2 sign) h'.2⟩
  · exact ⟨Std.le_trans h'.1 (OrderedRing.mul_le_mul_of_nonpos_left hy.2 sign),
      Std.le_trans (OrderedRing.mul_le_mul_of_nonpos_left hy.1 sign) h.2⟩

theorem mul (hx : a.Contains x) (hy : b.Contains y)
    (h : [a.lo, a.hi].all fun p => c.has (b.lo * p) && c.has (b.hi * p)) : c.Contains (x * y) := by
  have corner {p q : Rat} (h : c.has (p * q)) : c.Contains ((ofRat p : K) * ofRat q) :=
    ofRat_mul (α := K) p q ▸ contains_of_has h
  simp only [List.all_cons, List.all_nil, Bool.and_eq_true] at h
  refine hy.mul_left ?_ ?_ <;> rw [CommSemiring.mul_comm]
  · exact hx.mul_left (corner h.1.1) (corner h.2.1.1)
  · exact hx.mul_left (corner h.1.2) (corner h.2.1.2)

private theorem inv_le_inv (pos : 0 < x) (h : x ≤ y) : y⁻¹ ≤ x⁻¹ := by
  have : 0 < y := by grind
  have := OrderedRing.mul_le_mul_of_nonneg_left h <| Std.le_of_lt <|
    OrderedRing.mul_pos (Field.IsOrdered.inv_pos_iff.2 pos) (Field.IsOrdered.inv_pos_iff.2 this)
  rwa [show x⁻¹ * y⁻¹ * x = y⁻¹ by grind, show x⁻¹ * y⁻¹ * y = x⁻¹ by grind] at this

theorem inv (hx : a.Contains x) (h : 0 < a.lo && c.lo ≤ a.hi⁻¹ && a.lo⁻¹ ≤ c.hi) :
    c.Contains x⁻¹ := by
  simp only [Bool.and_eq_true, decide_eq_true_eq, ← ofRat_le (K := K), ← ofRat_lt (K := K),
    ofRat_inv, ofRat_zero] at h
  exact ⟨Std.le_trans h.1.2 (inv_le_inv (Std.lt_of_lt_of_le h.1.1 hx.1) hx.2),
    Std.le_trans (inv_le_inv h.1.1 hx.1) h.2⟩

/-- The larger of two numbers needs no decision. -/
theorem max [Decidable (x ≤ y)] (hx : a.Contains x) (hy : b.Contains y)
    (h : (c.lo ≤ a.lo || c.lo ≤ b.lo) && a.hi ≤ c.hi && b.hi ≤ c.hi) :
    c.Contains (if x ≤ y then y else x) := by
  simp only [Bool.and_eq_true, Bool.or_eq_true, decide_eq_true_eq, ← ofRat_le (K := K)] at h
  grind [Contains]

/-- The smaller of two numbers needs no decision. -/
theorem min [Decidable (x ≤ y)] (hx : a.Contains x) (hy : b.Contains y)
    (h : (a.hi ≤ c.hi || b.hi ≤ c.hi) && c.lo ≤ a.lo && c.lo ≤ b.lo) :
    c.Contains (if x ≤ y then x else y) := by
  simp only [Bool.and_eq_true, Bool.or_eq_true, decide_eq_true_eq, ← ofRat_le (K := K)] at h
  grind [Contains]

/-- Bounds on both branches need no decision. -/
theorem ite (t : Prop) [Decidable t] (hx : a.Contains x) (hy : b.Contains y)
    (h : c.has a.lo && c.has a.hi && c.has b.lo && c.has b.hi) :
    c.Contains (if t then x else y) := by
  simp only [has, Bool.and_eq_true, decide_eq_true_eq, ← ofRat_le (K := K)] at h
  grind [Contains]

theorem le (hx : a.Contains x) (hy : b.Contains y) (h : decide (a.hi ≤ b.lo)) : x ≤ y :=
  Std.le_trans hx.2 (Std.le_trans (ofRat_le.2 (of_decide_eq_true h)) hy.1)

theorem not_le (hx : a.Contains x) (hy : b.Contains y) (h : decide (b.hi < a.lo)) : ¬x ≤ y := by
  grind [Contains, (ofRat_lt (K := K)).2 (of_decide_eq_true h)]

end Contains
end Interval

end Hunt.Certificate
