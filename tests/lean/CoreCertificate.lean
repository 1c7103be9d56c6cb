import Hunt

/-! With `import Hunt` alone, a statement in the words of Lean's core gets a certificate. -/

open Lean.Grind

/-! ### Any ordered field -/

section
variable {K : Type} [Field K] [LE K] [LT K] [Std.IsLinearOrder K] [Std.LawfulOrderLT K]
  [OrderedRing K]

example : (1 / 3 + 1 / 6 : K) = 1 / 2 ∧ (1 / 0 : K) = 0 ∧ (2 : K) ^ (-2 : Int) < 1 := by evaluate

def shrinks : Prop := ∀ x : K, 0 ≤ x → x ^ 2 ≤ x

example : ¬claim% shrinks := by counterexample | x := 2

end

example : (1 / 3 + 0.25 : Rat) = 7 / 12 ∧ (7 / 2 : Rat).floor = 3 ∧ mkRat 1 2 < 1 := by evaluate
example : max (1 : Rat) (min 3 2) = 2 ∧ [1 / 2, (1 / 3 : Rat)].sum = 5 / 6 := by evaluate

/-! ### Integers, lists and other inductive types -/

inductive Colour | red | green

def Colour.cost : Colour → Option Rat
  | .red => none
  | .green => some (1 / 2)

example : ((-3 : Int) : Rat) < 0 ∧ (3 : Int) ∣ -6 ∧ (-7 : Int).natAbs = 7 := by evaluate
example : ∀ c : Colour, c.cost = none ∨ c.cost = some (1 - 1 / 2) := by evaluate
example : ∃ c : Option Colour × Bool, c.1 = some .green ∧ c.2 := by evaluate
example : ∀ x ∈ [1, (2 : Rat)], x ∈ [2, 1, (3 : Rat)] := by evaluate
example : ∃ v : Fin 3 → Bool, v 0 ∧ !v 1 ∧ v 2 := by evaluate
example : (∀ e : Empty, e ≠ e) ∧ ¬∃ _ : Fin 0, True := by evaluate
example : ∀ p q : Prop, p ∧ q → q := by evaluate

/-! ### Recursion -/

def collatz (n fuel : Nat) : Rat :=
  if n ≤ 1 ∨ fuel = 0 then 0 else 1 + collatz (if n % 2 = 0 then n / 2 else 3 * n + 1) (fuel - 1)
termination_by fuel
decreasing_by omega

def fib : Nat → Rat
  | 0 | 1 => 1
  | n + 2 => fib (n + 1) + fib n

example : collatz 6 100 = 8 ∧ fib 60 = 2504730781961 := by evaluate

/-! ### Bounded and unbounded quantifiers -/

example : (∃ k < 300, 80000 < k * k) ∧ ¬∀ k ≤ 200, k ≠ 200 := by evaluate
example : (∀ n : Nat, n < n + 1) ∧ ∃ n : Nat, 50 < fib n := by evaluate

/-! ### Rules -/

opaque secret : { f : Rat → Rat // ∀ x, 0 ≤ x → f x = x } := ⟨id, fun _ _ => rfl⟩

def hidden (x : Rat) : Rat := if x < -1 then 7 else secret.1 x

@[hunt_rule] theorem hidden_large (x : Rat) (h : 10 ≤ x) : hidden x = x := by
  grind [hidden, secret.2 x]

@[hunt_rule] theorem hidden_small (x : Rat) (h : 0 ≤ x) : hidden x = x := by
  grind [hidden, secret.2 x]

/-- The first rule, the second, and then the definition. -/
example : hidden 11 = 11 ∧ hidden 1 = 1 ∧ hidden (-2) = 7 := by evaluate

/-- error: the rule hidden_large for hidden (-1) does not apply: 10 ≤ -1 is false -/
#guard_msgs in
example : hidden (-1) = 0 := by evaluate

/-! ### Scaling -/

example : ¬scaled% (≤) (1 / 3) (∀ x : Rat, 0 ≤ x → 2 * x ≥ x) := by counterexample | x := 1
example : ¬scaled% (≤ ≥) 3 (∀ x : Rat, 0 ≤ x → 2 * x ≥ x) := by counterexample | x := 1
example : ¬scaled% (≤ ≥) 3 (∀ n : Int, 0 ≤ n → 2 * n ≥ n) := by counterexample | n := 1

/-- error: this is no counterexample: the conclusion holds -/
#guard_msgs in
example : ¬scaled% (≤ ≥) (1 / 3) (∀ x : Rat, 0 ≤ x → 2 * x ≥ x) := by counterexample | x := 1

/-! ### What is false, or undecided, is not proved -/

example : True := by
  fail_if_success have : ∀ c : Colour, c.cost = none := by evaluate
  fail_if_success have : ∃ k < 200, 80000 < k * k := by evaluate
  fail_if_success have : ∀ x : Rat, x ≤ 1 := by evaluate
  trivial
