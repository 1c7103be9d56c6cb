import Formal
namespace Case
open Formal
variable {ℝ : Type} [RealField ℝ] {S : Type} [Fintype S]

-- The first time of an event, as the infimum of a set of reals.
theorem first_time (q : ℝ) (h0 : 0 < q) (h1 : q ≤ 3 / 4) :
    (sInf fun x : ℝ => ∃ k : Nat, x = (k : ℝ) ∧ q ^ k ≤ 1 / 10) ≤ 8 := by sorry

theorem first_time_true (q : ℝ) (h0 : 0 < q) (h1 : q ≤ 3 / 4) :
    (sInf fun x : ℝ => ∃ k : Nat, x = (k : ℝ) ∧ q ^ k ≤ 1 / 10) ≤ 9 := by sorry

-- A stationary distribution need not be unique, and a discounted value is.
theorem unique (P : Matrix S S ℝ) [Nonempty S] (h : IsStochastic P) :
    ∃ ρ, IsStationary P ρ ∧ ∀ ρ', IsStationary P ρ' → ρ' = ρ := by sorry

theorem unique_true (P : Matrix S S ℝ) (r : S → ℝ) (h : IsStochastic P) :
    ∃ v : S → ℝ, (∀ s, v s = r s + P s ⬝ᵥ v / 2) ∧
      ∀ w : S → ℝ, (∀ s, w s = r s + P s ⬝ᵥ w / 2) → w = v := by sorry

-- A graph with eight vertices may have more than 20 edges. Chance makes none that is symmetric.
theorem graph (adj : Fin 8 → Fin 8 → Bool) (symmetric : ∀ i j, adj i j = adj j i)
    (simple : ∀ i, adj i i = false) :
    (∑ i, ∑ j, if adj i j then (1 : ℝ) else 0) ≤ 40 := by sorry

theorem graph_true (adj : Fin 8 → Fin 8 → Bool) (symmetric : ∀ i j, adj i j = adj j i)
    (simple : ∀ i, adj i i = false) :
    (∑ i, ∑ j, if adj i j then (1 : ℝ) else 0) ≤ 56 := by sorry

-- Following the leader loses every round against losses that alternate.
theorem leader (loss : Nat → Fin 2 → ℝ) (pick : Nat → Fin 2) (T : Nat)
    (bounded : ∀ t a, 0 ≤ loss t a ∧ loss t a ≤ 1)
    (leads : ∀ t < T, ∀ a, ∑ s < t, loss s (pick t) ≤ ∑ s < t, loss s a) (a : Fin 2) :
    ∑ t < T, (loss t (pick t) - loss t a) ≤ 3 * √(T : ℝ) := by sorry

-- The two sides are equal, and one is irrational on the way.
theorem irrational_true (x : ℝ) (h : 1 < x) : (√x / (x + 1)) ^ 2 = x / (x + 1) ^ 2 := by sorry

-- It fails only after 10 ^ 14 steps, and before that its bound is far from tight.
theorem loose_rate (c : ℝ) (h0 : 0 < c) (h1 : c ≤ 1) (T : Nat) :
    ∑ t < T, (c * (t + 1) / 1000000000000 + if t = 0 then c else 0) ≤ 100 * c * (T + 1) := by sorry

-- A gridworld of 100 states, whose goal is 18 steps away.
def move (s : Fin 10 × Fin 10) : Fin 4 → Fin 10 × Fin 10
  | 0 => (if s.1 = 9 then 9 else s.1 + 1, s.2)
  | 1 => (if s.1 = 0 then 0 else s.1 - 1, s.2)
  | 2 => (s.1, if s.2 = 9 then 9 else s.2 + 1)
  | 3 => (s.1, if s.2 = 0 then 0 else s.2 - 1)
def grid (γ : ℝ) : MDP (Fin 10 × Fin 10) (Fin 4) ℝ :=
  ⟨fun s a t => if t = move s a then 1 else 0, fun s _ => if s = (9, 9) then 1 else 0, γ⟩

theorem large_grid (γ : ℝ) (h0 : 0 < γ) (h1 : γ < 1) :
    (grid γ).Vopt (0, 0) ≤ γ ^ 19 / (1 - γ) := by sorry

end Case
