module

public import Formal.Foundation.Limit

/-!
# A complete ordered field exists

`Real` is the type of Cauchy sequences of rationals, two being identified when their difference
tends to zero. It is a `RealField`, so no theorem that assumes one is vacuous. Nothing else in the
library depends on the construction.
-/

@[expose] public section

namespace Formal

/-- A sequence of rationals that eventually stays within any given distance of some constant. -/
structure CauchySeq where
  /-- The terms. -/
  seq : Nat → Rat
  /-- The terms settle down. -/
  settles : ∀ ε : Rat, 0 < ε → ∃ c, Eventually fun n => |seq n - c| < ε

namespace CauchySeq

instance : CoeFun CauchySeq fun _ => Nat → Rat := ⟨seq⟩

variable (u v : CauchySeq)

theorem bounded : ∃ B : Rat, 0 < B ∧ Eventually fun n => |u n| ≤ B :=
  (u.settles 1 zero_lt_one).elim fun c h => ⟨|c| + 1, by positivity, h.mono (by grind)⟩

/-- The constant sequence. -/
def const (q : Rat) : CauchySeq := ⟨fun _ => q, fun ε hε => ⟨q, tendsto_const q ε hε⟩⟩

/-- The termwise sum. -/
def add : CauchySeq where
  seq n := u n + v n
  settles ε hε := by
    obtain ⟨c, hc⟩ := u.settles (ε / 2) (by positivity)
    obtain ⟨d, hd⟩ := v.settles (ε / 2) (by positivity)
    exact ⟨c + d, (hc.and hd).mono (by grind)⟩

/-- The termwise product. -/
def mul : CauchySeq where
  seq n := u n * v n
  settles ε hε := by
    obtain ⟨B, hB, hu⟩ := u.bounded
    obtain ⟨d, hd⟩ := v.settles (ε / 3 / B) (by positivity)
    obtain ⟨c, hc⟩ := u.settles (ε / 3 / (|d| + 1)) (by positivity)
    refine ⟨c * d, ((hc.and hd).and hu).mono fun n h => lt_of_le_of_lt (b := 2 * ε / 3) ?_
      (by linarith)⟩
    calc |u n * v n - c * d| = |u n * (v n - d) + d * (u n - c)| := by congr 1; ring
      _ ≤ |u n| * |v n - d| + |d| * |u n - c| := by simp only [← abs_mul, abs_add_le]
      _ ≤ B * (ε / 3 / B) + (|d| + 1) * (ε / 3 / (|d| + 1)) := by gcongr
      _ = 2 * ε / 3 := by field

/-- The termwise inverse of a sequence that stays away from zero. -/
def inv {δ : Rat} (hδ : 0 < δ) (h : Eventually fun n => δ ≤ |u n|) : CauchySeq where
  seq n := (u n)⁻¹
  settles ε hε := by
    obtain ⟨c, hc⟩ := u.settles (ε * (δ * δ) / 2) (by positivity)
    obtain ⟨m, hm, hm'⟩ := (hc.and h).exists
    refine ⟨(u m)⁻¹, (hc.and h).mono fun n hn => ?_⟩
    have : u n ≠ 0 ∧ u m ≠ 0 := by grind
    rw [show (u n)⁻¹ - (u m)⁻¹ = (u m - u n) / (u n * u m) by field, abs_div, abs_mul]
    refine lt_of_le_of_lt (b := |u m - u n| / (δ * δ)) (by gcongr) ?_
    rw [div_lt_iff₀ (by positivity)]
    grind

/-- `u` eventually stays a fixed distance below `v`. -/
def Below : Prop := ∃ δ : Rat, 0 < δ ∧ Eventually fun n => u n + δ ≤ v n

variable {u v}

theorem not_below : ¬Below v u ↔ ∀ ε : Rat, 0 < ε → Eventually fun n => u n < v n + ε := by
  refine ⟨fun h ε hε => ?_, fun h ⟨δ, hδ, h'⟩ => ((h δ hδ).and h').exists.elim (by grind)⟩
  obtain ⟨c, hc⟩ := u.settles (ε / 5) (by positivity)
  obtain ⟨d, hd⟩ := v.settles (ε / 5) (by positivity)
  obtain hcd | hcd := le_total c (d + 3 * ε / 5)
  · exact (hc.and hd).mono (by grind)
  · exact (h ⟨ε / 5, by positivity, (hc.and hd).mono (by grind)⟩).elim

instance setoid : Setoid CauchySeq where
  r u v := Tendsto (fun n => u n - v n) 0
  iseqv := ⟨by simp [tendsto_const], fun h => by simpa using h.neg,
    fun h h' => (add_zero (0 : Rat) ▸ h.add h').congr (by grind)⟩

theorem add_congr {u' v' : CauchySeq} (hu : u ≈ u') (hv : v ≈ v') : u.add v ≈ u'.add v' :=
  (add_zero (0 : Rat) ▸ Tendsto.add hu hv).congr (by grind [add])

theorem mul_congr {u' v' : CauchySeq} (hu : u ≈ u') (hv : v ≈ v') : u.mul v ≈ u'.mul v' := by
  obtain ⟨B, _, hB⟩ := u.bounded
  obtain ⟨C, _, hC⟩ := v'.bounded
  refine tendsto_of_abs_le_mul (B + C) fun ε hε =>
    (((hu ε hε).and (hv ε hε)).and (hB.and hC)).mono fun n h => ?_
  simp only [sub_zero] at h
  calc |u n * v n - u' n * v' n - 0| = |u n * (v n - v' n) + v' n * (u n - u' n)| := by
        congr 1; ring
    _ ≤ |u n| * |v n - v' n| + |v' n| * |u n - u' n| := by simp only [← abs_mul, abs_add_le]
    _ ≤ (B + C) * ε := by rw [add_mul]; gcongr

theorem Below.congr {u' v' : CauchySeq} (hu : u ≈ u') (hv : v ≈ v') : Below u v → Below u' v'
  | ⟨δ, _, h⟩ => ⟨δ / 3, by positivity,
    (((hu (δ / 3) (by positivity)).and (hv (δ / 3) (by positivity))).and h).mono (by grind)⟩

end CauchySeq

/-- The real numbers, as classes of Cauchy sequences. -/
def Real : Type := Quotient CauchySeq.setoid

namespace Real

open CauchySeq Lean.Grind

/-- The number that a Cauchy sequence represents. -/
def mk (u : CauchySeq) : Real := Quotient.mk _ u

/-- A rational number as a real number. -/
def ofRat (q : Rat) : Real := mk (const q)

@[induction_eliminator] theorem ind {p : Real → Prop} (h : ∀ u, p (mk u)) (x : Real) : p x :=
  Quotient.ind h x

theorem mk_eq_mk {u v : CauchySeq} (h : ∀ n, u n = v n) : mk u = mk v :=
  Quotient.sound ((tendsto_const 0).congr (by simp [h]))

instance : Add Real :=
  ⟨Quotient.lift₂ (fun u v => mk (u.add v)) fun _ _ _ _ h h' => Quotient.sound (add_congr h h')⟩

instance : Mul Real :=
  ⟨Quotient.lift₂ (fun u v => mk (u.mul v)) fun _ _ _ _ h h' => Quotient.sound (mul_congr h h')⟩

instance : LT Real := ⟨Quotient.lift₂ Below fun _ _ _ _ h h' =>
  propext ⟨.congr h h', .congr (Setoid.symm h) (Setoid.symm h')⟩⟩

instance : LE Real := ⟨fun x y => ¬y < x⟩

theorem mk_le_mk {u v : CauchySeq} :
    mk u ≤ mk v ↔ ∀ ε : Rat, 0 < ε → Eventually fun n => u n < v n + ε := not_below

/-- Proves an identity of real numbers term by term. -/
local macro "termwise" : tactic => `(tactic| (
  repeat refine ind fun _ => ?_
  exact mk_eq_mk fun _ => by simp only [add, mul, const]; grind))

instance : CommRing Real where
  natCast := ⟨fun n => ofRat n⟩
  intCast := ⟨fun n => ofRat n⟩
  ofNat n := ⟨ofRat n⟩
  nsmul := ⟨fun n x => ofRat n * x⟩
  zsmul := ⟨fun n x => ofRat n * x⟩
  npow := ⟨fun x n => n.repeat (· * x) (ofRat 1)⟩
  neg x := ofRat (-1) * x
  sub x y := x + ofRat (-1) * y
  add_zero := by termwise
  add_comm := by termwise
  add_assoc := by termwise
  mul_assoc := by termwise
  mul_comm := by termwise
  mul_one := by termwise
  one_mul := by termwise
  left_distrib := by termwise
  right_distrib := by termwise
  zero_mul := by termwise
  mul_zero := by termwise
  neg_add_cancel := by termwise
  pow_zero _ := rfl
  pow_succ _ _ := rfl
  sub_eq_add_neg _ _ := rfl
  ofNat_succ _ := by termwise
  neg_zsmul _ := by termwise
  intCast_neg _ := by termwise

instance : Std.IsLinearOrder Real where
  le_refl := ind fun _ => mk_le_mk.2 fun _ _ => .of_forall (by grind)
  le_trans := ind fun _ => ind fun _ => ind fun _ h h' => mk_le_mk.2 fun ε _ =>
    ((mk_le_mk.1 h (ε / 2) (by positivity)).and (mk_le_mk.1 h' (ε / 2) (by positivity))).mono
      (by grind)
  le_antisymm := ind fun _ => ind fun _ h h' => Quotient.sound fun ε hε =>
    ((mk_le_mk.1 h ε hε).and (mk_le_mk.1 h' ε hε)).mono (by grind)
  le_total := ind fun _ => ind fun _ => Classical.not_and_iff_not_or_not.1
    fun ⟨⟨_, _, h⟩, ⟨_, _, h'⟩⟩ => (h.and h').exists.elim (by grind)

instance : Std.LawfulOrderLT Real where
  lt_iff x y := by
    have : ¬y < x ∨ ¬x < y := Std.IsLinearOrder.le_total x y
    show x < y ↔ ¬y < x ∧ ¬¬x < y
    exact ⟨fun h => ⟨this.resolve_right (· h), (· h)⟩, fun h => Classical.not_not.1 h.2⟩

theorem ofRat_lt {p q : Rat} (h : p < q) : ofRat p < ofRat q :=
  ⟨q - p, by positivity, .of_forall (by simp [const])⟩

protected theorem mul_lt_mul : ∀ x y z : Real, x < y → 0 < z → z * x < z * y :=
  ind fun u => ind fun v => ind fun w ⟨δ, _, h⟩ ⟨ε, _, h'⟩ =>
    ⟨ε * δ, by positivity, (h.and h').mono fun n (hn : _ ∧ 0 + ε ≤ w n) =>
      show w n * u n + ε * δ ≤ w n * v n by nlinarith⟩

instance : OrderedRing Real where
  add_le_left_iff {x y} z := by
    induction x; induction y; induction z
    refine mk_le_mk.trans (.trans ?_ mk_le_mk.symm)
    constructor <;> exact fun h ε hε => (h ε hε).mono (by grind [add])
  zero_lt_one := ofRat_lt (by decide)
  mul_lt_mul_of_pos_left := Real.mul_lt_mul _ _ _
  mul_lt_mul_of_pos_right {x y z} := by
    simpa only [CommSemiring.mul_comm z] using Real.mul_lt_mul x y z

theorem exists_mul_eq_one {x : Real} (hx : x ≠ 0) : ∃ y, x * y = 1 := by
  induction x with | h u
  obtain ⟨δ, hδ, h⟩ : ∃ δ : Rat, 0 < δ ∧ Eventually fun n => δ ≤ |u n| := by
    obtain ⟨δ, hδ, h⟩ | ⟨δ, hδ, h⟩ : mk u < ofRat 0 ∨ ofRat 0 < mk u :=
      show mk u < 0 ∨ 0 < mk u by grind
    all_goals exact ⟨δ, hδ, h.mono (by grind [const])⟩
  exact ⟨mk (u.inv hδ h), Quotient.sound <| (tendsto_const 0).congr' <| h.mono fun n _ =>
    show 0 = u n * (u n)⁻¹ - 1 by grind⟩

open Classical in
noncomputable instance : Inv Real :=
  ⟨fun x => if h : x = 0 then 0 else (exists_mul_eq_one h).choose⟩

protected theorem mul_inv {x : Real} (h : x ≠ 0) : x * x⁻¹ = 1 :=
  (congrArg _ (dif_neg h)).trans (exists_mul_eq_one h).choose_spec

protected theorem inv_zero : (0 : Real)⁻¹ = 0 := dif_pos rfl

protected theorem inv_inv (x : Real) : x⁻¹⁻¹ = x := by
  grind [Real.inv_zero, @Real.mul_inv x, @Real.mul_inv x⁻¹]

noncomputable instance orderedField : OrderedField Real where
  div x y := x * y⁻¹
  zpow := ⟨fun x n => if 0 ≤ n then x ^ n.natAbs else (x ^ n.natAbs)⁻¹⟩
  div_eq_mul_inv _ _ := rfl
  zero_ne_one := by grind
  inv_zero := Real.inv_zero
  mul_inv_cancel := Real.mul_inv
  zpow_zero _ := rfl
  zpow_succ _ _ := rfl
  zpow_neg x
    | 0 => show (1 : Real) = 1⁻¹ by grind [@Real.mul_inv 1]
    | (_ + 1 : Nat) => rfl
    | .negSucc _ => (Real.inv_inv _).symm
  decLE := fun _ _ => Classical.propDecidable _

/-! ### Completeness -/

theorem ofRat_add (p q : Rat) : ofRat (p + q) = ofRat p + ofRat q := rfl
theorem ofRat_sub (p q : Rat) : ofRat (p - q) = ofRat p - ofRat q := by termwise

theorem exists_ofRat_gt : ∀ x : Real, ∃ q, x < ofRat q := ind fun u =>
  u.bounded.elim fun B h => ⟨B + 1, 1, zero_lt_one, h.2.mono (by grind [const])⟩

theorem le_mk {x : Real} {u : CauchySeq} (h : ∀ n, x ≤ ofRat (u n)) : x ≤ mk u := by
  induction x with | h v
  refine mk_le_mk.2 fun ε hε => ?_
  obtain ⟨c, hc⟩ := u.settles (ε / 3) (by positivity)
  obtain ⟨m, hm⟩ := hc.exists
  exact (hc.and (mk_le_mk.1 (h m) (ε / 3) (by positivity))).mono (by grind [const])

theorem exists_nat_gt_rat (q : Rat) : ∃ k : Nat, q < k :=
  ⟨(q.floor + 1).toNat, lt_of_lt_of_le q.lt_floor_add_one
    (Rat.intCast_le_intCast.2 (Int.self_le_toNat _))⟩

/-- A nonempty bounded set has rational upper bounds that are as nearly least as one likes. -/
theorem exists_nearly_least {p : Real → Prop} {a b : Real} (ha : p a) (hb : ∀ x, p x → x ≤ b)
    (n : Nat) : ∃ q, (∀ x, p x → x ≤ ofRat q) ∧ ∃ x, p x ∧ ofRat (q - 1 / (n + 1)) < x := by
  by_contra h
  obtain ⟨B, hB⟩ := exists_ofRat_gt b
  obtain ⟨A, hA⟩ := exists_ofRat_gt (-a)
  have bound (k : Nat) : ∀ x, p x → x ≤ ofRat (B - k / (n + 1)) := by
    induction k with
    | zero => exact fun x hx => by simpa using le_trans (hb x hx) (le_of_lt hB)
    | succ k ih =>
      rw [show B - (k + 1 : Nat) / (n + 1) = B - k / (n + 1) - 1 / (n + 1) by ring]
      exact fun x hx => not_lt.1 fun hlt => h ⟨_, ih, x, hx, hlt⟩
  obtain ⟨k, hk⟩ := exists_nat_gt_rat ((B + A) * (n + 1))
  rw [← lt_div_iff₀ (by positivity)] at hk
  have := bound k a ha
  linarith [ofRat_lt hk, ofRat_add B A, ofRat_sub B (k / (n + 1))]

noncomputable instance : RealField Real where
  exists_isLUB p := fun ⟨a, ha⟩ ⟨b, hb⟩ => by
    obtain ⟨q, hq⟩ := Classical.axiomOfChoice (exists_nearly_least ha hb)
    have near (m n : Nat) : q m - 1 / (m + 1) ≤ q n := not_lt.1 fun h =>
      (hq m).2.elim fun x hx => by linarith [(hq n).1 x hx.1, ofRat_lt h]
    have small (ε : Rat) (hε : 0 < ε) : Eventually fun n => 1 / (n + 1 : Rat) < ε :=
      (exists_nat_gt_rat (1 / ε)).imp fun N hN n hn => by
        rw [div_lt_iff₀ (by positivity)] at hN ⊢
        nlinarith [cast_le_cast (K := Rat) hn]
    let u : CauchySeq := ⟨q, fun ε hε => (small ε hε).exists.elim fun m _ =>
      ⟨q m, (small ε hε).mono fun n _ => by grind [near m n, near n m]⟩⟩
    refine ⟨mk u, fun x hx => le_mk fun n => (hq n).1 x hx, ind fun v hv => ?_⟩
    refine mk_le_mk.2 fun ε hε => ?_
    obtain ⟨m, hm⟩ := (small (ε / 3) (by positivity)).exists
    obtain ⟨x, hx, hlt⟩ := (hq m).2
    have := mk_le_mk.1 (le_trans (le_of_lt hlt) (hv x hx)) (ε / 3) (by positivity)
    exact (this.and (small (ε / 3) (by positivity))).mono fun n _ =>
      show q n < v n + ε by grind [const, near n m]

end Real

end Formal
