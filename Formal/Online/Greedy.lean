module

public import Formal.MDP.Interaction

/-!
# Greedy policies

The theorems on regret hold for every greedy policy, so for every rule that breaks ties.
`greedyPolicy` is one such rule, and it runs.
-/

@[expose] public section

namespace Formal.Online

variable {𝕜 : Type} [OrderedField 𝕜] {A : Type _} {S : Type _} [Fintype A] {H j : Nat}
  {Q : History Unit A S → Nat → S → A → 𝕜} {π : History Unit A S → Nat → S → A}

/-- After each history `h`, the policy `π h` maximises the table `Q h` at every step and state. -/
def IsGreedyFor (H : Nat) (Q : History Unit A S → Nat → S → A → 𝕜)
    (π : History Unit A S → Nat → S → A) : Prop :=
  ∀ h, ∀ j < H, ∀ s a, Q h j s a ≤ Q h j s (π h j s)

theorem IsGreedyFor.iSup_eq (hπ : IsGreedyFor H Q π) (h : History Unit A S) (hj : j < H) (s : S) :
    ⨆ a, Q h j s a = Q h j s (π h j s) := Formal.iSup_eq _ (hπ h j hj s)

/-- The greedy policy that takes the first of the best actions. -/
def greedyPolicy [Inhabited A] (Q : History Unit A S → Nat → S → A → 𝕜) (h : History Unit A S)
    (j : Nat) (s : S) : A := (univ.find? fun a => Q h j s a = ⨆ b, Q h j s b).getD default

theorem isGreedyFor_greedyPolicy [Inhabited A] (Q : History Unit A S → Nat → S → A → 𝕜) :
    IsGreedyFor H Q (greedyPolicy Q) := fun h j _ s a => by
  obtain ⟨best, found⟩ := Option.isSome_iff_exists.1 <|
    (List.find?_isSome (xs := univ) (p := fun a => Q h j s a = ⨆ b, Q h j s b)).2
      (by simpa using exists_eq_iSup (Q h j s))
  have : Q h j s best = ⨆ b, Q h j s b := by simpa using List.find?_some found
  rw [greedyPolicy, found, Option.getD_some, this]
  exact le_iSup _ a

end Formal.Online
