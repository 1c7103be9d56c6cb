module

public import Formal.Foundation.Limit

/-!
# Suprema and infima of sets of real numbers

`sSup p` is the least upper bound of the numbers that satisfy `p`, and `sInf p` their greatest lower
bound.
-/

@[expose] public section

namespace Formal

variable {ℝ : Type} [RealField ℝ] {p : ℝ → Prop} {x c : ℝ}

open Classical in
/-- The least upper bound; `0` if the set is empty or has no upper bound. -/
noncomputable def sSup (p : ℝ → Prop) : ℝ := if h : ∃ b, IsLUB p b then h.choose else 0

/-- The greatest lower bound; `0` if the set is empty or has no lower bound. -/
noncomputable def sInf (p : ℝ → Prop) : ℝ := -sSup fun x => p (-x)

theorem isLUB_sSup (hx : p x) (hc : ∀ x, p x → x ≤ c) : IsLUB p (sSup p) := by
  have h := exists_isLUB p ⟨x, hx⟩ ⟨c, hc⟩
  simpa only [sSup, dif_pos h] using h.choose_spec

private theorem isLUB_neg_sInf (hx : p x) (hc : ∀ x, p x → c ≤ x) :
    IsLUB (fun x => p (-x)) (-sInf p) := by
  rw [sInf, neg_neg]
  exact isLUB_sSup (x := -x) (c := -c) (by simpa) fun y hy => by linarith [hc _ hy]

theorem sInf_le (hc : ∀ x, p x → c ≤ x) (hx : p x) : sInf p ≤ x := by
  simpa using (isLUB_neg_sInf hx hc).le (-x) (by simpa)

theorem le_sInf (hx : p x) (hc : ∀ x, p x → c ≤ x) : c ≤ sInf p := by
  simpa using (isLUB_neg_sInf hx hc).least (-c) fun y hy => by linarith [hc _ hy]

theorem exists_lt_of_sInf_lt (hx : p x) (h : sInf p < c) : ∃ y, p y ∧ y < c := by
  by_contra hy
  linarith [le_sInf hx (c := c) (by simpa using hy)]

end Formal
