import Formal.Meta.Certificate
import Formal.Chain.SpectralGap

/-!
True statements at the edges of what the hunt decides without Lean. None may be refuted.

The hunt can settle those whose names start with `sure`, so it must refute their negations.
-/

open Formal Classical

set_option linter.unusedVariables false

noncomputable section

variable {ℝ : Type} [RealField ℝ]

/-! ### Quantifiers over whole numbers -/

def sure_far_bound : Prop := ∃ k : Int, 2 ^ 60 + 200 ≤ k ∧ k ≤ 2 ^ 60 + 200
def sure_far_negative : Prop := ∃ k : Int, k ≤ -(2 ^ 60 + 200) ∧ -(2 ^ 60 + 200) ≤ k
def sure_tiny_bound : Prop := ∀ {ℝ : Type} [RealField ℝ], ∃ k : Nat, (k : ℝ) < exp (-1000) ∧ True
def sure_odd_guard : Prop := ∃ k : Nat, k - 90 ≤ 1 ∧ 90 < k
def sure_zero_factor : Prop := ∃ k : Nat, 0 * k < 3 ∧ k / 20 = 4
def sure_negative_square : Prop := ∃ k : Int, k * k ≤ 49 ∧ k < -6
def power_of_two : Prop := False ∨ ∀ k : Nat, 2 ^ (k + 1) % 2 = 0
def late_witness : Prop := ∃ k : Nat, k % 1009 = 1008 ∧ k % 7 = 3
def late_integer : Prop := ∃ k : Int, k * k = 1000 * 1000 ∧ k < 0
def tower : Prop := ∃ k : Nat, (1 / 2 : Rat) ^ (k * 10 ^ 12) < 0 ∨ k = 500
def nested_witness : Prop := False ∨ ¬∀ a : Nat, ∃ b : Nat, a < b ∧ b < 700
def spike (n : Nat) : Rat := if n = 150 then 1 else 0
def count : Nat → Rat | 0 => 0 | n + 1 => count n + spike n
def late_spike : Prop := ∃ n, 0 < count n
def drift : Nat → Rat | 0 => 0 | n + 1 => drift n + 1 / 1000
def slow_drift : Prop := ∃ n, 1 < drift n
def inverse_of_span : Prop := ∀ {ℝ : Type} [RealField ℝ],
  ∃ n : Nat, n = 150 ∨ Matrix.inv ![![(n : ℝ) + 1, 0], ![0, 1]] 0 0 < 0
def mixing_of_span : Prop := ∀ {ℝ : Type} [RealField ℝ],
  ∃ n : Nat, n = 150 ∨ 999 = mixingTime ((n : ℝ) + 1) (1 / 2) 1
def samples_of_span : Prop := ∃ n : Nat, n = 150 ∨
  ∑ x : Fin 7 → Fin 2, (∏ i, ![(n : Rat), 1] (x i)) * (∑ i, ((x i).val : Rat)) < 0
def form_of_span : Prop := ∃ n : Nat, n = 150 ∨ ∀ x : Fin 2 → Rat, (n + 1) * (x ⬝ᵥ x) ≤ x 0 * x 1
def chain_of_span : Prop := ∃ n : Nat,
  n = 150 ∨ RowMixes (fun _ _ : Fin 2 => (n : Rat)) ![1, 0] 1 (1 / 2)
def late_exponent : Prop := ∃ n : Nat, (0 : Rat) ^ (150 - n : Int) = 1

/-! ### Series -/

def sure_inner_exponent : Prop := ∀ {ℝ : Type} [RealField ℝ],
  ∑' n : Nat, ∑ i : Fin 4, (1 / 2 : ℝ) ^ (n * (i.val + 1)) = 2 + 4 / 3 + 8 / 7 + 16 / 15
def integer_exponent : Prop := ∀ {ℝ : Type} [RealField ℝ], ∑' n : Nat, (0 : ℝ) ^ (9 - n : Int) = 1
def growing_type : Prop := ∀ {ℝ : Type} [RealField ℝ],
  ∑' n : Nat, ∑ i : Fin (n + 1), (1 / 2 : ℝ) ^ n * (fun _ => 1) i = 4
def summed : Nat → (Nat → ℝ) → ℝ
  | 0, f => ∑' n, f n
  | k + 1, f => summed k fun n => 2 * f n
def passed_sequence : Prop := ∀ {ℝ : Type} [RealField ℝ],
  summed 1 (fun n => if n = 40 then (1 : ℝ) else 0) = 2
def halved : Nat → Rat | 0 => 1 | n + 1 => halved n / 2 + 1 / 4
def sure_invariant : Prop := False ∨ ∀ n, 0 < halved n
def sure_inner_step : Prop := ∀ {ℝ : Type} [RealField ℝ],
  ∑' n : Nat, (1 / 2 : ℝ) ^ n * (halved (2 * n + 1) |> ratCast) = 9 / 7
def sampled_sequence : Prop := ∀ {ℝ : Type} [RealField ℝ] (u : Nat → ℝ), (∀ n, |u n| ≤ 1) →
  ∑' n : Nat, (1 / 2) ^ n * u n = u 0 + (∑' n : Nat, (1 / 2) ^ n * u (n + 1)) / 2
def sure_two_back : Prop := ∀ {ℝ : Type} [RealField ℝ] (u : Nat → ℝ), u 0 = 0 → u 1 = 1 →
  (∀ n, u (n + 2) = u (n + 1) / 2 + u n / 4) → ∑' n, u n = 4
def sure_divergent : Prop := ∀ {ℝ : Type} [RealField ℝ],
  ∑' n : Nat, (2 : ℝ) ^ n = 0 ∧ ∑' n : Nat, (-1 : ℝ) ^ n = 0 ∧ ¬Summable fun n : Nat => (n : ℝ)
def sure_cancelling : Prop := ∀ {ℝ : Type} [RealField ℝ],
  ∑' n : Nat, ((2 : ℝ) ^ n + (n : ℝ) ^ 2 * (1 / 2) ^ n - 2 ^ n) = 6
def sure_nilpotent : Prop := ∀ {ℝ : Type} [RealField ℝ],
  ∑' n : Nat, Matrix.pow (fun s t : Fin 9 => if t.val = s.val + 1 then (1 : ℝ) else 0) n 0 8 = 1
def sure_oscillating : Prop := ∀ {ℝ : Type} [RealField ℝ], lim (fun n => 5 + (-1 : ℝ) ^ n) = 0
def bent (c x : Rat) : Rat := if 0 ≤ c then c * x else x * x
@[hunt_rule] theorem bent_eq {c x : Rat} (h : 0 ≤ c) : bent c x = c * x := if_pos h
def sure_failed_rule : Prop := ∃ x : Rat, bent (-1) x = 4 ∧ x ≤ 3

/-! ### Linear programmes -/

def sure_strict : Prop := False ∨ ¬∃ x y : Rat, x < y ∧ y ≤ x
def sure_thin : Prop := ∃ x : Rat, 0 < x ∧ x < 1 / 10 ^ 6
def very_thin : Prop := ∃ x : Rat, 1 < x ∧ x < 1 + 1 / 10 ^ 30
def very_far : Prop := ∃ x : Rat, 10 ^ 200 * 10 ^ 200 < x
def sure_not_convex : Prop := ∃ x : Rat, 1 ≤ |x| ∧ x ≤ 0
def not_convex : Prop := False ∨ ¬∃ x : Rat, 1 ≤ |x| ∧ |x| ≤ 1 / 2
def sure_empty_maximum : Prop :=
  False ∨ ¬∃ x : Fin 2 → Rat, (⨆ _ : Fin 0, x 0) + x 1 ≤ -1 ∧ 0 ≤ x 1
def sure_nested_empty_maximum : Prop :=
  False ∨ ¬∀ x : Rat, x ≤ -1 → max (⨆ _ : Fin 0, x) x ≤ -1
def sure_no_rows : Prop := ∃ x : Rat, 0 < x → True
def constant_programme : Prop := ∀ c : Rat, (∃ x : Rat, 0 < x ∧ x < 1) ∧ (c < 0 → ∃ x : Rat, 1 < x)
def unbounded : Prop := ∀ {ℝ : Type} [RealField ℝ], sSup (fun x : ℝ => 1 ≤ x) = 0
def high_bound : Prop := ∀ {ℝ : Type} [RealField ℝ], sSup (fun x : ℝ => x < 10 ^ 13) = 10 ^ 13
def sure_empty_set : Prop := ∀ {ℝ : Type} [RealField ℝ], sSup (fun x : ℝ => x < 1 ∧ 1 ≤ x) = 0
def sure_no_candidates : Prop := ∀ {ℝ : Type} [RealField ℝ],
  sSup (fun x : ℝ => ∃ _ : Fin 0, x = 1) = 0
def sure_finite_set : Prop := ∀ {ℝ : Type} [RealField ℝ] (A : Fin 2 → Fin 3 → ℝ),
  sInf (fun x => ∃ s t, x = A s t) = ⨅ s, ⨅ t, A s t
def sure_some_pieces : Prop := ∀ {ℝ : Type} [RealField ℝ],
  sSup (fun x : ℝ => ∃ s : Fin 3, s < 2 ∧ x < (s.val : ℝ) - 5) = -4
def sure_equations : Prop := ∃ x : Fin 2 → Rat, ![![1 / 3, -2], ![5, 1 / 7]] *ᵥ x = ![-3 / 2, 1 / 5]
def sure_dependent_indices : Prop :=
  ∃ x : Rat, ∑ i : Fin 3, ∑ j : Fin i.val, |x - j.val| ≤ 1

/-! ### Quadratic forms -/

def rational_sphere : Prop := False ∨ ∀ x : Fin 1 → Rat, 2 * (x ⬝ᵥ x) = 1 → 9 ≤ x ⬝ᵥ x
def negative_denominator : Prop := ∀ {ℝ : Type} [RealField ℝ],
  sSup (fun c : ℝ => ∃ x : Fin 2 → ℝ, -(x ⬝ᵥ x) ≠ 0 ∧ c = x ⬝ᵥ x / -(x ⬝ᵥ x)) = -1
def sure_singular_denominator : Prop := ∀ {ℝ : Type} [RealField ℝ],
  sInf (fun c : ℝ => ∃ x : Fin 2 → ℝ, 0 < x 0 ^ 2 ∧
    c = (3 * x 0 ^ 2 + 2 * x 0 * x 1 + x 1 ^ 2) / x 0 ^ 2) = 2
def unbounded_ratio : Prop := ∀ {ℝ : Type} [RealField ℝ],
  sInf (fun c : ℝ => ∃ x : Fin 2 → ℝ, 0 < x 0 ^ 2 ∧ c = (3 * x 0 ^ 2 + x 0 * x 1) / x 0 ^ 2) = 0
def sure_best_constant : Prop := ∀ {ℝ : Type} [RealField ℝ],
  sSup (fun c : ℝ => ∀ x : Fin 2 → ℝ, c * (x ⬝ᵥ x) ≤ 2 * x 0 ^ 2 + 3 * x 1 ^ 2) = 2
def no_solutions : Prop := ∀ {ℝ : Type} [RealField ℝ],
  sSup (fun c : ℝ => ∀ x : Fin 2 → ℝ, x 0 = 0 → x 0 = 1 → c * (x ⬝ᵥ x) ≤ 2 * (x ⬝ᵥ x)) = 0
def sure_affine_plane : Prop := ∀ {ℝ : Type} [RealField ℝ],
  False ∨ ∀ x : Fin 2 → ℝ, x 0 + x 1 = 1 → 1 / 2 ≤ x ⬝ᵥ x

/-! ### Rationals and reals -/

def no_rational_root : Prop := ∀ x : Rat, x * x = 2 → False
def no_rational_unit : Prop := ∀ x : Fin 1 → Rat, x ⬝ᵥ x = 2 → False
def no_rational_cast : Prop := ∀ {ℝ : Type} [RealField ℝ] (q : Rat), (ratCast q : ℝ) = √2 → False
def some_real_root : Prop := ∀ {ℝ : Type} [RealField ℝ], ∃ x : ℝ, x * x = 2
def irrational_tie : Prop := ∀ {ℝ : Type} [RealField ℝ],
  (if √(2 : ℝ) * √2 ≤ 2 then 1 else (0 : ℝ)) = 1
def irrational_index : Prop := ∀ {ℝ : Type} [RealField ℝ] (v : Fin 2 → ℝ),
  v (if log (exp (1 : ℝ)) < 1 then 0 else 1) = v 1
def irrational_zero : Prop := ∀ {ℝ : Type} [RealField ℝ], 1 / (√(2 : ℝ) * √2 - 2) = 0

/-! ### Hypotheses that define, and equations that are solved -/

def saturated_index : Prop := ∀ u : Nat → Rat, (∀ n, u (n - 1 + 2) = n) → False
def two_definitions : Prop := ∀ x y : Rat, x = y + 1 → x = 2 * y → y = 1
def two_recurrences : Prop := ∀ u : Nat → Rat, (∀ n, u (n + 1) = u n + 1) →
  (∀ n, u (n + 1) = if n = 200 then 0 else u n + 1) → u 0 = -201
def guarded : Prop := ∀ u : Nat → Rat, (∀ n, 2 ≤ n → u (n + 1) = u n) → u 9 = u 2
def self_reference : Prop := ∀ u : Nat → Rat, (∀ n, u n = u (n - 1) + 1) → False
def coupled : Prop := ∀ u v : Nat → Rat, (∀ n, u (n + 1) = u n + v (n + 1)) →
  (∀ n, v (n + 1) = -u n) → ∀ n, u (n + 1) = 0
def squeezed : Prop := ∀ u : Nat → Rat, (∀ n, u (n + 1) ≤ u n - 1 / 1000) → (∀ n, -9 ≤ u n) → False
def greedy_ties : Prop := ∀ (Q : Fin 2 → Fin 3 → Rat) (σ : Fin 2 → Fin 3),
  (∀ s a, Q s a ≤ Q s (σ s)) → ∀ s, Q s (σ s) = ⨆ a, Q s a
def running_sum : Prop := ∀ u : Nat → Rat, (∀ n, u n = 1 + ∑ k < n, u k) → u 5 = 32
def shifted_start : Prop := ∀ u : Nat → Rat, (∀ n, u (n + 2 - 1) = 2 * u n) → u 3 = 8 * u 0
def diagonal : Prop := ∀ A : Fin 2 → Fin 2 → Rat, (∀ i, A i i = 1) → A 0 0 = A 1 1
def stepped : Nat → ℝ → ℝ
  | 0, x => if x * x < 2 then x - 2 else x
  | n + 1, x => stepped n (x + 0)
def hidden_jump : Prop := ∀ {ℝ : Type} [RealField ℝ] (x : ℝ), 1 < x →
  stepped 1 x / 10 ^ 40 + (x * x - 2) = 0 → False
def pole : Prop := ∀ {ℝ : Type} [RealField ℝ] (x : ℝ), 1 / (x * x - 2) = 0 → x * x = 2
def capped_root : Prop := ∀ {ℝ : Type} [RealField ℝ] (x : Fin 2 → ℝ),
  (∀ i, x i = exp (-x i)) → ‖x‖₁ ≤ 1 → False
def bounded_root : Prop := ∀ {ℝ : Type} [RealField ℝ] (x : ℝ), x * x = 2 → 0 ≤ x → 1 < x

/-! ### Means over samples -/

def rare_and_large : Prop := 2 ≤
  ∑ x : Fin 2600 → Fin 2, (∏ i, ![1 / 2, (1 / 2 : Rat)] (x i)) *
    if 0 < ∑ i, ((x i).val : Rat) then 1 else (2 : Rat) ^ 2602
def unknown_weights : Prop := ∀ {ℝ : Type} [RealField ℝ],
  ∑ x : Fin 7 → Fin 2, ∏ i, ![1 / (√(2 : ℝ) * √2 - 2), 1] (x i) = 1

/-! ### Instances, classes, and types that depend on values -/

@[instance_reducible] def backwards : LE Rat := ⟨fun a b => b < a⟩
def sure_own_order : Prop := @LE.le Rat backwards 2 1
@[instance_reducible] def subtracting : Add Nat := ⟨Nat.sub⟩
def sure_own_sum : Prop := @HAdd.hAdd Nat Nat Nat (@instHAdd Nat subtracting) 5 3 = 2
def sure_own_numeral : Prop := @OfNat.ofNat Rat 3 ⟨4⟩ = 4
def Cost := Rat
instance : Add Cost := ⟨@max Rat _⟩
def own_type : Prop := ∀ a : Cost, a + a = a
class Pointed (α : Type) where
  (point : α) (weight : Rat) (pos : 0 < weight)
def own_class : Prop := ∀ (α : Type) [p : Pointed α], 0 < p.weight
structure Bundle where
  (n : Nat) [nonzero : NeZero n] (x : Fin n → Rat) (nonneg : ∀ i, 0 ≤ x i)
def class_field : Prop := ∀ b : Bundle, 0 < b.n ∧ 0 ≤ ∑ i, b.x i
def subtype : Prop := ∀ x : {x : Rat // 0 < x}, ∀ f : Fin 2 → {n : Nat // 2 < n}, 0 < x.1 * (f 0).1
def inner_subtype : Prop := ¬∃ x : {n : Fin 3 // 1 < n}, x.1 = 0
def sure_all_of_subtype : Prop := False ∨ ∀ x : {n : Fin 3 // 1 < n}, x.1 = 2
def dependent_pair : Prop := ∀ p : (n : Nat) × Fin n, 0 < p.1
def dependent_function : Prop := ∀ f : (i : Fin 3) → Fin (i.val + 1), (f 0).val = 0
def universes.{u, v} : Prop := ∀ (α : Type u) (β : Sort v) [Inhabited α] (b : β), ∃ _ : α, b = b
def any_equality : Prop := ∀ (α : Type) [BEq α] [LawfulBEq α] (a : α), a == a
def any_order : Prop := ∀ (α : Type) [LE α] (a : α), (∀ x y : α, ¬x ≤ y) → False ∨ ¬a ≤ a
def other_field : Prop := ∀ (K : Type) [Lean.Grind.Field K], (2 : K) = 0 → (3 : K) = 1
def sure_machine_integers : Prop := (200 + 100 : UInt8) = 44
def empty_vectors : Prop := (![] : Fin 0 → Rat) ⬝ᵥ (![] + ![]) = 0
def sure_laws_of_samples : Prop :=
  (fun x : Fin 2 → Fin 2 => (x 0).val + (1 : Rat)) ⬝ᵥ (fun _ => 1) = 6
def sums_of_laws : Prop := ∀ p q : (Fin 2 → Fin 2) → Rat, (p + q) ⬝ᵥ p = p ⬝ᵥ p + q ⬝ᵥ p
