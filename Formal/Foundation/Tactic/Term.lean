module

public import Formal.Foundation.Field

/-!
# Certificates for `ring` and `linarith`

A `Term` is the syntax of a polynomial with rational coefficients. The kernel checks that a term
vanishes by clearing denominators and running core's polynomial normaliser. `Holds` says that a term
is nonnegative or positive; a refutation is a vanishing term that holds strictly.
-/

@[expose] public section

namespace Formal.Tactic

open Lean.Grind Lean.Grind.CommRing

/-- Arithmetic over numbered atoms. Only a constant may stand under `inv`. -/
inductive Term where
  /-- A numeral. -/
  | num (n : Nat)
  /-- A subterm that is not arithmetic. -/
  | atom (i : Nat)
  /-- A sum. -/
  | add (a b : Term)
  /-- A difference. -/
  | sub (a b : Term)
  /-- A product. -/
  | mul (a b : Term)
  /-- A negation. -/
  | neg (a : Term)
  /-- A power. -/
  | pow (a : Term) (n : Nat)
  /-- The inverse of a constant. -/
  | inv (a : Term)
  deriving Inhabited

variable {K : Type} [OrderedField K] (atoms : Lean.RArray K)

/-- The value of a term. -/
def Term.eval : Term → K
  | num n => OfNat.ofNat n
  | atom i => atoms.get i
  | add a b => a.eval + b.eval
  | sub a b => a.eval - b.eval
  | mul a b => a.eval * b.eval
  | neg a => -a.eval
  | pow a n => a.eval ^ n
  | inv a => a.eval⁻¹

/-- A numerator and a denominator. The denominator is `0` if a non-constant is inverted. -/
def Term.fraction : Term → Expr × Int
  | num n => (.natCast n, 1)
  | atom i => (.var i, 1)
  | add a b => match a.fraction, b.fraction with
    | (p, d), (q, e) => (.add (.mul (.intCast e) p) (.mul (.intCast d) q), d * e)
  | sub a b => match a.fraction, b.fraction with
    | (p, d), (q, e) => (.sub (.mul (.intCast e) p) (.mul (.intCast d) q), d * e)
  | mul a b => match a.fraction, b.fraction with
    | (p, d), (q, e) => (.mul p q, d * e)
  | neg a => match a.fraction with
    | (p, d) => (.neg p, d)
  | pow a n => match a.fraction with
    | (p, d) => (.pow p n, if d = 0 then 0 else d ^ n)
  | inv a => match a.fraction.1.toPoly, a.fraction.2 with
    | .num k, d => (.intCast (if k = 0 then 0 else d), if d = 0 then 0 else if k = 0 then 1 else k)
    | _, _ => (.intCast 0, 0)

private theorem intCast_eq_zero (k : Int) : (k : K) = 0 ↔ k = 0 := by
  simpa using IsCharP.intCast_eq_zero_iff (α := K) 0 k

private theorem denote_of_toPoly {p : Expr} {k : Int} (h : p.toPoly = .num k) :
    p.denote atoms = k := by
  rw [← Expr.denote_toPoly, h]
  rfl

theorem Term.denote_fraction (t : Term) (h : t.fraction.2 ≠ 0) :
    t.fraction.1.denote atoms = t.eval atoms * t.fraction.2 := by
  have add (p q : Expr) : (p.add q).denote atoms = p.denote atoms + q.denote atoms := rfl
  have sub (p q : Expr) : (p.sub q).denote atoms = p.denote atoms - q.denote atoms := rfl
  have mul (p q : Expr) : (p.mul q).denote atoms = p.denote atoms * q.denote atoms := rfl
  have neg (p : Expr) : p.neg.denote atoms = -p.denote atoms := rfl
  have pow (p : Expr) (n : Nat) : (p.pow n).denote atoms = p.denote atoms ^ n := rfl
  have int (k : Int) : (Expr.intCast k).denote atoms = k := rfl
  fun_induction fraction t with
  | case1 n => rw [Ring.intCast_one, mul_one]; exact (Semiring.ofNat_eq_natCast n).symm
  | case2 i => rw [Ring.intCast_one, mul_one]; rfl
  | case8 a k hk ih =>
    have := denote_of_toPoly atoms hk
    have := intCast_eq_zero (K := K) k
    have := intCast_eq_zero (K := K) a.fraction.2
    simp only [int, eval] at *
    grind [Ring.intCast_zero]
  | _ =>
    simp_all [eval, Ring.intCast_mul, Ring.intCast_pow, mul_pow, Int.mul_eq_zero] <;> grind

/-- Whether the term normalises to zero. -/
noncomputable def Term.vanishes (t : Term) : Bool :=
  t.fraction.1.toPoly_k.beq' (.num 0) && t.fraction.2 != 0

theorem Term.eval_eq_zero {t : Term} (h : t.vanishes = true) : t.eval atoms = 0 := by
  obtain ⟨hp, hd⟩ : t.fraction.1.toPoly = .num 0 ∧ t.fraction.2 ≠ 0 := by simpa [vanishes] using h
  have := (t.denote_fraction atoms hd).symm.trans (denote_of_toPoly atoms hp)
  simpa [Ring.intCast_zero, intCast_eq_zero, hd] using this

theorem Term.eval_eq (a b : Term) (h : (a.sub b).vanishes = true) : a.eval atoms = b.eval atoms :=
  sub_eq_zero.1 (eval_eq_zero atoms h)

/-- The term is positive (if `strict`) or nonnegative. -/
def Holds (strict : Bool) (t : Term) : Prop :=
  if strict then 0 < t.eval atoms else 0 ≤ t.eval atoms

namespace Holds

theorem of_le (a b : Term) (h : a.eval atoms ≤ b.eval atoms) : Holds atoms false (b.sub a) := by
  grind [Holds, Term.eval]

theorem of_lt (a b : Term) (h : a.eval atoms < b.eval atoms) : Holds atoms true (b.sub a) := by
  grind [Holds, Term.eval]

theorem succ (n : Nat) : Holds atoms true (.num (n + 1)) := by
  simpa [Holds, Term.eval, Semiring.ofNat_eq_natCast (n + 1)] using
    cast_pos (K := K) |>.2 n.succ_pos

theorem sq (a : Term) : Holds atoms false (a.pow 2) := OrderedRing.sq_nonneg

theorem add (s t : Bool) (a b : Term) (ha : Holds atoms s a) (hb : Holds atoms t b) :
    Holds atoms (s || t) (a.add b) := by
  grind [Holds, Term.eval]

theorem mul (s t : Bool) (a b : Term) (ha : Holds atoms s a) (hb : Holds atoms t b) :
    Holds atoms (s && t) (a.mul b) := by
  have := OrderedRing.mul_nonneg (a := a.eval atoms) (b := b.eval atoms)
  have := OrderedRing.mul_pos (a := a.eval atoms) (b := b.eval atoms)
  cases s <;> cases t <;> simp_all [Holds, Term.eval, Preorder.le_of_lt]

theorem absurd (a : Term) (h : Holds atoms true a) (h0 : a.vanishes = true) : False := by
  grind [Holds, Term.eval_eq_zero atoms h0]

end Holds

variable {a b : K}

theorem ge_of_eq (h : a = b) : b ≤ a := by grind
theorem lt_of_not_ge (h : ¬b ≤ a) : a < b := by grind
theorem le_of_not_gt (h : ¬b < a) : a ≤ b := by grind
theorem eq_of_not_lt (h : ¬a < b) (h' : ¬b < a) : a = b := by grind
theorem nat_ge_of_eq {m n : Nat} (h : m = n) : n ≤ m := Nat.le_of_eq h.symm
theorem cast_le_of_lt {m n : Nat} (h : m < n) : ((m + 1 : Nat) : K) ≤ n := cast_le.2 h

end Formal.Tactic
