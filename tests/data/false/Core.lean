/-! False statements in the words of Lean's core, one of each kind that gets a certificate. -/

namespace Core

inductive Colour | red | green | blue

inductive Tree | leaf | node (left : Tree) (label : Int) (right : Tree)

structure Box where
  colour : Colour
  size : Rat

def Tree.total : Tree → Int
  | .leaf => 0
  | .node left label right => left.total + label + right.total

def halvings (n : Nat) : Nat := if n ≤ 1 then 0 else 1 + halvings (n / 2)

def power (x : Rat) : Nat → Rat
  | 0 => 1
  | n + 1 => x * power x n

theorem integers (a b : Int) (h : a ∣ b) : a ≤ b := sorry
theorem lists (l : List Int) : l.reverse = l := sorry
theorem rationals (l : List Rat) (h : ∀ x ∈ l, 0 < x) : l.sum ≤ l.length := sorry
theorem options (x : Option Rat) (c : Option Colour) (h : c ≠ none) : 0 ≤ x.getD 0 := sorry
theorem enumerations (f : Colour → Bool → Rat) (c : Colour) : f c true ≤ f .red false := sorry
theorem pairs (f : Fin 2 × Option Bool → Colour) : f (0, none) = f (1, some true) := sorry
theorem trees (t : Tree) : 0 ≤ t.total := sorry
theorem structures (b : Box) (l : List Box) (h : b ∈ l) : b.size ≤ 1 := sorry
theorem empty (S : Type) (p : S → Prop) (h : ∀ s, p s) : ∃ s, p s := sorry
theorem structural (x : Rat) (n : Nat) (h : 0 ≤ x) : power x n ≤ 1 + n * x := sorry
theorem wellFounded (n : Nat) : halvings n ≤ 3 := sorry
theorem forwards (x : Rat) : 0 ≤ x * x ↔ 0 ≤ x := sorry
theorem backwards (x : Rat) : 1 < x ↔ 0 < x := sorry
theorem sequences (a : Nat → Rat) (h : ∀ n, a (n + 1) ≤ a n) : a 2 = a 0 := sorry
theorem functions (f : Rat → Rat) (h : ∀ x, f x = x * x) (x : Rat) : x ≤ f x := sorry
theorem recurrences (u : Nat → Int) (h : ∀ n, u (n + 1) = 2 * u n + 1) : u 3 ≤ 8 * u 0 := sorry
theorem witnesses (n : Nat) (h : ∃ k : Int, n = 3 * k + 1) : n % 2 = 1 := sorry
theorem noWitness : ¬∃ x y : Rat, x * y = 1 ∧ x ≠ y := sorry
theorem subtypes (x : { x : Rat // 0 < x }) : 1 ≤ x.1 := sorry
theorem universes.{u} {α : Type u} (a b : α) : a = b := sorry

end Core
