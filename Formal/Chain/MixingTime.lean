module

public import Formal.Chain.Mixing

/-!
# The mixing time

`mixingTime m ρ ε` is the least `t` with `m * ρ ^ t ≤ ε`. For `0 ≤ ρ < 1` and `0 < ε` there is one
(`mixingTime_isLeast`).
-/

@[expose] public section

namespace Formal

variable {ℝ : Type} [RealField ℝ] {m ρ ε : ℝ}

open Classical in
/-- The least `t` with `m * ρ ^ t ≤ ε`; `0` if there is none. -/
noncomputable def mixingTime (m ρ ε : ℝ) : Nat :=
  if h : ∃ t : Nat, m * ρ ^ t ≤ ε ∧ ∀ k < t, ε < m * ρ ^ k then h.choose else 0

theorem mixingTime_eq {t : Nat} (h : m * ρ ^ t ≤ ε) (hlt : ∀ k < t, ε < m * ρ ^ k) :
    mixingTime m ρ ε = t := by
  have ex : ∃ t : Nat, m * ρ ^ t ≤ ε ∧ ∀ k < t, ε < m * ρ ^ k := ⟨t, h, hlt⟩
  rw [mixingTime, dif_pos ex]
  grind [ex.choose_spec.1, ex.choose_spec.2 t, hlt ex.choose]

theorem mixingTime_isLeast (h0 : 0 ≤ ρ) (h1 : ρ < 1) (hε : 0 < ε) :
    m * ρ ^ mixingTime m ρ ε ≤ ε ∧ ∀ k < mixingTime m ρ ε, ε < m * ρ ^ k := by
  obtain ⟨t, ht⟩ :=
    (((tendsto_pow_zero h0 h1).const_mul m).eventually_lt (c := ε) (by simpa)).exists
  replace ht := le_of_lt ht
  induction t using Nat.strongRecOn with | _ t ih
  by_cases h : ∀ k < t, ε < m * ρ ^ k
  · exact mixingTime_eq ht h ▸ ⟨ht, h⟩
  · obtain ⟨k, hk, hle⟩ : ∃ k < t, m * ρ ^ k ≤ ε := by simpa using h
    exact ih k hk hle

theorem Mixes.mixDist_mixingTime_le {S : Type _} [Fintype S] [Nonempty S] {P : Matrix S S ℝ}
    {π : S → ℝ} (h : Mixes P π m ρ) (hε : 0 < ε) : mixDist P π (mixingTime m ρ ε) ≤ ε :=
  le_trans (h.mixDist_le _) (mixingTime_isLeast (le_of_lt h.pos) h.lt_one hε).1

end Formal
